"""Seeded properties: what is written comes back, and damage is refused or stays where it is."""

import io
import json
import zipfile
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scribblescope import Drawing, InputError, Stroke, measure_drawing, write_inkml, write_svg
from scribblescope.ink.model import CHANNELS
from tests.ink.making import points, read, workbook, zipped

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=60)


@st.composite
def strokes(draw):
    size = draw(st.integers(1, 12))
    values = st.lists(st.floats(-1e5, 1e5, width=32), min_size=size, max_size=size)
    return Stroke(
        draw(values),
        draw(values),
        **{name: draw(st.none() | values) for name in CHANNELS[2:]},
        colour=draw(st.sampled_from([None, "#12ab34"])),
        brush_size=draw(st.sampled_from([None, 2.5])),
    )


drawings = st.builds(
    Drawing,
    st.lists(strokes(), min_size=1, max_size=3),
    canvas=st.sampled_from([None, (800, 600.5)]),
    units=st.sampled_from([None, "px", "mm"]),
)


@seeded
@given(drawings)
def test_inkml_gives_every_value_back(drawing):
    (back,) = read(write_inkml(drawing))
    assert (back.canvas, back.units) == (drawing.canvas, drawing.units)
    for first, second in zip(drawing.strokes, back.strokes, strict=True):
        for name in (*CHANNELS, "colour", "brush_size"):
            assert np.array_equal(getattr(first, name), getattr(second, name))


@seeded
@given(drawings)
def test_svg_gives_the_shapes_and_the_page_back(drawing):
    (back,) = read(write_svg(drawing))
    assert back.canvas == (drawing.canvas and pytest.approx(drawing.canvas))
    assert (back.units == "mm") == (drawing.units == "mm")
    for first, second in zip(drawing.strokes, back.strokes, strict=True):
        assert len(second) == max(len(first), 2)
        assert np.allclose([first.x, first.y], [second.x, second.y], atol=1e-3)


@seeded
@given(drawings, st.sampled_from([",.", ";,", "\t,", "\t."]), st.sampled_from(["utf-8", "utf-16"]))
def test_a_table_gives_the_points_back(drawing, marks, encoding):
    rows = [
        marks[0].join([str(number), *(f"{value:.6f}".replace(".", marks[1]) for value in point)])
        for number, own in enumerate(points(drawing))
        for point in own
    ]
    text = "\r\n".join([marks[0].join(["Stroke", "X", "Y"]), *rows])
    assert points(read(text.encode(encoding))[0]) == points(drawing)


@seeded
@given(drawings)
def test_any_drawing_has_finite_measures(drawing):
    numbers = [value for value in measure_drawing(drawing).values() if isinstance(value, float)]
    assert np.isfinite(numbers).all()


# Each x is in the 100s and each y in the 700s, so that a value in the wrong place shows.
XS, YS, TS = (
    [[base + step * (9 * s + n) for n in range(7)] for s in (0, 1)]
    for base, step in ((101, 4), (703, 3), (2000, 16))
)
INK = Drawing([Stroke(x, y, t=t) for x, y, t in zip(XS, YS, TS, strict=True)], canvas=(900, 900))
ROWS = [(s + 1, *point) for s in (0, 1) for point in zip(XS[s], YS[s], TS[s], strict=True)]
EVENTS = [[{"x": x, "y": y, "action": "move"} for x, y in own] for own in points(INK)]
FILES = {
    "a.csv": "stroke,x,y,t\n" + "".join("{},{},{},{}\n".format(*row) for row in ROWS),
    "b.csv": "".join(f"{x},{y},0.5,16\n" for _, x, y, _ in ROWS),
    "a.svc": "14\n" + "".join(f"{x} {y} {t} 1 90 45 50\n" for _, x, y, t in ROWS),
    "a.ndjson": json.dumps({"drawing": list(zip(XS, YS, TS, strict=True))}),
    "a.json": json.dumps([{"trial_index": 1, "strokes": EVENTS}]),
    "a.inkml": write_inkml(INK),
    "a.svg": write_svg(INK),
}
BOOK = workbook(ink=[["stroke", "x", "y", "t"], *ROWS])
NOISE = [*b'\0\xff\n\r\t ,;.-"<>/[]{}#*e9'.decode("latin-1"), "NaN", "1e999", "null", "&a;", ""]
edits = st.lists(st.tuples(st.floats(0, 1), st.integers(0, 6), st.sampled_from(NOISE)), max_size=4)


def damage(data, changes):
    for share, length, text in changes:
        at = int(share * len(data))
        data = data[:at] + text.encode("latin-1") + data[at + length :]
    return data


def every_point(data, name):
    return [point for drawing in read(data, name) for own in points(drawing) for point in own]


@pytest.mark.parametrize("name", FILES)
@settings(seeded, max_examples=100)
@given(edits)
def test_no_damage_gives_a_traceback(name, changes):
    try:
        found = read(damage(FILES[name].encode(), changes), name)
    except InputError as error:
        assert str(error).startswith(name)  # noqa: PT017
    else:
        assert sum(measure_drawing(drawing)["points"] for drawing in found) > 0


@settings(seeded, max_examples=100)
@given(
    edits,
    st.sampled_from([None, "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml", "xl/workbook.xml"]),
)
def test_no_damage_to_a_workbook_gives_a_traceback(changes, part):
    with zipfile.ZipFile(io.BytesIO(BOOK)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    data = zipped(parts | {part: damage(parts[part], changes)}) if part else damage(BOOK, changes)
    with suppress(InputError):
        assert every_point(data, "a.xlsx")


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("bad", ["", "NaN", "inf", "1e999", "n/a", "1O5", "1 2 3"])
def test_a_spoiled_coordinate_is_always_refused(name, bad):
    for value in (XS[0][0], YS[0][0], XS[0][3], YS[1][6]):
        spelled = f"{value}.0" if f"{value}.0" in FILES[name] else str(value)
        if (name, bad) != ("a.svg", "1 2 3"):  # there, those are just more coordinates
            with pytest.raises(InputError):
                read(FILES[name].replace(spelled, bad, 1), name)


@pytest.mark.parametrize("name", FILES)
def test_a_file_cut_short_is_refused_or_gives_only_true_points(name):
    whole = every_point(FILES[name], name)
    for end in range(1, len(FILES[name]), 3):
        with suppress(InputError):
            found = every_point(FILES[name][:end], name)
            # Nothing marks the end of a CSV file, whose very last number may have lost digits.
            sure = len(found) - name.endswith(".csv")
            assert found[:sure] == whole[:sure]
            assert name.endswith((".csv", ".svc")) or found == whole
