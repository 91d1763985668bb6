"""Fixtures that the tests of the study and of the web app share."""

import shutil
from pathlib import Path

import pytest

from scribblescope.study.records.children import list_children
from scribblescope.study.store.database import Study

STORED = Path(__file__).parents[1] / "stored"


def codes(study):
    return [child["code"] for child in list_children(study)]


@pytest.fixture
def study(tmp_path):
    with Study(tmp_path / "test.study", create=True) as opened:
        opened.run("PRAGMA synchronous = OFF")  # durability is tested on real servers
        yield opened


@pytest.fixture
def released_study(tmp_path):
    """A copy of the study that release 0.1.0 saved; see tests/stored/test_released_study.py."""
    with Study(Path(shutil.copy(STORED / "release-0.1.0.study", tmp_path))) as opened:
        yield opened
