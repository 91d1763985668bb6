"""Redraw one group of marks as a square picture with full-strength lines of a usable width."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from scribblescope.core.arrays import Bools, Floats
from scribblescope.pages.grouping import Group, find_box
from scribblescope.pages.light import Marks
from scribblescope.pages.model import Pixels
from scribblescope.pages.pixels import square

PICTURE_SIDE = 448

_MARGIN = 1.06
_MIN_LINE = 3.2  # pixels: thinner lines are widened, so that pencil and felt pen look alike
_WIDEST_LINE = 19  # anything wider is colouring-in
_ERASED = 0.32  # marks fainter than this share of the figure's own lines are dropped
_WASH = 0.3
_FIRM = 150  # a line this dark is a full line, however much darker the others are


@dataclass(frozen=True, slots=True, eq=False)
class Tracing:
    """`ink` is 0 for paper to 255; `placement` is the 2 x 3 affine map to it from the marks.

    `level` is the strength that the lines had, and `blur` their edges' width over the picture's.
    """

    ink: Pixels
    placement: Floats
    level: float
    blur: float


def trace(marks: Marks, group: Group) -> Tracing:
    """Cut a group out of the page. Its masks may be on a coarser grid than the marks."""
    cell = np.array(marks.shade.shape[::-1]) / group.mask.shape[::-1]
    box = np.array(find_box(group.mask)).reshape(2, 2) * cell
    side = int(box[1].max() * _MARGIN) + 2
    corner = np.rint(box[0] + box[1] / 2 - side / 2).astype(int)
    scale = PICTURE_SIDE / side
    placement = np.column_stack([np.eye(2) * scale, (0.5 - corner) * scale - 0.5])

    def cut(layer: Pixels) -> Pixels:
        patch = cv2.warpAffine(
            layer, np.column_stack([np.eye(2), -corner]), (side, side), flags=cv2.INTER_NEAREST
        )
        method = cv2.INTER_AREA if scale < 0.7 else cv2.INTER_CUBIC
        patch = cv2.resize(patch, (PICTURE_SIDE,) * 2, interpolation=method)
        # An enlarged picture's pixel steps are not part of the drawing.
        return np.asarray(
            cv2.GaussianBlur(patch, (0, 0), min(0.4 * scale, 4)) if scale > 1.4 else patch
        )

    def place(mask: Bools) -> Pixels:
        grown = cv2.dilate(mask.view(np.uint8), square(3))
        matrix = np.column_stack([np.diag(cell * scale), (cell / 2 - corner) * scale - 0.5])
        return np.asarray(
            cv2.warpAffine(grown, matrix, (PICTURE_SIDE,) * 2, flags=cv2.INTER_NEAREST)
        )

    strength = cut(marks.strength)
    shade = strength if marks.shade is marks.strength else cut(marks.shade)
    ink, level, blur = _normalise(shade, strength, place(group.anchor) > 0, marks.noise)
    return Tracing(_widen(ink * place(group.mask)), placement, level, blur)


def _normalise(
    shade: Pixels, strength: Pixels, anchor: Bools, noise: float
) -> tuple[Pixels, float, float]:
    """Bring lines to full strength and drop erased ones. Returns ink, level and blur."""
    peaks = cv2.dilate(strength, square(5))
    on_line = anchor & (strength > np.float32(0.8) * peaks) & (strength > 4 + noise / 2)
    if not on_line.any():
        return np.zeros_like(strength), 0, 0
    level = float(np.quantile(peaks[on_line], 0.65))
    low = max(_ERASED * min(level, _FIRM), min(noise, level / 2))
    # Each line is cut near its own half height, so that a dark one does not spread.
    start = np.maximum(np.float32(0.3) * peaks, np.float32(low))
    ink = _ramp(strength, start, 2.3 * start)
    dark = max(float(np.quantile(shade[on_line], 0.9)), 110)
    filled = _find_colouring(shade, strength, dark)
    if filled.any():
        # Colouring-in becomes a light wash, so that eyes and buttons drawn on it still show.
        smooth = cv2.blur(shade, (3, 3))
        on_top = cv2.subtract(smooth, cv2.medianBlur(smooth, _WIDEST_LINE))
        details = np.maximum(_ramp(smooth, 0.8 * dark, 0.95 * dark), _ramp(on_top, 22, 45))
        ink = np.where(filled, np.maximum(details, _WASH), ink)
    steepest = cv2.dilate(cv2.morphologyEx(strength, cv2.MORPH_GRADIENT, square(3)), square(15))
    slope = float(np.quantile(steepest[on_line], 0.65)) / 2
    return (ink * 255).astype(np.uint8), level, level / max(slope, 1) / PICTURE_SIDE


def _find_colouring(shade: Pixels, strength: Pixels, dark: float) -> Bools:
    """Areas wider than any line, and clearly lighter than the figure's `dark` lines."""
    smooth = cv2.blur(strength, (3, 3))
    marked = (smooth > 35) & (smooth > cv2.dilate(smooth, square(_WIDEST_LINE)) // 4)
    core = cv2.erode(marked.view(np.uint8), square(_WIDEST_LINE - 4))
    if not core.any():
        return core > 0
    _, labels = cv2.connectedComponents(core)
    owners = labels[core > 0]
    pale = np.bincount(owners, shade[core > 0] < 0.72 * dark)
    washed = (pale > 0.4 * np.bincount(owners)) & (pale > 150)
    near = cv2.dilate(washed[labels.astype(int)].view(np.uint8), square(_WIDEST_LINE + 4))
    return np.asarray(marked & (near > 0))


def _ramp(values: NDArray[Any], low: Floats | float, high: Floats | float) -> Floats:
    return np.asarray(np.clip((values.astype(np.float32) - low) / (high - low), 0, 1))


def _widen(ink: Pixels) -> Pixels:
    solid = (ink > 110).view(np.uint8)
    contours, _ = cv2.findContours(solid, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    length = sum(cv2.arcLength(contour, True) for contour in contours) / 2
    missing = _MIN_LINE - solid.sum() / max(length, 1)
    if missing <= 0:
        return ink
    share = min(missing / 2, 1)
    grown = cv2.dilate(ink, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
    return np.asarray(cv2.addWeighted(grown, share, ink, 1 - share, 0))
