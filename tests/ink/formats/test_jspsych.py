import csv
import io
import json

import pytest

from tests.ink.making import points, read, refusal

STROKE = [
    {"x": 1.5, "y": 2, "color": "#ff0000", "action": "start", "t": 100},
    {"x": 40, "y": 2, "action": "move"},
    {"action": "end", "t": 600},
]
TRIALS = [
    {"trial_type": "instructions", "trial_index": 0, "subject": "A7"},
    {"trial_type": "sketchpad", "trial_index": 1, "subject": "A7", "strokes": [STROKE]},
]


def as_csv(**dialect):
    text = io.StringIO()
    writer = csv.DictWriter(text, [*TRIALS[1], "png"], quoting=csv.QUOTE_ALL, **dialect)
    writer.writeheader()
    picture = "data:image/png;base64," + "A" * 200_000
    writer.writerows([TRIALS[0], TRIALS[1] | {"strokes": json.dumps([STROKE]), "png": picture}])
    return text.getvalue()


SAVED = {
    "JSON": json.dumps(TRIALS),
    "a data collection": json.dumps({"trials": TRIALS}, indent=2),
    "one trial": json.dumps(TRIALS[1]),
    "CSV": as_csv(),
    "tabs, under a title": "Study 4\n" + as_csv(delimiter="\t").replace("strokes", "Strokes"),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_stroke_has_a_start_and_an_end_but_no_time_per_point(name):
    (drawing,) = read(SAVED[name])
    (stroke,) = drawing.strokes
    assert (drawing.name, drawing.units, points(drawing)) == ("A7/1", "px", [[(1.5, 2), (40, 2)]])
    assert (stroke.t, stroke.span, stroke.colour) == (None, (100, 600), "#ff0000")


@pytest.mark.parametrize(
    ("strokes", "message"),
    [
        ([[{"x": 1, "action": "start"}]], "trial 1: strokes must be lists of events"),
        ([[{"x": 1, "y": None}]], "trial 1: y of point 1 is not a number"),
        ({}, "trial 1: strokes must be lists of events"),
        ([], "holds no strokes"),
    ],
)
def test_refusals(strokes, message):
    assert message in refusal(json.dumps([{"trial_index": 1, "strokes": strokes}]))
