import cv2
import numpy as np
import pytest

from scribblescope.pages.mark_places import find_mark_places
from scribblescope.pages.marks import find_marks, make_mark
from tests.study import making as make

TOKEN = "00112233FF"


def photo_of_mark(module, angle, contrast, centre=(700, 500)):
    black = np.kron(np.array(make_mark(TOKEN).matrix, np.float32), np.ones((8, 8), np.float32))
    placing = cv2.getRotationMatrix2D((84, 84), angle, module / 8)
    placing[:, 2] += np.subtract(centre, 84)
    ink = cv2.GaussianBlur(cv2.warpAffine(black, placing, (1400, 1000)), (0, 0), module / 4)
    grain = np.random.default_rng(0).normal(0, 2, ink.shape)
    return (150 * (1 - contrast * ink) + grain).astype(np.uint8)


@pytest.mark.parametrize("module", [2.5, 4, 7, 11, 16, 20])
@pytest.mark.parametrize(("angle", "contrast"), [(0, 0.8), (40, 0.35)])
def test_a_mark_of_any_size_is_found_in_its_place_on_dim_paper(module, angle, contrast):
    (mark,) = find_marks(photo_of_mark(module, angle, contrast))
    assert mark.token == TOKEN
    assert cv2.pointPolygonTest(np.float32(mark.area), (700, 500), True) > 12 * module


def test_marks_of_different_sizes_are_each_found_once():
    pair = photo_of_mark(3, 10, 0.7, (60, 60)), photo_of_mark(9, 0, 0.7, (1100, 700))
    assert [mark.token for mark in find_marks(np.minimum(*pair))] == [TOKEN] * 2


@pytest.mark.parametrize("seed", range(3))
def test_the_detector_is_spared_a_photo_with_no_mark(seed):
    assert find_mark_places(np.asarray(make.as_photo(make.person_page(seed)))) == []


@pytest.mark.parametrize("shape", [(1, 1), (2, 900), (21, 21), (30, 1600, 3)])
def test_a_sliver_of_a_page_has_no_mark(shape):
    assert find_marks(np.random.default_rng(0).integers(256, size=shape, dtype=np.uint8)) == []
