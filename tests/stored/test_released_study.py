"""A study and a recording that release 0.1.0 saved, from generated drawings and invented names.

The study has four children. Drawings 1 to 4 are ink: recorded with an undo, a palm, an exclusion
and corrections, collected, and imported. Drawings 5 to 11 are scored pictures: reviewed in the
open, rated blind and settled, cropped, left as a draft, a scribble, excluded, and from a screen.
AB and CD rated both samples, Émilie settled, and both models are pinned.
`release-0.1.0-tables.json` is what that release exported from it, less the movement measures.
"""

import shutil
import sqlite3
from contextlib import closing

import orjson

from scribblescope import open_study, read_ink
from scribblescope.figures.reasons import Reason, describe_reasons
from scribblescope.study.records.drawings import get_drawing
from scribblescope.study.store.database import Study
from tests.study.fixtures import STORED


def test_the_study_gives_every_cell_that_the_release_exported():
    then = orjson.loads((STORED / "release-0.1.0-tables.json").read_bytes())
    with open_study(STORED / "release-0.1.0.study", identifying=True) as study:
        for name, (columns, *rows) in then.items():
            assert [[row[c] for c in columns] for row in study[name].records()] == rows, name


def test_reasons_in_english_become_codes(tmp_path):
    path = shutil.copy(STORED / "release-0.1.0.study", tmp_path / "a.study")
    english = (
        "the photo is too dark; take it again in better light; the drawing is fainter than the "
        "paper's ruling, so parts of it may have been lost; it is unclear whether this is a person"
    )
    with closing(sqlite3.connect(path)) as old, old:
        old.execute("UPDATE scores SET reason = ? WHERE drawing_id = 5", [english])
    with Study(path) as study:
        stored = [get_drawing(study, number)["model_reason"] for number in range(5, 10)]
    assert stored == ["dark faint unsure", None, None, "several", "scribble"]
    assert describe_reasons(stored[0].split()) == english


def test_every_reason_has_its_own_words():
    assert len({describe_reasons([reason]) for reason in Reason}) == len(Reason)


def test_the_recording_is_read_without_what_was_left_out():
    drawings = read_ink(STORED / "release-0.1.0-recording.json")
    assert [(len(drawing.strokes), drawing.units) for drawing in drawings] == [
        (3, "mm"),
        (3, "px"),
        (2, "px"),
        (2, None),
    ]
    assert drawings[0].strokes[0].pressure[[0, -1]].tolist() == [0.2, 0.8]
