"""What an eraser leaves of a page's lines.

Programs save erasing as shapes in the paper's colour over the ink, or as dark shapes in a mask.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np

from scribblescope.core.arrays import Bools, Ints
from scribblescope.core.errors import InputError
from scribblescope.core.wording import say
from scribblescope.ink.formats.samples import find_changes, find_runs
from scribblescope.ink.formats.svg.lines import Line
from scribblescope.ink.formats.svg.shapes import Shape
from scribblescope.ink.geometry import Polyline

MAX_MASKS = 500
MAX_ERASED_LENGTH = 5000  # all the lines together, in sides of the drawing

_SIDE = 1200
_SHIFT = 4  # bits of sub-pixel precision
_FAR = 30_000


def erase(lines: list[Line], shapes: Sequence[Shape], covers: Sequence[int]) -> list[list[Line]]:
    """For each line, its parts that still show: itself alone if it was not touched.

    `covers` are the places in `shapes` of those that hide whatever was painted before them.
    """
    masks: dict[str, list[Shape]] = defaultdict(list)
    for shape in shapes:
        if shape.part_of is not None:
            masks[shape.part_of].append(shape)
    if not lines or not (masks or covers):
        return [[line] for line in lines]
    if len(masks) > MAX_MASKS:
        raise InputError(say("the SVG uses masks over {limit} times", limit=MAX_MASKS))
    grid = _Grid(lines)
    latest = np.full((_SIDE, _SIDE), -1, np.int32)
    for order in covers:
        grid.paint(latest, shapes[order], order, order)
    shown = [latest.take(own) < line.order for line, own in zip(lines, grid.cells, strict=True)]
    for name, parts in masks.items():
        # A mask of dark shapes alone would hide everything, which no program means by it.
        light = any(_is_light(shape.fill) or _is_light(shape.line) for shape in parts)
        passed = np.full((_SIDE, _SIDE), not light, np.uint8)
        for shape in parts:
            if shape.opaque or _is_light(shape.line or shape.fill):
                grid.paint(passed, shape, _is_light(shape.fill), _is_light(shape.line))
        for at, line in enumerate(lines):
            if name in shapes[line.order].masks:
                shown[at] &= passed.take(grid.cells[at]) > 0
    return [list(_cut(*own)) for own in zip(lines, grid.places, shown, strict=True)]


class _Grid:
    """Pixels over the lines. Each line is followed a pixel at a time."""

    def __init__(self, lines: list[Line]) -> None:
        points = np.concatenate([line.path for line in lines])
        self._origin = complex(points.real.min(), points.imag.min())
        self._scale = (_SIDE - 1) / max(np.ptp(points.real), np.ptp(points.imag), 1e-3)
        steps = [np.abs(np.diff(line.path)) * self._scale for line in lines]
        if sum(own.sum() for own in steps) > MAX_ERASED_LENGTH * _SIDE:
            raise InputError(
                say("the erased lines are over {limit:,} pages long", limit=MAX_ERASED_LENGTH)
            )
        self.places = [_subdivide(own) for own in steps]
        """Along each line, counted in its own points, so that whole numbers are those points."""

        pixels = (
            self._to_pixels(_at(line.path, own))
            for line, own in zip(lines, self.places, strict=True)
        )
        self.cells = [(own.round() @ [1, _SIDE]).astype(np.int32) for own in pixels]

    def paint(self, image: Ints, shape: Shape, fill: int, line: int) -> None:
        # A repeated first point makes a tap show.
        paths = [
            self._to_pixels(np.append(path[0], path)).clip(-_FAR, _FAR) for path in shape.paths
        ]
        fixed = [(path * 2**_SHIFT).round().astype(np.int32) for path in paths]
        if shape.fill:
            cv2.fillPoly(image, fixed, (int(fill),), cv2.LINE_8, _SHIFT)
        if shape.line:
            width = int(np.clip((shape.width or 1) * self._scale, 1, 4 * _SIDE))
            cv2.polylines(image, fixed, False, (int(line),), width, cv2.LINE_8, _SHIFT)

    def _to_pixels(self, path: Polyline) -> np.ndarray:
        placed = (path - self._origin) * self._scale
        return np.column_stack([placed.real, placed.imag])


def _subdivide(steps: np.ndarray) -> np.ndarray:
    counts = np.append(0, np.cumsum(np.maximum(np.ceil(steps), 1)))
    places: np.ndarray = np.interp(np.arange(counts[-1] + 1), counts, np.arange(len(counts)))
    return places


def _at(path: Polyline, places: np.ndarray) -> Polyline:
    points: Polyline = np.interp(places, np.arange(len(path)), path)
    return points


def _is_light(colour: str | None) -> bool:
    return colour is not None and sum(bytes.fromhex(colour[1:])) > 3 * 64


def _cut(line: Line, places: np.ndarray, shown: Bools) -> Iterator[Line]:
    if shown.all():
        yield line
        return
    for run in find_runs(find_changes(shown), shown):
        own = places[run]
        if len(own) > 2:  # less is a speck at the eraser's edge
            kept = np.union1d(own[[0, -1]], own[own % 1 == 0])
            yield replace(line, path=_at(line.path, kept))
