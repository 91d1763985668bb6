import io

import cv2
import numpy as np
import pytest
from PIL import Image

from scribblescope.core.errors import InputError
from scribblescope.figures.scorer import clean_picture
from scribblescope.ink.model import Drawing, Stroke
from scribblescope.pages.framing import rotate, trim_margins
from scribblescope.pages.quality import measure_quality, shows_paper
from scribblescope.pages.rendering import render_drawing
from scribblescope.pages.sheet import find_sheets, straighten_sheet
from tests.pages.making import draw_figure, under_a_lamp
from training.figures import photos


@pytest.fixture
def rng():
    return np.random.default_rng(5)


@pytest.mark.parametrize("table", photos.TABLES)
def test_the_sheet_is_found_and_squared(rng, table):
    photo = photos.photograph(photos.colour_sheet(draw_figure(), rng), rng, table=table)
    (corners,) = find_sheets(photo)
    sheet = straighten_sheet(photo, corners)
    assert sheet.size < 0.75 * photo.size
    assert sheet.shape[0] / sheet.shape[1] == pytest.approx(1.414, abs=0.12)


def test_two_sheets_are_both_found_and_a_shadow_is_none():
    on_table = np.pad(draw_figure(), 60, constant_values=40)
    assert len(find_sheets(np.hstack([on_table, on_table]))) == 2
    shaded = draw_figure() * 0.9
    shaded[560:] *= 0.55
    assert find_sheets(shaded.astype(np.uint8)) == []


def test_white_margins_round_a_photo_go_and_a_drawings_own_stay():
    photo = under_a_lamp(draw_figure())
    trimmed = trim_margins(np.pad(photo, [(90, 300), (120, 60), (0, 0)], constant_values=255))
    assert trimmed.shape == pytest.approx(photo.shape, abs=16)
    assert trimmed.max() < 250
    framed = cv2.rectangle(draw_figure(), (70, 110), (710, 1000), 0, 3)
    assert trim_margins(framed) is framed


def test_without_a_model_the_picture_is_cropped_to_the_drawing(rng):
    photo = photos.photograph(photos.colour_sheet(draw_figure(), rng), rng)
    for page in (draw_figure(), photo):
        picture = clean_picture(page)
        rows = np.flatnonzero(picture.min(axis=(1, 2)) < 128)
        assert 0.8 < np.ptp(rows) / len(picture) < 0.95
        assert np.median(picture) > 250


def test_the_crop_is_taken_before_the_turn():
    page = draw_figure()[::2, ::2]
    sideways = np.hstack([rotate(page, 270), np.zeros_like(page.T)])
    turned = clean_picture(sideways, rotation=90, crop=(0, 0, 0.5, 1))
    assert np.array_equal(turned, clean_picture(page))


@pytest.mark.parametrize(
    "options", [{"rotation": 45}, {"crop": (0.6, 0, 0.4, 1)}, {"crop": (0, 0, 2, 1)}]
)
def test_bad_overrides_are_refused(options):
    with pytest.raises(InputError, match=next(iter(options))):
        clean_picture(draw_figure(), **options)


def test_paper_shows_in_a_photo_and_not_on_a_screen():
    tinted = (draw_figure()[..., None] * (0.97, 0.95, 0.88)).astype(np.uint8)
    Image.fromarray(tinted).save(resaved := io.BytesIO(), "JPEG", quality=60)
    toolbar = np.vstack([np.full((150, 778), 246, np.uint8), draw_figure()])
    screens = draw_figure(), np.asarray(Image.open(resaved)), toolbar
    assert not any(map(shows_paper, screens))
    assert shows_paper(under_a_lamp(draw_figure()))


def test_blur_and_contrast_are_measured():
    assert measure_quality(draw_figure(tone=204)).contrast == pytest.approx(0.2, abs=0.03)
    sharp, soft = (cv2.GaussianBlur(draw_figure(8), (0, 0), blur) for blur in (0.5, 11))
    assert measure_quality(sharp).blur < 3
    assert measure_quality(soft).blur == pytest.approx(10, abs=3)


def test_recorded_ink_keeps_its_shape_and_its_taps():
    strokes = [Stroke([0, 0, 50], [0, 100, 100]), Stroke([50], [0])]
    page = render_drawing(Drawing(strokes))
    assert page.recorded
    assert page.pixels[400, 220] == page.pixels[760, 400] == page.pixels[40, 580] == 0
    assert page.pixels[40, 400] == page.pixels[400, 580] == 255
