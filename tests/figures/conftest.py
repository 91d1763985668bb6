import pytest

from scribblescope.figures.scorer import BackboneError, load_scorer


@pytest.fixture(scope="session")
def scorer():
    try:
        return load_scorer(None)
    except BackboneError as error:
        pytest.skip(f"needs the backbone: {error}")
