from xml.etree.ElementTree import fromstring

import numpy as np
import pytest

from scribblescope import Drawing, InputError, Stroke
from scribblescope.ink.inputs import as_drawings


@pytest.mark.parametrize(
    ("x", "y", "more", "cause"),
    [
        ([], [], {}, "needs 1 to"),
        ([1, 2], [1], {}, "all of one length"),
        ([1], [1], {"t": [0, 1]}, "all of one length"),
        (["a"], [1], {}, "lists of numbers"),
        ([1, 2], [1, np.nan], {}, "y of point 2 is not a number"),
        ([1e300], [1], {}, "x of point 1 is too large"),
        ([1], [1], {"span": (0, np.inf)}, "pen-down and pen-up"),
    ],
)
def test_a_stroke_checks_its_channels(x, y, more, cause):
    with pytest.raises(InputError, match=cause):
        Stroke(x, y, **more)


@pytest.mark.parametrize("fields", [{"canvas": (0, 5)}, {"units": "inch"}])
def test_a_drawing_checks_its_page(fields):
    with pytest.raises(InputError, match=next(iter(fields))):
        Drawing([], **fields)


def test_loose_strokes_and_arrays_make_one_drawing():
    (drawing,) = as_drawings([Stroke([1], [2]), [(3, 4), (5, 6)]])
    assert [stroke.y.tolist() for stroke in drawing.strokes] == [[2], [4, 6]]
    assert as_drawings(drawing) == as_drawings([drawing]) == [drawing]


@pytest.mark.parametrize(("ink", "cause"), [("a.csv", "read_ink first"), ([[1, 2, 3]], "stroke 1")])
def test_what_is_not_ink_is_named(ink, cause):
    with pytest.raises(InputError, match=cause):
        as_drawings(ink)


def test_a_drawing_prints_short_and_shows_as_a_picture():
    stroke = Stroke(range(500), range(500), t=range(500), number=4)
    drawing = Drawing([stroke], file="a.csv", child="A7", notes=("y runs down",))
    assert repr(stroke) == "<Stroke of 500 points: x, y, t>"
    assert repr(drawing) == "<Drawing '1': 1 stroke, file='a.csv', child='A7', 1 note>"
    for shown, side in ((drawing, "308"), (stroke, "128")):
        picture = fromstring(shown._repr_svg_())
        assert (picture.get("width"), len(picture)) == (side, 1)


def test_strokes_count_from_one_unless_all_have_their_own_number():
    own, plain = Stroke([0], [0], number=6), Stroke([0], [0])
    assert (Drawing([own]).numbers, Drawing([own, plain]).numbers) == ([6], [1, 2])
