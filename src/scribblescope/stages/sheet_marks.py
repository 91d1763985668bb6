"""Tell whether a picture shows a whole sheet, and which of that sheet's pixels are marked."""

import cv2
import numpy as np

from scribblescope.core.arrays import Bools
from scribblescope.figures.locating import Search
from scribblescope.pages.framing import crop_pixels, rotate, widen
from scribblescope.pages.model import Box, Pixels
from scribblescope.pages.pixels import count_greys, find_level, resize, to_grey
from scribblescope.pages.sheet import TRIM
from scribblescope.pages.viewing import View
from scribblescope.stages.lines import darken, find_lines

_SIDE = 400  # at which a sheet is measured, at most
_PAPER_SHAPES = np.array([2**0.5, 11 / 8.5, 14 / 8.5, 17 / 11])  # A sizes, letter, legal, tabloid
_SHAPE_SLACK = 0.015  # a phone's 4 by 3 is twice this from letter
_EVEN_LIGHT = 0.04  # how much a scanner's light varies across the sheet, at most
_CLOSE_CROP = 0.07  # of the longer side
_BROAD = 0.04  # of the longer side: a wider mark is colouring-in or a shadow
_HAZE = 12  # grey levels: the paper's grain and JPEG's ripples stay within this
_FEWEST_RULES = 6


def find_marks_on_sheet(view: View, search: Search) -> Bools | None:
    """The sheet (rows, columns), true where it is marked; None unless the whole of it shows."""
    if view.cropped:
        return None
    if view.page.recorded:
        if view.page.canvas is None:
            return None
        marks = _put_on_canvas(view.page.pixels, view.page.canvas)
        return rotate(marks.view(np.uint8), view.rotation or 0) > 0
    box = search.finding.everything
    if search.corners is not None:
        size = np.array(view.pixels.shape[1::-1])
        if not (np.abs(search.corners / size - 0.5) < 0.495).all():
            return None
        marks = _find_marks(search.pixels, box, shadows=True)
        lost = [(round(TRIM * length / (1 - 2 * TRIM)),) for length in marks.shape]
        return np.pad(marks, lost)
    if not _is_evenly_lit(search.pixels):  # a photo, taken from too close to show the edges
        return None
    marks = _find_marks(search.pixels, box, shadows=False)
    is_canvas = _is_from_screen(search.pixels) and not _is_cutting(marks)
    return marks if is_canvas or _has_shape_of_paper(search.pixels) else None


def _put_on_canvas(ink: Pixels, canvas: Box) -> Bools:
    extent = np.subtract(canvas[2:], canvas[:2])
    size = np.ceil(_SIDE * extent / extent.max()).astype(int)
    places = ((np.argwhere(ink < 128)[:, ::-1] + 0.5) / len(ink) - canvas[:2]) / extent
    x, y = (places[((places >= 0) & (places < 1)).all(axis=1)] * size).astype(int).T
    marks = np.zeros(size[::-1], bool)
    marks[y, x] = True
    return marks


def _is_evenly_lit(pixels: Pixels) -> bool:
    blocks = to_grey(resize(pixels, 120, 120)).reshape(4, 30, 4, 30).swapaxes(1, 2)
    papers = sorted(find_level(block, 0.9) for row in blocks for block in row)
    dim, bright = papers[3], (papers[-3] + papers[-2]) / 2
    return bool(dim >= (1 - _EVEN_LIGHT) * bright)


def _has_shape_of_paper(pixels: Pixels) -> bool:
    shape = max(pixels.shape[:2]) / min(pixels.shape[:2])
    return bool(np.abs(np.log(shape / _PAPER_SHAPES)).min() < _SHAPE_SLACK)


def _is_from_screen(pixels: Pixels) -> bool:
    """Whether the ground is one exact tone up to the lines, as no bleached photo's is."""
    counts = count_greys(pixels, 2)
    away = np.abs(np.arange(256) - counts.argmax())
    return bool(counts[(away > 0) & (away < _HAZE)].sum() <= 0.2 * counts[away >= _HAZE].sum())


def _is_cutting(marks: Bools) -> bool:
    """Whether a picture has been trimmed close to its drawing on every side."""
    margin = round(_CLOSE_CROP * max(marks.shape)) + 1
    rims = marks[:margin], marks[-margin:], marks[:, :margin], marks[:, -margin:]
    return all(rim.any() for rim in rims)


def _find_marks(pixels: Pixels, drawing: Box, *, shadows: bool) -> Bools:
    """The lines and colouring-in that belong to a drawing, unlike a heading, frame or ruling."""
    scale = min(1, _SIDE / max(pixels.shape))
    small = resize(pixels, *(max(1, round(scale * n)) for n in pixels.shape[1::-1]))
    lines, ground = find_lines(small, _BROAD)
    grain, firmest = find_level(lines, 0.5), find_level(crop_pixels(lines, drawing), 0.998)
    marks = _drop_ruling((lines > max(2.5 * grain + 0.02, 0.3 * firmest)).view(np.uint8))

    areas = darken(ground, [find_level(one[::4, ::4], 0.9) for one in cv2.split(ground)])
    lightest, deepest = areas.min(axis=0), areas.max(axis=0)
    # A shadow is grey and leaves some of the light, where crayon has a colour or leaves none.
    marks |= ((deepest - lightest > 0.2) | (deepest > 0.7)) if shadows else deepest > 0.15

    count, labels = cv2.connectedComponents(marks)
    parts = np.asarray(labels, np.int32)
    inside = crop_pixels(parts, widen(drawing, marks.shape, 0.15))
    within, whole = (np.bincount(one[one > 0], minlength=count) for one in (inside, parts))
    return np.asarray((within > 0.2 * whole).take(parts))


def _drop_ruling(marks: Pixels) -> Pixels:
    """Take out thin, straight lines that cross the whole sheet, if there are many of them."""
    for _ in range(2):
        marks = np.asarray(cv2.transpose(_drop_level_ruling(marks)))
    return marks


def _drop_level_ruling(marks: Pixels) -> Pixels:
    width = marks.shape[1]
    thick = cv2.dilate(marks, np.ones((3, 1), np.uint8))
    level = cv2.morphologyEx(thick, cv2.MORPH_OPEN, np.ones((1, width // 8 | 1), np.uint8))
    if cv2.countNonZero(level) < _FEWEST_RULES * 0.8 * width:
        return marks
    _, parts, stats, _ = cv2.connectedComponentsWithStats(level)
    rules = (stats[:, cv2.CC_STAT_WIDTH] > 0.8 * width) & (stats[:, cv2.CC_STAT_AREA] < 8 * width)
    rules[0] = False
    return marks & ~rules[parts] if rules.sum() >= _FEWEST_RULES else marks
