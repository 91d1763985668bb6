"""The QR mark on a printed sheet: making it, finding it in a photo, and wiping it out.

A mark holds a random token of the child's rather than their code. A code can be changed or reused,
and another study's sheet would then file a drawing under the wrong child.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import cv2
import numpy as np

from scribblescope.core.arrays import Bools, Floats
from scribblescope.pages.mark_places import MODULES, find_mark_places
from scribblescope.pages.model import Pixels
from scribblescope.pages.pixels import to_grey

if TYPE_CHECKING:
    import segno

Area = list[list[float]]

_PREFIX = "SCRB"
_CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)
# What is wiped, in widths of the mark: itself, and the label that sheets.css puts below it.
AREA = np.array([(-0.15, -0.15), (1.75, -0.15), (1.75, 1.7), (-0.15, 1.7)], np.float32)
_MARGIN = 2  # modules of white around a straightened mark
_CELL = 6  # pixels a module, there
# What all marks share: the three corner squares, their margins, and the dotted lines between them.
_FIXED = np.zeros((MODULES + 2 * _MARGIN,) * 2, bool)
_FIXED[:10, :10] = _FIXED[:10, -10:] = _FIXED[-10:, :10] = _FIXED[8] = _FIXED[:, 8] = True


@dataclass(frozen=True)
class Mark:
    """`token` is None for a mark too blurred to read. `area` has four corners, in pixels."""

    token: str | None
    area: Area


def make_mark(token: str) -> "segno.QRCode":
    import segno

    # The token is random, so the slow search for the best mask would gain little.
    return segno.make(_PREFIX + token, version=1, error="q", mask=4, micro=False)


@cache
def _make_frame() -> Floats:
    """A mark with its margin, 1 for white. Every mark is the same as it at `_FIXED`."""
    return np.pad(np.array(make_mark("0").matrix) == 0, _MARGIN, constant_values=True).astype(float)


def find_marks(pixels: Pixels) -> list[Mark]:
    """Find the studio's marks. A drawing that resembles one is passed over."""
    return [
        mark
        for rows, columns in find_mark_places(pixels)
        for mark in _search(to_grey(pixels[rows, columns]), (columns.start, rows.start))
    ]


def wipe_marks(pixels: Pixels, areas: list[Area]) -> Pixels:
    """Fill each area with the colour of the paper around it."""
    pixels = pixels.copy() if areas else pixels
    for area in areas:
        corners = np.array(area).round().astype(np.int32)
        reach = int(np.ptp(corners, axis=0).max()) // 8 | 1
        left, top = np.maximum(corners.min(axis=0) - reach, 0)
        right, bottom = corners.max(axis=0) + reach
        patch = pixels[top:bottom, left:right]
        inside = np.zeros(patch.shape[:2], np.uint8)
        cv2.fillConvexPoly(inside, corners - (left, top), 1)
        # The median drops pencil lines that touch the area, which would be smeared across it.
        paper = cv2.medianBlur(np.ascontiguousarray(patch), min(max(reach // 2 | 1, 3), 31))
        margin = cv2.dilate(inside, np.ones((3, 3), np.uint8))
        patch[inside > 0] = cv2.inpaint(paper, margin, 5, cv2.INPAINT_NS)[inside > 0]
    return pixels


def is_drawn_into(pixels: Pixels, area: Area) -> bool:
    """Whether a line runs up to an area, so that wiping it may have taken some of the drawing."""
    corners = np.array(area)
    corners += 0.06 * (corners - corners.mean(axis=0))
    ring = np.zeros(pixels.shape[:2], np.uint8)
    cv2.polylines(ring, [corners.round().astype(np.int32)], True, (1,), 2)
    grey = cv2.blur(to_grey(pixels), (3, 3))
    paper = cv2.medianBlur(grey, 21)
    return bool((grey[ring > 0] < 0.8 * paper[ring > 0]).sum() > 2)


def _search(grey: Pixels, origin: tuple[int, int]) -> list[Mark]:
    for strength in (0, 3):  # a soft photo's mark is found only after sharpening
        sharp = grey
        if strength:
            soft = cv2.GaussianBlur(grey, (0, 0), 2)
            sharp = np.asarray(cv2.addWeighted(grey, 1 + strength, soft, -strength, 0))
        try:
            found, places = cv2.QRCodeDetectorAruco().detectMulti(sharp)
        except cv2.error:  # it asserts on some degenerate shapes
            continue
        marks = [_read(grey, corners, origin) for corners in (places if found else ())]
        if any(marks):
            return [mark for mark in marks if mark]
    return []


def _read(grey: Pixels, corners: Floats, origin: tuple[int, int]) -> Mark | None:
    try:
        seen, corners = _straighten(grey, corners)
    except cv2.error:  # nothing there lines up with a mark
        return None
    if not np.corrcoef(seen[_FIXED], _make_frame()[_FIXED])[0, 1] > 0.6:
        return None
    content = next(filter(None, map(_decode, _sharpen(seen))), None)
    if content and not re.fullmatch(f"{_PREFIX}[0-9A-F]+", content):
        return None
    placing = np.linalg.lstsq(np.c_[_CORNERS, np.ones(4)], corners, rcond=None)[0]
    area = np.c_[AREA, np.ones(4)] @ placing + origin
    return Mark(content and content.removeprefix(_PREFIX), area.round(1).tolist())


def _straighten(grey: Pixels, corners: Floats) -> tuple[Floats, Floats]:
    """Give the brightness of each module and of the margin, and the mark's exact corners.

    The detector's corners are out by up to a module in a soft photo, so the squares that every
    mark has are fitted to the picture.
    """
    size = (len(_FIXED) * _CELL,) * 2
    square = (_CORNERS * MODULES + _MARGIN) * _CELL - 0.5
    rough = cv2.getAffineTransform(square[[0, 1, 3]], corners[[0, 1, 3]].astype(np.float32))
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    flat = cv2.warpAffine(grey, rough, size, None, flags, cv2.BORDER_REPLICATE)
    frame, fixed = (np.kron(grid, np.ones((_CELL, _CELL))) for grid in (_make_frame(), _FIXED))
    stop = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 40, 1e-4)
    pair = flat.astype(np.float32), frame.astype(np.float32)
    start = np.eye(2, 3, dtype=np.float32)
    fit = cv2.findTransformECC(*pair, start, cv2.MOTION_AFFINE, stop, fixed.astype(np.uint8), 9)[1]
    exact = rough @ np.vstack([cv2.invertAffineTransform(fit), (0, 0, 1)])
    flat = cv2.warpAffine(grey, exact, size, None, flags, cv2.BORDER_REPLICATE)
    cells = flat.reshape(len(_FIXED), _CELL, len(_FIXED), _CELL)[:, 1:-1, :, 1:-1]
    return cells.mean(axis=(1, 3)), np.c_[square, np.ones(4)] @ exact.T


def _sharpen(seen: Floats) -> Iterator[Bools]:
    """Guess which modules are white, undoing more blur each time."""
    around = cv2.GaussianBlur(seen, (3, 3), 0.8)
    inner = slice(_MARGIN, -_MARGIN)
    for strength in (0, 1, 2.5, 5, 10):
        modules = (seen + strength * (seen - around))[inner, inner]
        white = modules > modules.mean()
        yield np.where(_FIXED[inner, inner], _make_frame()[inner, inner] > 0, white)


def _decode(white: Bools) -> str:
    picture = np.kron(np.pad(white, 4, constant_values=True), np.full((4, 4), 255)).astype(np.uint8)
    corners = (_CORNERS * MODULES + 4) * 4 - 0.5
    try:
        return str(cv2.QRCodeDetector().decode(picture, corners[None])[0])
    except UnicodeDecodeError:  # some other code's bytes
        return "?"
