import pytest

from scribblescope.figures.scorer import load_scorer


@pytest.fixture(scope="session")
def scorer(backbone):
    return load_scorer(None)
