"""How small a dot is. Nothing else about a stroke's class depends on the file's units."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from scribblescope.core.arrays import Floats
from scribblescope.ink.geometry import Paths
from scribblescope.ink.model import Drawing

DOT_SIZE = {"px": 6.0, "mm": 1.5}
CANVAS_SHARE = 0.0075  # 6 px of an 800 px canvas
DRAWING_SHARE = 0.018  # ink seldom fills its canvas
_LARGEST_SCREEN = 4096
_TOP_CORNER = 30


def sizes_in_dots(drawings: Sequence[Drawing], paths: Paths) -> Floats:
    """Each stroke's size over the limit for a dot. `paths` are the drawings' strokes, in order."""
    low, high = paths.boxes()
    inked = [drawing for drawing in drawings if drawing.strokes]
    counts = np.array([len(drawing.strokes) for drawing in inked])
    starts = np.cumsum(counts) - counts
    corners = np.minimum.reduceat(low, starts).tolist(), np.maximum.reduceat(high, starts).tolist()
    limits = list(map(_find_dot_size, inked, *corners))
    sizes: Floats = (high - low).max(axis=1) / np.repeat(limits, counts)
    return sizes


def _find_dot_size(drawing: Drawing, start: list[float], end: list[float]) -> float:
    """The size under which a stroke is a dot, given the corners of the box around all the ink."""
    if drawing.canvas:
        return CANVAS_SHARE * max(drawing.canvas)
    if drawing.units:
        return DOT_SIZE[drawing.units]
    spread = max(end[0] - start[0], end[1] - start[1])
    reach = max(map(abs, start + end))
    if reach > _LARGEST_SCREEN:
        # Tablet counts, on a surface at least this large. A stroke of many counts is no dot,
        # though, wherever the origin lies.
        alone = min(CANVAS_SHARE * 1.5 * reach, 250.0)
    elif reach <= _TOP_CORNER and any(value % 1 for value in start + end):
        alone = CANVAS_SHARE * max(1.0, 1.5 * reach)  # 0 to 1, centimetres or inches
    else:
        alone = DOT_SIZE["px"]
    # A few taps on one spot are no measure of the page.
    if len(drawing.strokes) > 1 and spread > 2 * alone:
        return DRAWING_SHARE * spread
    return alone


def split_strokes(drawing: Drawing) -> list[Drawing]:
    """A drawing for each stroke, on a canvas that keeps the whole drawing's limit for a dot."""
    canvas = drawing.canvas
    if len(drawing.strokes) > 1 and not canvas and not drawing.units:
        low, high = Paths.of_strokes(drawing.strokes).boxes()
        side = _find_dot_size(drawing, low.min(0).tolist(), high.max(0).tolist()) / CANVAS_SHARE
        canvas = (side, side)
    return [replace(drawing, strokes=[stroke], canvas=canvas) for stroke in drawing.strokes]
