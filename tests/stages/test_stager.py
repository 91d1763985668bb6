"""Behaviour of the shipped model. Its accuracy is measured on real drawings, in training/."""

import cv2
import numpy as np
import pytest
from sklearn.datasets import load_sample_image

import scribblescope
from scribblescope.figures.reasons import Reason
from scribblescope.ink.model import Drawing
from scribblescope.scribbles.kellogg import KINDS
from scribblescope.scribbles.synthesis.generator import generate_stroke
from scribblescope.stages.definitions import KIND_NAMES
from scribblescope.stages.stager import load_stager
from training.figures import photos
from training.figures.samples import draw_sheet

TURN = np.linspace(0, 2 * np.pi, 80)
RING = np.exp(1j * TURN) * (1 + 0.04 * np.sin(3 * TURN))
SUN = [RING, *(np.array([at, 1.9 * at]) for at in RING[:-1:7])]


@pytest.fixture(scope="module")
def stage(backbone):
    return load_stager(backbone).stage_page


def draw(paths, scale=120):
    sheet = np.full((990, 700), 255, np.uint8)
    lines = [(np.column_stack([p.real, p.imag]) * scale + (350, 480)).astype(int) for p in paths]
    return cv2.polylines(sheet, lines, False, 0, 4, cv2.LINE_AA)


@pytest.mark.parametrize(
    ("name", "sheet"),
    [
        ("scribble", lambda: draw_sheet("scribble", 0)),
        ("shape", lambda: draw([RING])),
        ("design", lambda: draw(SUN)),
        ("picture", lambda: draw_sheet("simple", 4)),
    ],
)
def test_each_stage_as_a_scan_and_as_a_photo_of_crayon(stage, name, sheet):
    rng = np.random.default_rng(0)
    scan = sheet()
    photo = photos.photograph(photos.colour_sheet(scan, rng, ink="crayon"), rng, side=900)
    for result in map(stage, (scan, photo)):
        assert (result.status, result.stage_name, result.reason) == ("staged", name, "")
        assert result.confidence == max(result.probabilities)
        assert sum(result.probabilities) == pytest.approx(1, abs=0.005)


@pytest.mark.parametrize("name", KIND_NAMES[1:])
def test_a_recorded_scribble_shows_its_kind(stage, name):
    stroke = generate_stroke(KINDS[name][-1], np.random.default_rng(1))
    result = stage(Drawing([stroke]))
    assert name in result.shown
    assert len(result.shown) <= 3


def test_a_few_dots_are_a_scribble_and_not_a_blank_page(stage):
    sheet = np.full((990, 700), 255, np.uint8)
    for at in np.random.default_rng(0).uniform(200, 500, (12, 2)).astype(int):
        cv2.circle(sheet, at, 5, 0, -1, cv2.LINE_AA)
    result = stage(sheet)
    assert (result.status, result.stage, result.shown) == ("staged", 1, ("dots",))


@pytest.mark.parametrize("way", [1, 1j, np.exp(0.7j)])
def test_even_hatching_is_not_taken_for_ruling(stage, way):
    passes = np.linspace(-1.5j, 1.5j, 30) + np.tile([-2, 2], 15)
    result = stage(draw([passes * way]))
    assert (result.status, result.stage_name) == ("staged", "scribble")


def test_each_kind_is_seen_where_it_lies(stage):
    passes = generate_stroke(6, np.random.default_rng(1), size=260, centre=(100, 130))
    ring = generate_stroke(17, np.random.default_rng(2), size=260, centre=(480, 130))
    evidence = stage(Drawing([passes, ring])).evidence
    assert np.median(evidence["hatching"], axis=0)[0] < 0.4
    assert np.median(evidence["circling"], axis=0)[0] > 0.6


def test_an_empty_page_is_blank_and_has_no_numbers(stage):
    rng = np.random.default_rng(0)
    white = np.full((990, 700), 255, np.uint8)
    ruled = photos.photograph(photos.colour_sheet(white, rng, ruling="lines"), rng, side=900)
    for page in (white, ruled, Drawing([]), white[:1, :1]):
        (cells,) = stage(page).records()
        assert {name: cell for name, cell in cells.items() if cell} == {
            "page": 1,
            "status": "blank",
        }


def test_a_picture_that_is_no_drawing_gets_no_stage(stage):
    letter = np.full((990, 700), 255, np.uint8)
    for y in range(80, 900, 32):
        words = "Dear parents, the trip to the farm is on Friday, so please"[y % 7 :]
        cv2.putText(letter, words, (50, y), cv2.FONT_HERSHEY_SIMPLEX, 0.7, 0, 1, cv2.LINE_AA)
    for page in (load_sample_image("china.jpg"), load_sample_image("flower.jpg"), letter):
        result = stage(page)
        assert (result.status, result.reasons) == ("review", (Reason.NO_DRAWING,))
        assert (result.stage, result.kinds, result.placement) == (None, {}, None)


@pytest.mark.parametrize(
    ("reason", "spoil"),
    [
        (Reason.DARK, lambda sheet: sheet // 12),
        (Reason.BLURRED, lambda sheet: cv2.GaussianBlur(sheet, (0, 0), 7)),
        (Reason.INVERTED, lambda sheet: 255 - sheet),
    ],
)
def test_an_unusable_picture_says_why(stage, reason, spoil):
    result = stage(spoil(draw(SUN)))
    assert result.status == "review"
    assert reason in result.reasons
    assert result.placement is None


def test_the_python_call_gives_the_commands_columns(backbone, examples):
    results = scribblescope.stage(examples / "figures" / "class.pdf", backbone=backbone)
    table = results.to_pandas()
    assert list(table.columns[:15]) == [
        *("file", "page", "status", "stage", "stage_name", "confidence"),
        *("dots", "lines", "hatching", "roving", "zigzag", "loops", "spiral", "circling", "reason"),
    ]
    assert table["stage"].fillna(0).tolist() == [4, 4, 1, 0]
    assert "page 3: staged scribble" in repr(results)
