"""Noticing that a sheet was photographed twice, which no comparison of files can do."""

import cv2
import numpy as np

from scribblescope.pages.model import Pixels
from scribblescope.pages.pixels import to_grey
from scribblescope.study.store.database import Study

_SIDE = 40
_RECENT = 1000  # pages; a repeat comes from the same pile
_ALIKE = 0.7  # different children's drawings stay under 0.5


def outline_of(figure: Pixels) -> bytes | None:
    """Reduce an upright figure, grey or RGB, to what is the same from one photo to the next."""
    _, ink = cv2.threshold(to_grey(figure), 0, 255, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)
    left, top, width, height = cv2.boundingRect(ink)
    if min(width, height) < _SIDE:
        return None
    boxed = ink[top : top + height, left : left + width]
    return cv2.resize(boxed, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA).tobytes()


def likeness(outline: bytes, others: list[bytes]) -> list[float]:
    """Correlate the lines, allowing for small shifts but not counting mere bulk."""
    planes = np.frombuffer(b"".join([outline, *others]), np.uint8).reshape(-1, _SIDE, _SIDE)
    lines = np.array(
        [
            (cv2.GaussianBlur(plane, (0, 0), 1.0) - cv2.GaussianBlur(plane, (0, 0), 3.0)).ravel()
            for plane in planes.astype(np.float32)
        ]
    )
    lines /= np.linalg.norm(lines, axis=1, keepdims=True) + 1e-6
    return list((lines[1:] @ lines[0]).tolist())


def find_twin(study: Study, drawing_id: int, outline: bytes) -> int | None:
    """Give the earlier picture that looks most like this one, if any looks much like it."""
    earlier = study.rows(
        "SELECT s.drawing_id, e.outline FROM scores s JOIN evidence e ON e.score_id = s.id"
        " WHERE s.drawing_id < ? AND e.outline NOT NULL ORDER BY s.drawing_id DESC LIMIT ?",
        *(drawing_id, _RECENT),
    )
    scores = likeness(outline, [row["outline"] for row in earlier])
    if scores and max(scores) > _ALIKE:
        return int(earlier[scores.index(max(scores))]["drawing_id"])
    return None
