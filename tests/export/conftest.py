from tests.study.fixtures import released_study, study  # noqa: F401
