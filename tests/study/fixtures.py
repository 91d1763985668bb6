"""Fixtures that the tests of the study and of the web app share."""

import pytest

from scribblescope.pages.download import BackboneError, download_backbone
from scribblescope.study.store.database import Study


@pytest.fixture
def study(tmp_path):
    with Study(tmp_path / "test.study", create=True) as opened:
        opened.run("PRAGMA synchronous = OFF")  # durability is tested on real servers
        yield opened


@pytest.fixture(scope="session")
def backbone():
    try:
        download_backbone()
    except BackboneError as error:
        pytest.skip(f"needs the backbone: {error}")
