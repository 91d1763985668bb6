from tests.study.fixtures import study  # noqa: F401
