import numpy as np
import pytest

from scribblescope import Drawing, Stroke, write_svg
from tests.ink.making import points, read, refusal

LINE = '<path d="M1 2H11"/>'


def svg(body, page='width="100" height="100"'):
    return f'<svg xmlns="http://www.w3.org/2000/svg" stroke="black" fill="none" {page}>{body}</svg>'


def one(*parts):
    (drawing,) = read(svg(*parts))
    return drawing


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('<path d="M1,2 3,4M5-6l1 1"/>', [[(1, 2), (3, 4)], [(5, -6), (6, -5)]]),
        ('<path d="m1. 1h2v.5.5"/>', [[(1, 1), (3, 1), (3, 1.5), (3, 2)]]),
        ('<path d="M1 1 5 5zL9 0"/>', [[(1, 1), (5, 5), (1, 1)], [(1, 1), (9, 0)]]),
        ('<path d="M9 9M1 1h0M7 7"/>', [[(1, 1), (1, 1)]]),
        ('<polyline points="1,2 3-4 .5.5"/>', [[(1, 2), (3, -4), (0.5, 0.5)]]),
        ('<polygon points="0 0 4 0 0 3"/>', [[(0, 0), (4, 0), (0, 3), (0, 0)]]),
        ('<line x1="1" x2="5" y2="50%"/>', [[(1, 0), (5, 50)]]),
        (f'<g transform="translate(5) scale(2,3)">{LINE}</g>', [[(7, 6), (27, 6)]]),
        (
            f'<g transform="rotate(90 5 5)"><a transform="matrix(1 0 0 1 1 0)">{LINE}</a></g>',
            [[(8, 2), (8, 12)]],
        ),
        (f'<use href="#s" x="10"/><symbol id="s">{LINE}</symbol>', [[(11, 2), (21, 2)]]),
        (
            f'<svg x="10" width="50" height="50" viewBox="0 0 25 25">{LINE}</svg>',
            [[(12, 4), (32, 4)]],
        ),
    ],
)
def test_shapes_subpaths_and_transforms(body, expected):
    assert points(one(body)) == expected


def test_curves_follow_their_shape():
    body = '<circle r="10"/><path d="M10 0a10 10 0 01-20 0"/><path d="M0 0Q5 10 10 0"/>'
    circle, arc, bow = one(body).strokes
    assert np.hypot(circle.x, circle.y) == pytest.approx(10)
    assert np.hypot(arc.x, arc.y) == pytest.approx(10)
    assert (arc.y.max(), bow.y.max()) == pytest.approx((10, 5))


@pytest.mark.parametrize(
    "hidden",
    [
        f"<defs>{LINE}</defs>",
        f"<clipPath>{LINE}</clipPath>",
        f'<g style="display:none">{LINE}</g>',
        f'<g visibility="hidden">{LINE}</g>',
        f'<g opacity="0">{LINE}</g>',
        f'<g stroke-width="0">{LINE}</g>',
        '<rect width="100%" height="100%" fill="white" stroke="none"/>',
    ],
)
def test_what_is_not_seen_as_a_line_is_not_ink(hidden):
    assert points(one(f'{hidden}<path d="M0 0H5"/>')) == [[(0, 0), (5, 0)]]


def test_a_style_sheet_holds_wherever_it_stands():
    sheet = "<style>.a{stroke:blue;stroke-width:3} polyline{stroke:red}</style>"
    first, second = one(f'<path class="a" d="M0 0H5"/><polyline points="0 0 1 1"/>{sheet}').strokes
    assert (first.colour, first.brush_size, second.colour) == ("#0000ff", 3, "#ff0000")


@pytest.mark.parametrize(
    ("page", "start", "canvas", "units"),
    [
        ('width="21cm" height="29.7cm" viewBox="0 0 105 148.5"', (2, 4), (210, 297), "mm"),
        ('width="100%" height="auto" viewBox="-10 -10 50 100"', (11, 12), (50, 100), None),
        ('width="200" viewBox="0 0 50 100"', (4, 8), (200, 400), None),
        ("", (1, 2), None, None),
    ],
)
def test_the_page(page, start, canvas, units):
    drawing = one(LINE, page)
    assert points(drawing)[0][0] == pytest.approx(start, abs=1e-4)
    assert (drawing.canvas, drawing.units) == (canvas and pytest.approx(canvas), units)


def test_a_pen_line_written_as_many_little_curves_is_one_stroke():
    pieces = [f'<path d="M{x} 0q1 1 2 0" stroke-width="{1 + x / 9}"/>' for x in range(0, 12, 2)]
    dot = '<circle cx="40" cy="50" r="2" fill="black" stroke="none"/>'
    drawing = one("".join(pieces) + dot)
    line, tap = points(drawing)
    assert (line[0], line[-1], tap) == ((0, 0), (12, 0), [(40, 50)])
    assert "one stroke each" in drawing.notes[0]
    assert len(one("".join(pieces[:4])).strokes) == 4


def test_filled_shapes_get_a_note():
    blot = '<path stroke="none" fill="black" d="M0 0H5V5z"/>'
    assert "not pen paths" in one(blot).notes[0]
    assert "left out" in one(blot + LINE).notes[0]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('<path d="M0 0L5"/>', "missing a coordinate"),
        ('<polyline points="0 0 5"/>', "missing a coordinate"),
        ('<path d="M0 0L5 NaN"/>', "'N' where a number"),
        ('<path d="L5 5"/>', "'L' where a number or a move"),
        ('<path d="M0 0a5 5 0 0 1 4"/>', "damaged shape"),
        ('<line x1="abc"/>', "damaged x1"),
        (f'<g transform="rotate(90">{LINE}</g>', "damaged transform"),
        ('<g id="a"><use href="#a"/></g>', "nest deeper"),
        ("<text>no ink</text>", "holds no strokes"),
    ],
)
def test_refusals(body, message):
    assert message in refusal(svg(body))


@pytest.mark.parametrize("colour", ['"/><script>alert(1)</script>', "url(#a)", "none", "#ffffff00"])
def test_only_a_plain_visible_colour_is_written(colour):
    text = write_svg(Drawing([Stroke([0, 5], [0, 5], colour=colour)]))
    assert read(text)[0].strokes[0].colour == "#000000"
    assert 'stroke="black"' in text
