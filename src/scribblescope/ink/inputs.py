"""The forms in which the Python calls take ink."""

import os
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from scribblescope.core.errors import InputError
from scribblescope.ink.model import Drawing, Stroke

InkLike = Drawing | Stroke | Iterable[Drawing] | Iterable[Stroke | ArrayLike]


def as_drawings(ink: InkLike) -> list[Drawing]:
    """Drawings stay as they are; loose strokes and (points, 2) arrays make up one drawing."""
    if isinstance(ink, str | os.PathLike):
        raise InputError("this is a file name, not ink; read the file with read_ink first")
    single = isinstance(ink, Drawing | Stroke) or (isinstance(ink, np.ndarray) and ink.ndim == 2)
    items: list[object] = [ink] if single else list(ink)  # type: ignore[arg-type]
    drawings = [item for item in items if isinstance(item, Drawing)]
    if len(drawings) == len(items):
        return drawings
    return [Drawing([_as_stroke(item, number) for number, item in enumerate(items, 1)])]


def _as_stroke(item: object, number: int) -> Stroke:
    if isinstance(item, Stroke):
        return item
    try:
        points = np.asarray(item, dtype=np.float64)
    except (TypeError, ValueError):
        points = np.empty(0)
    if points.ndim != 2 or points.shape[1] != 2:
        raise InputError(f"stroke {number} must be a Stroke or an array with a row of x, y a point")
    try:
        return Stroke(points[:, 0], points[:, 1])
    except InputError as error:
        raise InputError(f"stroke {number}: {error.cause}") from None
