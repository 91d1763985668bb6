"""How small a dot is. Nothing else about a stroke's class depends on the file's units."""

from scribblescope.core.arrays import Floats
from scribblescope.ink.model import Drawing

DOT_SIZE = {"px": 6.0, "mm": 1.5}
CANVAS_SHARE = 0.0075  # 6 px of an 800 px canvas
DRAWING_SHARE = 0.018  # ink seldom fills its canvas
_LARGEST_SCREEN = 4096
_TOP_CORNER = 30


def find_dot_size(drawing: Drawing, low: Floats, high: Floats) -> float:
    """The size under which a stroke is a dot, given each stroke's box corners, (strokes, 2)."""
    if drawing.canvas:
        return CANVAS_SHARE * max(drawing.canvas)
    if drawing.units:
        return DOT_SIZE[drawing.units]
    start, end = low.min(axis=0).tolist(), high.max(axis=0).tolist()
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
    if len(low) > 1 and spread > 2 * alone:
        return DRAWING_SHARE * spread
    return alone
