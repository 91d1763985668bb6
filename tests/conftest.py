import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]


@pytest.fixture(scope="session")
def shared_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the real drawings in ../shared/data, which are not distributed")
    return folder


@pytest.fixture(scope="session")
def examples():
    return ROOT / "examples"


@pytest.fixture(scope="session")
def command():
    """Run `scribblescope` in its own process, and check that it shows no traceback."""

    def run(*arguments, **options):
        line = [sys.executable, "-m", "scribblescope", *map(str, arguments)]
        done = subprocess.run(line, capture_output=True, encoding="utf-8", **options)
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run
