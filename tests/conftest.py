import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from scribblescope.pages.download import BackboneError, download_backbone
from scribblescope.scribbles.synthesis.generator import generate_stroke

ROOT = Path(__file__).resolve().parents[1]


@pytest.fixture(scope="session")
def shared_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the real drawings in ../shared/data, which are not distributed")
    return folder


@pytest.fixture(scope="session")
def backbone():
    """The folder with the backbone's weights, for tests that cannot run without them."""
    try:
        return download_backbone().parent
    except BackboneError as error:
        pytest.skip(f"needs the backbone: {error}")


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


@pytest.fixture(scope="session")
def make_strokes():
    """Generated strokes, `count` of each class, with their labels."""

    def make(classes, count, seed=0):
        rng, labels = np.random.default_rng(seed), np.repeat(classes, count)
        return [generate_stroke(label, rng) for label in labels.tolist()], labels

    return make


@pytest.fixture(scope="session")
def write_ndjson():
    """Write a list of strokes for each drawing, as Quick, Draw! does."""

    def write(path, drawings):
        lines = (
            json.dumps({"drawing": [[s.x.round(1).tolist(), s.y.round(1).tolist()] for s in own]})
            for own in drawings
        )
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n".join(lines) + "\n")
        return path

    return write


@pytest.fixture
def class_folders(tmp_path, make_strokes, write_ndjson):
    """CLASS/CHILD/FILE, for three classes and four children."""
    for number, folder in ((3, "3"), (12, "Zigzag or waving line"), (15, "class_15")):
        for child in range(4):
            for at, stroke in enumerate(make_strokes([number], 3, seed=child)[0]):
                write_ndjson(tmp_path / "data" / folder / f"c{child}" / f"{at}.ndjson", [[stroke]])
    return tmp_path / "data"
