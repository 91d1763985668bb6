"""Where on a page a QR mark could be.

OpenCV's detector takes longer over a whole photo than scoring it does, and most photos have no
mark. So it is shown only the places where two of a mark's three corner squares seem to be.
"""

import math
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import cv2
import numpy as np

from scribblescope.pages.model import Pixels
from scribblescope.pages.pixels import square, to_grey

Window = tuple[slice, slice]  # rows, columns

_STEP = 3  # large marks are sought in every third pixel, small ones where those are busy
_MOST_CORNERS = 200  # more is a pattern, and comparing them all would gain nothing
_P = [11, 3, 0.06, 0.75]


class _Corner(NamedTuple):
    """The light ring in a corner square, five modules wide."""

    x: float
    y: float
    side: float


def find_mark_places(pixels: Pixels) -> list[Window]:
    """Give windows that do not overlap, and that hold every mark on a grey or RGB page whole."""
    shape = height, width = pixels.shape[:2]
    if min(shape) < 21:
        return []
    size = width // _STEP, height // _STEP
    small = to_grey(cv2.resize(pixels, size, interpolation=cv2.INTER_NEAREST))
    corners = [_Corner(*(_STEP * n for n in corner)) for corner in _find_corners(small)]
    for rows, columns in _find_busy_windows(small):
        for x, y, side in _find_corners(to_grey(pixels[rows, columns])):
            corners.append(_Corner(x + columns.start, y + rows.start, side))
    if len(corners) > _MOST_CORNERS:
        return [(slice(0, height), slice(0, width))]
    return _join(
        (x - 6 * side, y - 6 * side, x + 6 * side, y + 6 * side)
        for x, y, side in corners
        if any(
            0.6 < other.side / side < 1.7 and 1.8 < math.dist((x, y), other[:2]) / side < 6
            for other in corners
        )
    )


def _find_busy_windows(small: Pixels) -> list[Window]:
    """Patches that change between dark and light all over. A line or an edge is too narrow."""
    level = cv2.blur(small, (9, 9))
    change, level = (
        cv2.resize(plane, None, fx=0.5, fy=0.5) for plane in (cv2.absdiff(small, level), level)
    )
    least = cv2.convertScaleAbs(level, alpha=_P[2], beta=2)
    busy = cv2.erode(cv2.compare(cv2.blur(change, (3, 3)), least, cv2.CMP_GT), square(5))
    busy = cv2.dilate(busy, square(13))
    outlines = cv2.findContours(busy, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    boxes = (2 * _STEP * np.array(cv2.boundingRect(outline)) for outline in outlines)
    return _join((x, y, x + w, y + h) for x, y, w, h in boxes)


def _find_corners(grey: Pixels) -> Iterator[_Corner]:
    """Squarish shapes that lie inside another, and have a smaller one in their middle."""
    dark = cv2.adaptiveThreshold(
        grey, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, _P[0], _P[1]
    )
    outlines, tree = cv2.findContours(dark, cv2.RETR_TREE, cv2.CHAIN_APPROX_SIMPLE)
    if not outlines:
        return
    parents = tree[0, :, 3]
    for inner in np.flatnonzero((parents >= 0) & (parents[parents] >= 0)):
        core: Any = outlines[inner]
        if len(core) < 4:
            continue
        ring = outlines[parents[inner]]
        left, top, width, height = cv2.boundingRect(ring)
        x, y, core_width, core_height = cv2.boundingRect(core)
        centre = left + width / 2, top + height / 2
        if (
            min(core_width / width, core_height / height) > 0.3
            and 0.5 < width / height < 2
            and math.dist(centre, (x + core_width / 2, y + core_height / 2)) < 0.15 * width
        ):
            area = cv2.contourArea(ring)
            if area > _P[3] * math.prod(cv2.minAreaRect(ring)[1]):
                yield _Corner(*centre, math.sqrt(area))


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
