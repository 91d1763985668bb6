"""Which of a page's lines a pen drew: not its ruling, and whole where a program cut them up."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from scribblescope.ink.geometry import Polyline, extent

_MIN_PIECES = 5
_PIECE_SEGMENTS = 20
_RULED_SHARE = 0.6  # of the page's side; worksheets leave margins
_EDGE_TO_EDGE = 0.97
_MIN_RULED = 3
_MIN_GRID = 5


@dataclass(frozen=True, slots=True, eq=False)
class Line:
    path: Polyline
    colour: str | None
    width: float | None
    order: int
    """Its shape's place among those painted."""

    segments: int = 0
    """How many lines and curves make it up, or 0 if it can be no piece of a longer one."""


def drop_ruling(lines: list[Line], page: tuple[float, float] | None) -> list[Line]:
    """Leave out lined, squared and dotted paper, with its margins and frame.

    Only a program draws long lines that are exactly level or upright and evenly spaced. They are
    ruling if they run from edge to edge, or if the rest of the page is drawn with another pen.
    """
    if not lines:
        return lines
    points = np.concatenate([line.path for line in lines])
    sides = np.array(page or (np.ptp(points.real), np.ptp(points.imag)))
    pens: dict[tuple[str | None, float], list[Line]] = defaultdict(list)
    for line in lines:
        pens[line.colour, float(f"{line.width or 0:.2g}")].append(line)
    ruling: set[Line] = set()
    for own in pens.values():
        level, upright = (_straight(own, axis, sides) for axis in (0, 1))
        frames = [line for line in own if page and _is_frame(line, sides)]
        alone = len(pens) > 1 and len(level) + len(upright) + len(frames) == len(own)
        for straight in (level, upright):
            whole = {
                line: place for line, (place, share) in straight.items() if share > _EDGE_TO_EDGE
            }
            if alone and _is_even([place for place, _ in straight.values()], _MIN_RULED):
                ruling |= {*own}
            elif page and (alone or _is_even([*whole.values()], _MIN_GRID)):
                ruling |= {*whole}
        ruling |= {*frames, *_dot_grid(own, sides)}
    return [line for line in lines if line not in ruling]


def join_pieces(lines: list[Line]) -> Iterator[Line]:
    """To vary a line's width, some pen programs write each little piece of it as a shape."""
    runs: list[list[Line]] = []
    for line in lines:
        last = runs[-1][-1] if runs else None
        if last and _is_piece(last) and _is_piece(line) and _meet(last, line):
            runs[-1].append(line)
        else:
            runs.append([line])
    # A program that cuts one line up cuts them all, even the short ones.
    cut_up = any(map(_is_cut_up, runs))
    for run in runs:
        yield from [replace(run[0], path=_chain(run))] if cut_up else run


def _straight(lines: list[Line], axis: int, sides: np.ndarray) -> dict[Line, tuple[float, float]]:
    """The long lines along an axis, each with its place across it and its share of the page."""
    found = {}
    for line in lines:
        along, across = (line.path.real, line.path.imag)[:: -1 if axis else 1]
        slack = 1e-4 * sides[axis] if line.segments else line.width or 0  # an outline's is rough
        if np.ptp(across) <= slack < _RULED_SHARE * sides[axis] < np.ptp(along):
            found[line] = (float(np.median(across)), float(np.ptp(along) / sides[axis]))
    return found


def _is_frame(line: Line, sides: np.ndarray) -> bool:
    moves = np.diff(line.path)
    square = len(moves) in (4, 5) and not (moves.real * moves.imag).round(3).any()
    return square and bool((np.ptp([line.path.real, line.path.imag], axis=1) > 0.9 * sides).all())


def _is_even(places: list[float], least: int) -> bool:
    """Whether places are evenly spaced, or in even groups as on handwriting paper."""
    gaps = np.diff(np.unique(np.round(places, 2)))
    if len(gaps) + 1 < least:
        return False
    usual = np.sort(gaps)[len(gaps) // 2]
    return bool(np.mean(np.abs(gaps / usual - 1) < 0.05) > 0.5)


def _dot_grid(lines: list[Line], sides: np.ndarray) -> list[Line]:
    dots = [
        line for line in lines if len(line.path) < 200 and extent(line.path) <= sides.max() / 200
    ]
    places = np.array([line.path[0] for line in dots], dtype=complex).round(2)
    across, down = np.unique(places.real).tolist(), np.unique(places.imag).tolist()
    full = len(dots) >= 0.9 * len(across) * len(down)
    return dots if full and _is_even(across, 2 * _MIN_GRID) and _is_even(down, _MIN_GRID) else []


def _is_piece(line: Line) -> bool:
    return 0 < line.segments <= _PIECE_SEGMENTS


def _meet(first: Line, second: Line) -> bool:
    return abs(first.path[-1] - second.path[0]) < 1e-6 and _is_alike(first.colour, second.colour)


def _is_alike(first: str | None, second: str | None) -> bool:
    """A ballpoint's shade of grey varies with the pressure, as its width does."""
    return first == second or all(c and c[1:3] == c[3:5] == c[5:] for c in (first, second))


def _is_cut_up(run: list[Line]) -> bool:
    """Whether lines that meet are one line's pieces, and not the sides of a box or a house."""
    if len(run) < _MIN_PIECES:
        return len({line.width for line in run}) > 1 and max(line.segments for line in run) > 1
    return bool(np.median([extent(line.path) for line in run]) < 0.4 * extent(_chain(run)))


def _chain(run: list[Line]) -> Polyline:
    return np.concatenate([run[0].path, *(line.path[1:] for line in run[1:])])
