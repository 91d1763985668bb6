"""Where on a page a QR mark could be.

OpenCV's detector takes longer over a whole photo than scoring it does, and most photos have no
mark. So it is shown only the places where two of a mark's three corner squares seem to be.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

import cv2
import numpy as np

from scribblescope.pages.model import Pixels
from scribblescope.pages.pixels import square, to_grey

Window = tuple[slice, slice]  # rows, columns

MODULES = 21  # squares along a mark's side

_STEP = 3  # every third pixel shows a large mark, and where to look closely for a small one
_MOST_CORNERS = 200  # more is a pattern, and comparing them all would gain nothing


class _Corner(NamedTuple):
    """The middle of a corner square, and its width of seven modules, or ten if it is askew."""

    x: float
    y: float
    side: float


def find_mark_places(pixels: Pixels) -> list[Window]:
    """Give windows that do not overlap, and that hold every mark on a grey or RGB page whole."""
    shape = height, width = pixels.shape[:2]
    if min(shape) < MODULES:
        return []
    size = width // _STEP, height // _STEP
    small = to_grey(cv2.resize(pixels, size, interpolation=cv2.INTER_NEAREST))
    corners, coarse, step = [], small, _STEP
    while min(coarse.shape) >= MODULES:
        corners += [_Corner(*(step * n for n in corner)) for corner in _find_corners(coarse)]
        coarse, step = np.asarray(cv2.resize(coarse, None, fx=0.5, fy=0.5)), 2 * step
    for rows, columns in _find_busy_windows(small):
        for x, y, side in _find_corners(to_grey(pixels[rows, columns])):
            corners.append(_Corner(x + columns.start, y + rows.start, side))
    if len(corners) > _MOST_CORNERS:
        return [(slice(0, height), slice(0, width))]
    return _join(
        (x - 4.5 * side, y - 4.5 * side, x + 4.5 * side, y + 4.5 * side)
        for x, y, side in corners
        if any(
            0.6 < other.side / side < 1.7 and 1.2 < math.dist((x, y), other[:2]) / side < 3.6
            for other in corners
        )
    )


def _find_busy_windows(small: Pixels) -> list[Window]:
    """Patches that change between dark and light all over. A line or an edge is too narrow."""
    level = cv2.blur(small, (9, 9))
    change, level = (
        cv2.resize(plane, None, fx=0.5, fy=0.5) for plane in (cv2.absdiff(small, level), level)
    )
    least = cv2.convertScaleAbs(level, alpha=0.06, beta=2)
    busy = cv2.erode(cv2.compare(cv2.blur(change, (3, 3)), least, cv2.CMP_GT), square(5))
    busy = cv2.dilate(busy, square(13))
    outlines = cv2.findContours(busy, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    boxes = (2 * _STEP * np.array(cv2.boundingRect(outline)) for outline in outlines)
    return _join((x, y, x + w, y + h) for x, y, w, h in boxes)


def _find_corners(grey: Pixels) -> list[_Corner]:
    """Dark shapes, about as wide as high, with a separate dark shape in their very middle."""
    dark = cv2.adaptiveThreshold(
        grey, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 11, 3
    )
    _, labels, stats, _ = cv2.connectedComponentsWithStatsWithAlgorithm(
        dark,
        8,
        cv2.CV_32S,
        cv2.CCL_BBDT,  # the quickest at measuring
    )
    corners = []
    large = np.minimum(stats[:, 2], stats[:, 3]) > 7
    for left, top, width, height, _ in stats[large].tolist():
        x, y, side = left + width // 2, top + height // 2, (width + height) / 2
        left, top, across, down, _ = stats[labels[y, x]].tolist()
        if (
            min(width, height) > 0.65 * side
            and 0.2 < across / width < 0.7
            and 0.2 < down / height < 0.7
            and max(abs(left + across // 2 - x), abs(top + down // 2 - y)) < 1 + 0.08 * side
        ):
            corners.append(_Corner(x, y, side))
    return corners


def _join(boxes: Iterable[tuple[float, float, float, float]]) -> list[Window]:
    """Merge the boxes (left, top, right, bottom) that overlap."""
    apart: list[list[int]] = []
    for given in boxes:
        box = [max(0, round(edge)) for edge in given]
        while met := next((other for other in apart if _overlap(box, other)), None):
            apart.remove(met)
            box = [*map(min, box[:2], met[:2]), *map(max, box[2:], met[2:])]
        apart.append(box)
    return [(slice(top, bottom), slice(left, right)) for left, top, right, bottom in apart]


def _overlap(one: list[int], other: list[int]) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]
