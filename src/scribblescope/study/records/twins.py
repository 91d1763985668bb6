"""Noticing that a sheet was photographed twice, which no comparison of files can do.

Tiny outlines pick out the likely pages. Stick figures all look alike at that size, so each of those
is then laid over the new one, and is the same sheet only if its lines fall on the new one's.
"""

import cv2
import numpy as np

from scribblescope.core.arrays import Floats
from scribblescope.pages.model import Pixels
from scribblescope.pages.pixels import shrink, square, to_grey
from scribblescope.pages.reading import read_page_bytes
from scribblescope.study.store.database import Study

_SIDE = 40
_FINE = 192
_RECENT = 1000  # pages; a repeat comes from the same pile
_ALIKE = 0.3
_TRIED = 5
_SAME = 0.9  # different children's drawings stay under 0.4, and stick figures mostly under 0.8


def outline_of(figure: Pixels) -> bytes | None:
    """Reduce an upright figure, grey or RGB, to what is the same from one photo to the next."""
    ink = _ink_of(figure)
    if min(ink.shape) < _SIDE:
        return None
    return cv2.resize(ink, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA).tobytes()


def likeness(outline: bytes, others: list[bytes]) -> list[float]:
    """Correlate the lines, allowing for small shifts but not counting mere bulk."""
    planes = np.frombuffer(b"".join([outline, *others]), np.uint8).reshape(-1, _SIDE, _SIDE)
    lines = np.array([_lines_of(plane, 1.0).ravel() for plane in planes.astype(np.float32)])
    return list((lines[1:] @ lines[0]).tolist())


def overlap(figure: Pixels, other: Pixels) -> float:
    """Correlate two figures' fine lines, up to 1, once one is seen from the other's angle."""
    size, margin = (_FINE, _FINE), _FINE // 12
    fixed, moving = (
        np.pad(cv2.resize(_ink_of(one), size, interpolation=cv2.INTER_AREA), margin).astype("f4")
        for one in (figure, other)
    )
    warp: cv2.typing.MatLike = np.eye(3, dtype=np.float32)
    stop = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 15, 1e-3)
    try:
        for blur in (6, 2):
            soft = (cv2.GaussianBlur(plane, (0, 0), blur) for plane in (fixed, moving))
            warp = cv2.findTransformECC(next(soft), next(soft), warp, cv2.MOTION_HOMOGRAPHY, stop)[
                1
            ]
    except cv2.error:  # they do not line up at all
        return 0
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    laid = np.asarray(cv2.warpPerspective(moving, warp, fixed.shape, flags=flags), np.float32)
    return float((_lines_of(fixed, 1.2) * _lines_of(laid, 1.2)).sum())


def find_twin(study: Study, drawing_id: int, figure: Pixels, outline: bytes) -> int | None:
    """Give the earlier picture that is of the same sheet as this one, if there is one."""
    earlier = study.rows(
        "SELECT s.id, s.drawing_id, e.outline FROM scores s JOIN evidence e ON e.score_id = s.id"
        " WHERE s.drawing_id < ? AND e.outline NOT NULL ORDER BY s.drawing_id DESC LIMIT ?",
        *(drawing_id, _RECENT),
    )
    alike = np.array(likeness(outline, [row["outline"] for row in earlier]))
    for row in (earlier[at] for at in np.argsort(-alike)[:_TRIED] if alike[at] > _ALIKE):
        stored = study.value("SELECT figure FROM evidence WHERE score_id = ?", row["id"])
        if stored and overlap(figure, next(read_page_bytes(stored, "figure")).pixels) > _SAME:
            return int(row["drawing_id"])
    return None


def _ink_of(figure: Pixels) -> Pixels:
    """Give the lines as white on black, whatever the light, cut to their box."""
    grey = shrink(to_grey(figure), 512)
    paper = cv2.morphologyEx(cv2.blur(grey, (3, 3)), cv2.MORPH_CLOSE, square(21))
    even = cv2.divide(grey, paper, scale=255)
    _, ink = cv2.threshold(even, 0, 255, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)
    left, top, width, height = cv2.boundingRect(ink)
    return np.asarray(ink[top : top + height, left : left + width], np.uint8)


def _lines_of(plane: Floats, width: float) -> Floats:
    lines = cv2.GaussianBlur(plane, (0, 0), width) - cv2.GaussianBlur(plane, (0, 0), 3 * width)
    return np.asarray(lines / (np.linalg.norm(lines) + 1e-6))
