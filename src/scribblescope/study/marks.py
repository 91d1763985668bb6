"""The QR mark on a printed sheet: making it, finding it in a photo, and wiping it out.

A mark holds a random token of the child's rather than their code. A code can be changed or reused,
and another study's sheet would then file a drawing under the wrong child.
"""

import re
from dataclasses import dataclass

import cv2
import numpy as np
import segno

from scribblescope.core.arrays import Floats
from scribblescope.pages.model import Pixels
from scribblescope.pages.pixels import to_grey

_PREFIX = "SCRB"
_MODULES = 21
_CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)
# What is wiped, in widths of the mark: itself, and the label that sheets.css puts below it.
_AREA = np.array([(-0.15, -0.15), (1.75, -0.15), (1.75, 1.7), (-0.15, 1.7)], np.float32)
_FLAT_MODULE = 8  # pixels, when a mark is straightened for a second reading


@dataclass(frozen=True)
class Mark:
    """`token` is None for a mark too blurred to read. `area` has four corners, in pixels."""

    token: str | None
    area: list[list[float]]


def make_mark(token: str) -> segno.QRCode:
    return segno.make(_PREFIX + token, version=1, error="q", micro=False)


def find_marks(pixels: Pixels) -> list[Mark]:
    """Find the studio's marks. Other QR codes, and drawings that resemble one, are passed over."""
    grey = to_grey(pixels)
    for detector in (cv2.QRCodeDetectorAruco(), cv2.QRCodeDetector()):
        try:
            found, places = detector.detectMulti(grey)
        except cv2.error:  # it asserts on some degenerate shapes
            continue
        marks = [_read(grey, corners) for corners in (places if found else ())]
        if any(marks):
            return [mark for mark in marks if mark]
    return []


def wipe_marks(pixels: Pixels, areas: list[list[list[float]]]) -> Pixels:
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


def _read(grey: Pixels, corners: Floats) -> Mark | None:
    side, border = _MODULES * _FLAT_MODULE, 4 * _FLAT_MODULE
    square = _CORNERS * side + border
    matrix = cv2.getPerspectiveTransform(corners.astype(np.float32), square)
    size = (side + 2 * border,) * 2
    flat = cv2.warpPerspective(grey, matrix, size, None, cv2.INTER_CUBIC, cv2.BORDER_REPLICATE)
    sharp = cv2.addWeighted(flat, 3, cv2.GaussianBlur(flat, (0, 0), _FLAT_MODULE * 0.7), -2, 0)
    reader = cv2.QRCodeDetector()
    readings = (reader.decode(picture, square[None])[0] for picture in (flat, sharp))
    if content := next(filter(None, readings), None):
        if not re.fullmatch(f"{_PREFIX}[0-9A-F]+", content):
            return None
    elif not _has_frame(np.asarray(sharp, np.uint8)[border:-border, border:-border]):
        return None
    # An affine fit, since a perspective one strays when taken far beyond its four corners.
    placing = np.linalg.lstsq(np.c_[_CORNERS, np.ones(4)], corners, rcond=None)[0]
    area = np.c_[_AREA, np.ones(4)] @ placing
    return Mark(content and content.removeprefix(_PREFIX), area.round(1).tolist())


def _has_frame(flat: Pixels) -> bool:
    """Whether the three corner squares that every mark has are where they belong."""
    seen = cv2.resize(flat, (_MODULES, _MODULES), interpolation=cv2.INTER_AREA)
    dark = np.array(make_mark("0").matrix, float)
    fixed = np.zeros_like(dark, bool)
    fixed[:8, :8] = fixed[:8, -8:] = fixed[-8:, :8] = True
    return bool(seen[fixed].std() > 0 and np.corrcoef(seen[fixed], dark[fixed])[0, 1] < -0.7)
