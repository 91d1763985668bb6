"""Recorded and imported ink, and the format in which it goes out again."""

import sqlite3

import numpy as np
import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scribblescope.core.errors import InputError
from scribblescope.export.writing import export_study
from scribblescope.ink.formats.inkml import write_inkml
from scribblescope.ink.formats.svg.writing import write_svg
from scribblescope.ink.model import CHANNELS, Drawing, Stroke
from scribblescope.ink.options import ReadOptions
from scribblescope.ink.reading import parse_ink, read_ink
from scribblescope.scribbles.classifier import Classifier, classify
from scribblescope.study.records import labels, strokes
from scribblescope.study.records.imports import import_ink
from scribblescope.study.records.visits import Visit
from tests.study import making as make


@pytest.fixture
def drawing(study):
    return make.record(study, make.add_child(study))


def bring_in(study, data, name, **options):
    return import_ink(study, 1, Visit(), data, name, ReadOptions(**options))


def test_an_event_sent_twice_is_saved_once_and_can_never_be_changed(study, drawing):
    event = make.stroke_event(make.shape(make.VERTICAL))
    make.send(study, drawing, event, event)
    [stroke] = strokes.list_strokes(study, drawing["id"])
    assert stroke["class_id"] == make.VERTICAL
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        study.run("UPDATE events SET data = ''")


@pytest.mark.parametrize(
    ("pointer", "pressure", "kept"),
    [
        ("pen", [0.2, 0.5, 0.7], True),
        ("pen", [0.5, 0.5, 0.5], False),
        ("mouse", [0.5, 0.5, 0], False),
        ("touch", [1, 1, 1], False),
        ("touch", [0, 0, 0], False),
    ],
)
def test_a_stand_in_for_pressure_is_not_stored_as_pressure(study, drawing, pointer, pressure, kept):
    flat = {"tilt_x": [0] * 3, "tilt_y": [0] * 3, "t": [0, 0, 0]}
    line = [(0, 0), (0, 50), (0, 99)]
    make.send(study, drawing, make.stroke_event(line, pointer=pointer, pressure=pressure, **flat))
    [stroke] = strokes.list_strokes(study, drawing["id"])
    assert (stroke.get("pressure"), stroke.get("tilt_x")) == (pressure if kept else None, None)


def test_a_stroke_is_saved_though_the_model_fails_and_named_later(study, drawing, monkeypatch):
    make.send(study, drawing, make.stroke_event([(5, 5)]))
    with monkeypatch.context() as broken:
        broken.setattr(Classifier, "probabilities", None)
        make.send(study, drawing, make.stroke_event(make.shape(make.HORIZONTAL)))
    assert [s["class_id"] for s in strokes.list_strokes(study, drawing["id"])] == [make.DOT, None]
    make.work(study)
    named = [s["class_id"] for s in strokes.list_strokes(study, drawing["id"])]
    assert named == [make.DOT, make.HORIZONTAL]
    assert study.value("SELECT count(*) FROM labels") == 2


def test_a_recording_reads_back_without_loss_and_without_what_was_left_out(
    study, drawing, tmp_path
):
    rng = np.random.default_rng(0)
    felt = {name: rng.random(220).tolist() for name in ("pressure", "tilt_x", "tilt_y")}
    kept = make.stroke_event(make.shape(make.SPIRAL), cancelled=True, **felt)
    undone, shown = (make.stroke_event(make.shape(make.ZIGZAG)) for _ in range(2))
    palm = make.stroke_event([(3, 4)], pointer="touch", palm=True)
    make.send(study, drawing, undone, kept, palm, shown, make.event("undo", stroke=undone["id"]))
    strokes.exclude_stroke(study, drawing["id"], 4, "Adult's demonstration")
    export_study(study, tmp_path / "r.json", identifying=True)
    [record] = orjson.loads((tmp_path / "r.json").read_bytes())["drawings"]
    assert [s.get("left_out") for s in record["strokes"]] == ["undone", None, "palm", "excluded"]
    assert [event["type"] for event in record["events"]] == ["canvas", "undo"]
    [read] = read_ink(tmp_path / "r.json")
    [stroke] = read.strokes
    for name in set(CHANNELS) - {"t"}:
        assert getattr(stroke, name).tolist() == kept[name]
    assert (stroke.t - stroke.t[0]).tolist() == kept["t"]
    [label] = record["strokes"][1]["labels"]
    assert classify(read)[0].confidence == pytest.approx(label["confidence"])
    assert labels.count_classes(study, drawing["id"])[0]["strokes"] == 1


def test_the_screens_size_turns_pixels_into_millimetres(study):
    page = make.record(study, make.add_child(study), screen_width_mm=180, screen_height_mm=240)
    make.send(study, page, make.stroke_event([(0, 0), (500, 0)]))
    ink = strokes.counted_ink(page, strokes.list_strokes(study, page["id"]))
    assert (ink.units, ink.strokes[0].x[-1]) == ("mm", pytest.approx(100))


LINES = [[(10, 10 + 9 * i) for i in range(30)], [(50 + 9 * i, 400) for i in range(30)]]
INK = Drawing([Stroke(*np.transpose(line)) for line in LINES], units="px")
ROWS = [(n, x, y, 500 * n + 8 * i) for n, line in enumerate(LINES) for i, (x, y) in enumerate(line)]
SKETCHPAD = [
    [{"x": x, "y": y, "action": "move" if i else "start", "t": 0} for i, (x, y) in enumerate(line)]
    + [{"action": "end", "t": 900}]
    for line in LINES
]
FILES = {
    "a.inkml": write_inkml(INK),
    "a.svg": write_svg(INK),
    "a.csv": "Stroke;X;Y;Time (ms)\n" + "".join("{};{},0;{},0;{}\n".format(*row) for row in ROWS),
    "a.svc": "61\n"
    + "".join(
        f"{x} {y} {t} 1 0 0 300\n" + "10 300 300 0 0 0 0\n" * (t == 232) for _, x, y, t in ROWS
    ),
    "a.ndjson": orjson.dumps({"drawing": [np.transpose(line).tolist() for line in LINES]}).decode(),
    "a.json": orjson.dumps([{"trial_type": "sketchpad", "strokes": SKETCHPAD}]).decode(),
}


@pytest.mark.parametrize("name", FILES)
def test_every_ink_format_is_imported_and_classified_once(study, name):
    make.add_child(study)
    [drawing_id] = bring_in(study, FILES[name].encode(), name, svc_order="xy").ids
    found = [stroke["class_id"] for stroke in strokes.list_strokes(study, drawing_id)]
    assert found == [make.VERTICAL, make.HORIZONTAL]
    again = bring_in(study, FILES[name].encode(), name, svc_order="xy")
    assert (again.ids, again.repeats) == ([], 1)


def test_what_a_reader_assumed_is_passed_on(study):
    make.add_child(study)
    assert bring_in(study, FILES["a.svc"].encode(), "a.svc").notes


def test_real_files_give_the_classes_that_classify_gives(study, shared_data):
    make.add_child(study)
    for path in sorted((shared_data / "formats").glob("*/*")):
        ids = bring_in(study, path.read_bytes(), path.name).ids
        stored = [s["class_id"] for number in ids for s in strokes.list_strokes(study, number)]
        assert stored == [answer.class_id for answer in classify(read_ink(path))], path


RECORDING = {"format": "scribblescope-recording", "version": 1}
ANYTHING = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers(-(2**60), 2**60) | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=4,
)


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(st.sampled_from([*CHANNELS, "span", "colour", "brush_size", "canvas", "units"]), ANYTHING)
def test_a_damaged_recording_is_read_or_refused_but_never_crashes(field, value):
    stroke = {"x": [1, 2], "y": [3, 4], field: value}
    data = orjson.dumps(RECORDING | {"drawings": [{"strokes": [stroke], field: value}]})
    try:
        [read] = parse_ink(data, "r.json")
    except InputError:
        return
    assert read.strokes[0].x.tolist() == stroke["x"]


def test_a_newer_recording_is_refused():
    with pytest.raises(InputError, match="update scribblescope"):
        parse_ink(orjson.dumps(RECORDING | {"version": 2, "drawings": []}), "r.json")
