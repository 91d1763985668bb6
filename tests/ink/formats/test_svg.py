from itertools import pairwise

import numpy as np
import pytest

from scribblescope import Drawing, Stroke, classify, write_svg
from scribblescope.ink.geometry import respace, to_path
from scribblescope.scribbles.synthesis.augmentation import to_unit_size
from tests.ink.making import noted, points, read, refusal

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
        f'<g style="opacity: 0%"><g opacity="1">{LINE}</g></g>',
        f'<g style="stroke:red; DISPLAY: None !important">{LINE}</g>',
        f'<style>.a {{ visibility: hidden !important }}</style><g class="a">{LINE}</g>',
        f'<g stroke-opacity="0">{LINE}</g>',
        f'<g stroke="white">{LINE}</g>',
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


def test_the_sides_of_a_house_are_not_one_line_in_pieces():
    corners = [(10, 90), (10, 50), (50, 10), (90, 50), (90, 90), (10, 90)]
    sides = "".join('<path d="M{} {} {} {}"/>'.format(*a, *b) for a, b in pairwise(corners))
    assert len(one(sides).strokes) == 5


def outline(path, width):
    across = width / 2 * 1j * np.exp(1j * np.angle(np.gradient(path)))
    ring = np.concatenate([path + across, (path - across)[::-1]])
    return f'<path stroke="none" fill="#111" d="M{" ".join(f"{p.real} {p.imag}" for p in ring)}z"/>'


def test_ink_saved_as_filled_outlines_gives_the_pens_path(make_strokes):
    strokes, labels = make_strokes([2, 3, 5, 12, 14, 15, 17, 20], 2)
    paths = [
        respace(to_unit_size(to_path(own))[None], 300)[0] * 300 + 400 + 400j for own in strokes
    ]
    drawing = one("".join(outline(path, 4) for path in paths), 'width="800" height="800"')
    assert [answer.class_id for answer in classify(drawing)] == list(labels)
    starts = [to_path(stroke)[0] for stroke in drawing.strokes]
    assert starts == pytest.approx([path[0] for path in paths], abs=5)
    assert noted(drawing, "along their middle")


def test_a_blot_is_left_out_beside_lines_and_refused_alone():
    blot = '<path stroke="none" fill="black" d="M0 0H50V50z"/>'
    assert noted(one(blot + LINE), "left out")
    assert "filled outlines" in refusal(svg(RULINGS["lines"] + blot))


RULINGS = {
    "lines": "".join(f'<path stroke="#9cf" d="M0 {y}H100"/>' for y in range(10, 100, 8))
    + '<line stroke="red" x1="9" x2="9" y2="100"/>',
    "squares in the pen's colour": "".join(
        f'<path d="M0 {n}H100M{n} 0V100"/>' for n in range(5, 99, 10)
    ),
    "lines within margins, and a frame": '<rect x="1" y="1" width="98" height="98"/>'
    + "".join(f'<path stroke-width=".2" d="M10 {y}H90"/>' for y in (20, 40, 60, 80)),
    "filled slivers": "".join(
        f'<path stroke="none" fill="#9cf" d="M0 {y}h100v.2H0z"/>' for y in range(10, 100, 8)
    ),
    "dots": "".join(
        f'<circle stroke="none" fill="grey" r=".2" cx="{x}" cy="{y}"/>'
        for x in range(4, 99, 8)
        for y in range(4, 99, 8)
    ),
}


@pytest.mark.parametrize("name", RULINGS)
def test_ruling_is_not_ink(name):
    drawing = one(RULINGS[name] + '<path d="M10 50H85"/>')
    assert points(drawing) == [[(10, 50), (85, 50)]]
    assert noted(drawing, "ruling")


def test_long_even_lines_are_ink_where_nothing_else_is():
    assert len(one("".join(f'<path d="M10 {y}H90"/>' for y in range(10, 90, 10))).strokes) == 8


INK = '<path d="M10 10V90"/><path d="M30 45V55"/><path d="M60 10V30"/>'
RUB = '<path d="M0 50H100" stroke-width="20" stroke="{}"/>'
MASK = f'<mask id="m"><rect width="100" height="100" fill="white"/>{RUB.format("black")}</mask>'
ERASED = {
    "white": INK + RUB.format("white"),
    "the paper's colour": f'<rect width="100" height="100" fill="#fed" stroke="none"/>{INK}'
    + RUB.format("#fed"),
    "a white patch": f'{INK}<rect y="40" width="99" height="20" fill="#fff" stroke="none"/>',
    "a mask": f'<defs>{MASK}</defs><g mask="url(#m)">{INK}</g>',
    "a mask on each": MASK + INK.replace("/>", ' style="mask: url(#m)"/>'),
}


@pytest.mark.parametrize("name", ERASED)
def test_an_eraser_takes_away_what_was_drawn_before_it(name):
    drawing = one(ERASED[name] + '<path d="M80 45V55"/>')
    spans = [(stroke.y[0], stroke.y[-1]) for stroke in drawing.strokes]
    assert np.allclose(spans, [(10, 40), (60, 90), (10, 30), (45, 55)], atol=0.3)
    assert (drawing.numbers, noted(drawing, "erased")) == ([1, 1, 3, 4], True)


def test_a_mask_moves_with_what_it_masks():
    drawing = one(f'{MASK}<g mask="url(#m)" transform="translate(0 5)">{INK}</g>')
    assert drawing.strokes[0].y[-1] == pytest.approx(45, abs=0.3)


def test_white_is_ink_on_a_dark_page():
    dark = '<rect width="100" height="100" fill="black" stroke="none"/>'
    for page in (dark, ""):
        assert points(one(f'{page}<g stroke="white">{LINE}</g>')) == [[(1, 2), (11, 2)]]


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
