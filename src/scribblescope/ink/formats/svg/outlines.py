"""The pen's path within a filled outline, which is how many programs save a line of varying width.

Such an outline runs along one side of the line, round its end, and back along the other side.
"""

import numpy as np

from scribblescope.ink.geometry import Polyline, arc_length, extent, respace

_MOST_POINTS = 3000
_SLENDER = 2.0  # a shorter mark, in widths, is a dot
_WIDEST = 2.5  # times its mean width, at any one place
_TRIED_ENDS = 6


def find_centre_line(outline: Polyline, widest: float) -> tuple[Polyline, float] | None:
    """The path and the width of the line that an outline surrounds; None if it is no line's.

    No pen is wider than `widest`.
    """
    ring = np.append(outline, outline[0]) - outline[0]
    half = arc_length(ring)[-1] / 2
    width = abs((ring[:-1].conj() * ring[1:]).imag.sum()) / 2 / (half or 1)
    if not 0 < width <= widest:
        return None
    if extent(ring) <= _SLENDER * 2 * width and half < 8 * width:  # a disc's `width` is its radius
        centre = complex(ring.real.max() + ring.real.min(), ring.imag.max() + ring.imag.min()) / 2
        return np.array([centre + outline[0]]), extent(ring)
    count = int(np.clip(4 * half / width, 16, _MOST_POINTS))
    points = respace(ring[None], count + 1)[0, :-1]
    reach = _WIDEST * width + 4 * half / count
    for start in _find_ends(points, width / (2 * half / count)):
        if (centre_line := _zip_sides(np.roll(points, -start).tolist(), reach)) is not None:
            return centre_line + outline[0], width
    return None


def _find_ends(points: Polyline, steps_a_width: float) -> list[int]:
    """The places where the outline doubles back most closely, in the outline's own order."""
    near = max(1, min(round(2 * steps_a_width), len(points) // 4))
    reaches = {min(near * times, len(points) // 4) for times in (1, 2, 4, 8)}
    apart = sum(np.abs(np.roll(points, own) - np.roll(points, -own)) / own for own in reaches)
    left, ends = np.array(apart, dtype=np.float64), []
    for _ in range(_TRIED_ENDS):
        ends.append(end := int(left.argmin()))
        left[np.arange(end - 2 * near, end + 2 * near + 1) % len(points)] = np.inf
    # A program starts the outline where the pen landed, which tells the direction.
    first = sorted(ends[:2], key=lambda end: min(end, len(points) - end))
    return first + ends[2:]


def _zip_sides(points: list[complex], reach: float) -> Polyline | None:
    """Walk down both sides from the first point, always keeping them as close as can be."""
    points = [*points, points[0]]
    left, right, middles = 0, len(points) - 1, [points[0]]
    while right - left > 1:
        moves = ((left + 1, right - 1), (left + 1, right), (left, right - 1))
        left, right = min(moves, key=lambda move: abs(points[move[0]] - points[move[1]]))
        if abs(points[left] - points[right]) > reach:
            return None
        middles.append((points[left] + points[right]) / 2)
    return np.array(middles)
