import cv2
import numpy as np
import pytest

from scribblescope.pages.patches import PATCH, choose_grid, cut_patches, prepare_picture
from scribblescope.pages.pixels import find_level, to_grey, to_rgb
from scribblescope.pages.tones import brighten, even_out, split_layers
from tests.pages.making import draw_figure, under_a_lamp

LEG, EYE, CHEEK = (730, 340), (311, 361), (340, 390)


def coloured(skin):
    page = np.full((1100, 778, 3), 255, np.uint8)
    cv2.circle(page, (390, 330), 80, skin, -1)
    return (page * (draw_figure(tone=110)[..., None] / 255)).astype(np.uint8)


def test_the_light_goes_and_faint_pencil_stays():
    picture = brighten(under_a_lamp(draw_figure(tone=232)))
    assert picture[:200].mean(axis=(0, 1)) == pytest.approx([254] * 3, abs=2)
    assert picture[LEG].max() < 150


def test_a_faint_part_of_a_firm_drawing_reaches_the_network():
    page = np.vstack([draw_figure()[:650], draw_figure(tone=238)[650:]])
    assert even_out(split_layers(under_a_lamp(page)))[LEG].max() < 215


@pytest.mark.parametrize("colour", [(92, 56, 34), (250, 230, 90), (60, 105, 210)])
def test_people_see_the_childs_own_colours(colour):
    assert brighten(under_a_lamp(coloured(colour)))[CHEEK].tolist() == pytest.approx(colour, abs=10)


def test_a_network_sees_the_face_on_any_skin():
    for skin in ((255, 224, 196), (70, 44, 30)):
        seen = even_out(split_layers(coloured(skin))).mean(axis=2)
        assert seen[CHEEK] > 130
        assert seen[EYE] < 0.4 * seen[CHEEK]


def test_bare_patches_are_stood_in_for_and_none_is_lost():
    grid = choose_grid(1100, 778, 300)
    picture = prepare_picture(draw_figure(), grid)
    patches = cut_patches(picture)
    assert picture.shape == (21 * PATCH, 15 * PATCH, 3)
    assert patches.counts.sum() == 21 * 15 > 3 * len(patches.cells)
    marked = patches.places[patches.places[:, 2] > 0, :2] * (778, 1100)
    assert np.r_[marked.min(axis=0), marked.max(axis=0)] == pytest.approx(
        (210, 250, 570, 820), abs=30
    )


@pytest.mark.parametrize("share", [0, 0.3, 0.998, 1])
def test_a_level_is_numpys_quantile(share):
    values = np.random.default_rng(0).integers(0, 256, (9, 7), np.uint8)
    assert find_level(values, share) == pytest.approx(np.quantile(values, share))


def test_a_grey_picture_is_prepared_as_its_rgb_copy_is():
    grey = to_grey(under_a_lamp(draw_figure()))
    one, other = (prepare_picture(pixels, (15, 11)) for pixels in (grey, to_rgb(grey)))
    assert np.abs(one.astype(int) - other).max() <= 1
