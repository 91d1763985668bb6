import cv2
import numpy as np
import pytest

from scribblescope.core.errors import InputError
from scribblescope.ink.model import Drawing, Stroke
from scribblescope.pages import cleaning
from scribblescope.pages.cleaning import clean_page, rotate
from scribblescope.pages.model import Page
from scribblescope.pages.reading import read_pages
from scribblescope.pages.rendering import render_drawing
from scribblescope.pages.sheet import extract_sheet
from training.figures import photos


def draw_figure(width=4):
    """A figure on an A4 sheet, one arm up so that a mirror or a turn shows."""
    sheet = np.full((1100, 778), 255, np.uint8)
    cv2.circle(sheet, (390, 330), 80, 0, width, cv2.LINE_AA)
    cv2.ellipse(sheet, (390, 530), (75, 120), 0, 0, 360, 0, width, cv2.LINE_AA)
    for start, end in [
        ((325, 470), (210, 380)),
        ((455, 470), (570, 570)),
        ((360, 640), (320, 820)),
        ((420, 640), (465, 820)),
        ((360, 305), (362, 318)),
        ((420, 305), (422, 318)),
        ((365, 368), (415, 362)),
    ]:
        cv2.line(sheet, start, end, 0, width, cv2.LINE_AA)
    return sheet


def clean(pixels, **options):
    return clean_page(Page(1, pixels), **options)


def likeness(picture, other):
    blurred = [cv2.GaussianBlur(p.astype(np.float32), (0, 0), 12).ravel() for p in (picture, other)]
    return np.corrcoef(blurred)[0, 1]


@pytest.fixture(scope="module")
def scan():
    return clean(draw_figure()).picture


@pytest.fixture
def rng():
    return np.random.default_rng(5)


def test_the_figure_fills_a_square_picture(scan):
    rows = np.flatnonzero(scan.min(axis=1) < 128)
    assert scan.shape[0] == scan.shape[1]
    assert 0.88 < np.ptp(rows) / len(scan) < 0.98
    assert likeness(scan, scan[:, ::-1]) < 0.87  # so the tests below can tell pictures apart


@pytest.mark.parametrize(
    ("ink", "ruling", "table"),
    [
        *(("pencil", "", table) for table in (*photos.TABLES, "")),
        ("faint", "", "wood"),
        ("crayon", "", "dark"),
        ("pencil", "lines", "wood"),
        ("pen", "lines", ""),
        ("pencil", "grid", "dark"),
    ],
)
def test_a_photo_cleans_to_its_scan(scan, rng, ink, ruling, table):
    sheet = photos.colour_sheet(draw_figure(), rng, ink=ink, ruling=ruling)
    page = clean(photos.photograph(sheet, rng, table=table))
    assert (len(page.figures), page.problem, page.figures[0].problem) == (1, "", "")
    assert likeness(page.picture, scan) > 0.9


@pytest.mark.parametrize("table", photos.TABLES)
def test_the_sheet_is_found_and_squared(rng, table):
    photo = photos.photograph(photos.colour_sheet(draw_figure(), rng), rng, table=table)
    sheet = extract_sheet(photo)
    assert sheet.size < 0.75 * photo.size
    assert sheet.shape[0] / sheet.shape[1] == pytest.approx(1.414, abs=0.12)


def test_a_shadow_is_not_the_edge_of_the_sheet(scan):
    shaded = draw_figure() * 0.9
    shaded[560:] *= 0.55
    assert likeness(clean(shaded.astype(np.uint8)).picture, scan) > 0.97


@pytest.mark.parametrize("spoil", [photos.add_clutter, photos.add_erased_lines])
def test_a_name_a_sun_and_erased_lines_are_left_out(scan, rng, spoil):
    assert likeness(clean(spoil(draw_figure(), rng)).picture, scan) > 0.97


def test_a_heading_and_a_name_close_to_the_figure_are_left_out(scan):
    sheet = draw_figure()
    for text, at, size in (("Draw a person", (260, 200), 1.1), ("Maria", (310, 915), 2)):
        cv2.putText(sheet, text, at, cv2.FONT_HERSHEY_SIMPLEX, size, 0, 2)
    assert np.array_equal(clean(sheet).picture, scan)


def test_hair_that_floats_just_above_the_head_is_not_taken_for_writing():
    sheet = draw_figure()
    for x in range(340, 441, 20):
        cv2.line(sheet, (x, 208), (x, 236), 0, 4)
    (figure,) = clean(sheet).figures
    x, y = (figure.placement @ (380, 220, 1)).astype(int)
    assert y > 0
    assert figure.picture[y, x] < 128


def test_a_worksheets_frame_and_a_scanners_edge_are_left_out(scan):
    sheet = cv2.rectangle(draw_figure(), (70, 110), (710, 1000), 0, 3)
    sheet[:, :9] = 30
    assert likeness(clean(sheet).picture, scan) > 0.97


def test_a_hairline_is_widened_to_a_usable_line(scan):
    ink = [np.mean(picture < 128) for picture in (clean(draw_figure(1)).picture, scan)]
    assert ink[0] > 0.6 * ink[1]


def test_buttons_show_on_colouring_in():
    sheet = cv2.cvtColor(draw_figure(), cv2.COLOR_GRAY2RGB)
    cv2.ellipse(sheet, (390, 530), (72, 117), 0, 0, 360, (250, 170, 60), -1)
    cv2.circle(sheet, (390, 530), 9, (20, 20, 20), -1)
    (figure,) = clean((sheet * 0.85).astype(np.uint8)).figures
    button, shirt = (
        figure.picture[tuple((figure.placement @ (390, y, 1)).astype(int)[::-1])]
        for y in (530, 590)
    )
    assert button < 60
    assert 140 < shirt < 220


@pytest.mark.parametrize("ruling", ["", "lines", "grid"])
def test_an_empty_sheet_has_no_figure(rng, ruling):
    sheet = photos.colour_sheet(np.full((1100, 778), 255, np.uint8), rng, ruling=ruling)
    page = clean(photos.photograph(sheet, rng))
    assert (page.figures, page.problem) == ((), "")


def test_two_figures_are_kept_apart_and_a_crop_picks_one(scan):
    both = np.hstack([draw_figure()[:, ::-1], draw_figure()])
    assert len(clean(both).figures) == 2
    assert likeness(clean(both, crop=(0.5, 0, 1, 1)).picture, scan) > 0.97


def test_the_crop_is_taken_before_the_turn(scan):
    sideways = np.hstack([rotate(draw_figure(), 270), np.zeros((778, 1100), np.uint8)])
    assert likeness(clean(sideways, rotation=90, crop=(0, 0, 0.5, 1)).picture, scan) > 0.97


def test_lines_that_leave_the_page_are_counted():
    assert clean(draw_figure()[:740]).figures[0].crossings == (0, 0, 2, 0)


def test_unusable_pictures_say_why(rng):
    sheet = draw_figure()
    assert clean(sheet // 9).problem == cleaning.DARK
    assert clean(255 - sheet).problem == cleaning.INVERTED
    assert clean(rng.integers(256, size=(300, 400, 3), dtype=np.uint8)).problem == cleaning.BUSY
    assert (
        clean(cv2.GaussianBlur(draw_figure(8), (0, 0), 11)).figures[0].problem == cleaning.BLURRED
    )
    tiny = cv2.resize(sheet, (28, 40), interpolation=cv2.INTER_AREA)
    assert clean(tiny).figures[0].problem == cleaning.SMALL


@pytest.mark.parametrize("shape", [(1, 1), (1, 900), (900, 2), (3, 3, 3), (60, 1600, 3), (49, 49)])
def test_any_shape_of_picture_is_survived(rng, shape):
    for pixels in (rng.integers(256, size=shape, dtype=np.uint8), np.zeros(shape, np.uint8)):
        assert clean(pixels).picture.shape == (448, 448)


@pytest.mark.parametrize(
    "options", [{"rotation": 45}, {"crop": (0.6, 0, 0.4, 1)}, {"crop": (0, 0, 2, 1)}]
)
def test_bad_overrides_are_refused(options):
    with pytest.raises(InputError, match=next(iter(options))):
        clean(draw_figure(), **options)


def test_recorded_ink_keeps_its_shape_and_its_taps():
    strokes = [Stroke([0, 0, 50], [0, 100, 100]), Stroke([50], [0])]
    page = render_drawing(Drawing(strokes))
    assert page.recorded
    assert page.pixels[400, 220] == page.pixels[760, 400] == page.pixels[40, 580] == 0
    assert page.pixels[40, 400] == page.pixels[400, 580] == 255
    assert clean_page(render_drawing(Drawing([]))).figures == ()


def test_real_photos_give_one_figure_on_white(shared_data):
    for path in sorted((shared_data / "photos").iterdir()):
        page = clean_page(next(read_pages(path)))
        assert (len(page.figures), page.problem, page.figures[0].problem) == (1, "", "")
        assert np.mean(page.picture == 255) > 0.55
