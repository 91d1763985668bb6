from tests.study.fixtures import backbone, released_study, study  # noqa: F401
