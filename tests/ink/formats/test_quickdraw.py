import json
from dataclasses import astuple

import pytest

from scribblescope.ink.reading import stream_ink
from tests.ink.making import channel, points, read, refusal

RAW = {
    "key_id": "42",
    "word": "sun",
    "drawing": [[[0.5, -3], [1e4, 2], [0, 17]], [[7], [8], [400]]],
}
SIMPLIFIED = {"drawing": [[[0, 255], [1, 2]]]}
LINES = f"{json.dumps(RAW)}\n\n{json.dumps(SIMPLIFIED)}"


@pytest.mark.parametrize(
    ("data", "name"),
    [
        (LINES, "a.ndjson"),
        (LINES, "a.txt"),
        (LINES.replace("\n", "\r\n").encode("utf-8-sig"), "a.jsonl"),
        (LINES.encode("utf-16"), "a.ndjson"),
        (json.dumps([RAW, SIMPLIFIED], indent=2), "a.json"),
    ],
)
def test_raw_and_simplified_drawings(data, name):
    raw, simplified = read(data, name)
    assert (raw.name, simplified.name) == ("42", "2")
    assert points(raw) == [[(0.5, 1e4), (-3, 2)], [(7, 8)]]
    assert (channel(raw, "t"), channel(simplified, "t")) == ([[0, 17], [400]], [None])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"drawing":[[[1,NaN],[1,2]]]}', "not valid JSON at 'NaN"),
        ('{"drawing":[[[1,null],[1,2]]]}', "stroke 1: x of point 2 is not a number"),
        ('{"drawing":[[[1,"a"],[1,2]]]}', "stroke 1: x, y must be lists of numbers"),
        ('{"drawing":[[[1],[1]],[[1,2],[1]]]}', "stroke 2: x, y must be lists of numbers"),
        ('{"drawing":[[[1,2],[1],[1,2,3]]]}', "stroke 1: x, y, t must be lists of numbers"),
        ('{"drawing":[[[1],[1]],[[1],[-1e15]]]}', "stroke 2: y of point 1 is too large"),
        ('{"drawing":[[[],[]]]}', "stroke 1: a stroke needs 1 to"),
        ('{"drawing":[["1","2"]]}', "stroke 1: x, y must be lists of numbers"),
        ('{"drawing":[[[1],[1]],{"x":[1],"y":[1]}]}', "stroke 2 must be [xs, ys]"),
        ('{"drawing":[[[1],[1],[1],[1]]]}', "stroke 1 must be [xs, ys]"),
        ('{"drawing":[[1,2]]}', "stroke 1: x, y must be lists of numbers"),
        ('{"drawing":[[[1]]]}', "stroke 1 must be [xs, ys]"),
        ('{"word":"sun"}', 'expected an object with a "drawing"'),
    ],
)
def test_refusals(line, message):
    assert f"a.ndjson, line 4: {message}" in refusal(f"{LINES}\n{line}", "a.ndjson")


def test_a_stroke_is_the_same_whether_its_numbers_are_quoted_or_not():
    quoted = {"drawing": [[list(map(str, values)) for values in own] for own in RAW["drawing"]]}
    plain, texts = read(f"{json.dumps(RAW)}\n{json.dumps(quoted)}", "a.ndjson")
    for first, second in zip(plain.strokes, texts.strokes, strict=True):
        assert repr(astuple(first)) == repr(astuple(second))
        assert first.x.flags.writeable


def test_a_damaged_line_costs_no_other(tmp_path):
    path = tmp_path / "a.ndjson"
    path.write_text(f"{LINES[30:]}\n{LINES}")
    error, *drawings = stream_ink(path)
    assert (error.line, [drawing.name for drawing in drawings]) == (1, ["2", "42", "4"])
