from tests.study.fixtures import released_study  # noqa: F401
