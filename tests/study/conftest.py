from tests.study.fixtures import backbone, study  # noqa: F401
