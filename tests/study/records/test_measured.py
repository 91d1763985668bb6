import pytest

from scribblescope.ink.movement.kinematics import measure_strokes
from scribblescope.ink.movement.measures import COLUMNS
from scribblescope.study.records import measured
from scribblescope.study.records.drawings import delete_drawing, get_drawing
from scribblescope.study.records.measured import Measurements, store_measures
from scribblescope.study.records.strokes import counted_ink, exclude_stroke, list_strokes
from scribblescope.study.records.visits import Visit, change_visit
from tests.study import making as make


@pytest.fixture
def drawing(study):
    drawing = make.record(study, make.add_child(study), make.VERTICAL, make.SPIRAL)
    assert store_measures(study) == 1
    return drawing


def assert_is_current(study, drawing):
    ink = counted_ink(get_drawing(study, drawing["id"]), list_strokes(study, drawing["id"]))
    found = Measurements(study).movement(drawing["id"]).strokes
    for cells, right in zip(found, measure_strokes(ink), strict=True):
        assert dict(zip(COLUMNS, cells, strict=True)) == pytest.approx(right)


def test_what_is_stored_is_not_worked_out_again(study, drawing, monkeypatch):
    for name in ("measure_strokes", "segment"):
        monkeypatch.delattr(measured, name)
    assert store_measures(study) == 0
    assert_is_current(study, drawing)
    classes = [parts[0][3] for parts in Measurements(study).segments(drawing["id"])]
    assert classes == [make.VERTICAL, make.SPIRAL]


@pytest.mark.parametrize("change", ["exclude", "empty", "draw", "screen", "canvas", "release"])
def test_measures_follow_every_change(study, drawing, change, monkeypatch):
    match change:
        case "exclude" | "empty":
            for number in (1, 2)[: 1 + (change == "empty")]:
                exclude_stroke(study, drawing["id"], number, "a name")
        case "draw":
            make.send(study, drawing, make.stroke_event(make.shape(make.ZIGZAG)))
        case "screen":
            screen = Visit(date=make.DAY, screen_width_mm=200, screen_height_mm=150)
            change_visit(study, drawing["visit_id"], screen)
        case "canvas":
            make.send(study, drawing, make.canvas_event(2000, 1500))
        case "release":
            monkeypatch.setattr(measured, "SOFTWARE", "9.9")
    assert_is_current(study, drawing)
    assert (store_measures(study), store_measures(study)) == (1, 0)
    assert_is_current(study, drawing)


def test_measures_go_with_their_drawing(study, drawing):
    delete_drawing(study, drawing["id"])
    assert not study.rows("SELECT * FROM measured")
