from tests.study.fixtures import backbone, released_study  # noqa: F401
