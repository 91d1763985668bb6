"""Where the marks lie, on sheets whose answer is known."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from scribblescope.ink.model import Drawing, Stroke
from scribblescope.stages.placement import measure_placement
from scribblescope.stages.stager import load_stager
from training.figures import photos


@pytest.fixture(scope="module")
def place(backbone):
    return lambda page, **options: load_stager(backbone).stage_page(page, **options).placement


def draw_coil(left=0.1, top=0.55, right=0.45, bottom=0.9):
    """Points of a to-and-fro scribble that fills a box evenly, in fractions of the sheet."""
    x = np.resize([left, right], 24)
    return np.column_stack([x, np.linspace(top, bottom, 24)])


def draw_sheet(points, size=(700, 990)):
    sheet = np.full(size[::-1], 255, np.uint8)
    return cv2.polylines(sheet, [(points * size).astype(np.int32)], False, 0, 4, cv2.LINE_AA)


def assert_lower_left(placement, within=0.015):
    assert placement.centre_x == pytest.approx(0.275, abs=within)
    assert placement.centre_y == pytest.approx(0.725, abs=within)
    assert placement.spread_x == pytest.approx(0.35 / 12**0.5, abs=within)
    assert placement.spread_y == pytest.approx(0.35 / 12**0.5, abs=within)
    assert placement.covered == pytest.approx(0.35**2, abs=0.03)
    assert min(placement.left_half, placement.bottom_half) > 0.98


def test_a_block_in_a_corner():
    marks = np.zeros((400, 300), bool)
    marks[:80, 180:] = True
    placement = measure_placement(marks)
    assert placement.cells() == pytest.approx(
        {
            "covered": 0.08,
            "centre_x": 0.8,
            "centre_y": 0.1,
            "slant": 0,
            "spread_x": 0.4 / 12**0.5,
            "spread_y": 0.2 / 12**0.5,
            "left_half": 0,
            "right_half": 1,
            "top_half": 1,
            "bottom_half": 0,
            "near_edges": 1 - 0.75 * 0.5,
        },
        abs=1e-3,
    )


@pytest.mark.parametrize("degrees", [0, 30, 45, 90, 135, 170])
def test_slant_is_as_seen_on_a_sheet_of_any_shape(degrees):
    reach = np.array([np.cos(np.radians(degrees)), -np.sin(np.radians(degrees))]) * 120
    ends = np.rint(np.add((150, 300), [-reach, reach])).astype(int)
    marks = cv2.line(np.zeros((600, 300), np.uint8), *ends, 1, 3) > 0
    assert measure_placement(marks).slant == pytest.approx(degrees, abs=0.5)


def test_round_marks_have_no_slant_and_no_marks_no_placement():
    ring = cv2.circle(np.zeros((400, 300), np.uint8), (150, 200), 80, 1, 3) > 0
    assert measure_placement(ring).slant is None
    assert measure_placement(ring[:10]) is None


def test_a_scan_and_the_same_turned(place):
    sheet = draw_sheet(draw_coil())
    assert_lower_left(place(sheet))
    assert_lower_left(place(draw_sheet(draw_coil(), (700, 940))))
    assert_lower_left(place(np.rot90(sheet), rotation=90))


@pytest.mark.parametrize(("table", "ruling"), [("wood", ""), ("dark", "lines"), ("grey", "grid")])
def test_a_tilted_photo_of_the_whole_sheet_with_a_shadow(place, table, ruling):
    rng = np.random.default_rng(len(table + ruling))
    sheet = photos.colour_sheet(draw_sheet(draw_coil()), rng, ink="pen", ruling=ruling)
    assert_lower_left(place(photos.photograph(sheet, rng, table=table, side=1000)), 0.03)


def test_colouring_in_counts_and_a_heading_and_frame_do_not(place):
    sheet = np.dstack([draw_sheet(draw_coil())] * 3)
    coloured = cv2.circle(sheet.copy(), (480, 300), 140, (230, 60, 60), -1)
    assert place(coloured).covered == pytest.approx(0.35**2 + np.pi * 140**2 / 693_000, abs=0.035)
    cv2.rectangle(sheet, (25, 80), (675, 965), (0, 0, 0), 2)
    cv2.putText(sheet, "Name: ________", (300, 55), cv2.FONT_HERSHEY_SIMPLEX, 1, (0, 0, 0), 2)
    assert_lower_left(place(sheet))


def test_nothing_is_measured_unless_the_whole_sheet_shows(place):
    rng = np.random.default_rng(1)
    sheet = draw_sheet(draw_coil())
    paper = photos.colour_sheet(sheet, rng, ink="pen")
    photo = photos.photograph(paper, rng, side=1000)
    assert place(photo) is not None
    assert place(photo[300:]) is None
    assert place(photos.photograph(paper, rng, table="", side=1000)) is None
    assert place(sheet[535:900, 60:325]) is None
    _, bleached = cv2.imencode(".jpg", sheet[:933], [cv2.IMWRITE_JPEG_QUALITY, 80])  # 4 by 3
    assert place(cv2.imdecode(bleached, cv2.IMREAD_GRAYSCALE)) is None
    assert place(sheet, crop=(0, 0.4, 0.6, 1)) is None


def test_ink_is_placed_on_its_canvas_if_the_file_gives_one(place):
    drawing = Drawing([Stroke(*(draw_coil() * (1200, 800)).T)], canvas=(1200, 800))
    assert_lower_left(place(drawing))
    assert place(drawing, rotation=180).centre_x == pytest.approx(0.725, abs=0.015)
    assert place(replace(drawing, canvas=None)) is None


def test_a_scribble_that_fills_a_photographed_sheet(place):
    rng = np.random.default_rng(2)
    turns = np.linspace(0, 60, 1500)
    points = 0.5 + 0.48 * np.column_stack([np.sin(turns), np.sin(0.83 * turns + 1)])
    sheet = photos.colour_sheet(draw_sheet(points), rng, ink="crayon")
    placement = place(photos.photograph(sheet, rng, side=900))
    assert (placement.centre_x, placement.centre_y) == pytest.approx((0.5, 0.5), abs=0.04)
    assert placement.near_edges > 0.3
