"""An SVG's visible shapes as plain lines, in the order in which they are painted."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import svgelements as svg

from scribblescope.core.errors import InputError
from scribblescope.core.wording import say
from scribblescope.ink.formats.svg.tree import MASK, MASKED, UNSEEN, is_zero
from scribblescope.ink.formats.svg.writing import visible_colour
from scribblescope.ink.geometry import Polyline
from scribblescope.ink.model import MAX_VALUE


@dataclass(frozen=True, slots=True, eq=False)
class Shape:
    """One element, with a path for each of its subpaths. A colour is None where there is none."""

    paths: list[Polyline]
    segments: list[int]
    """How many lines and curves make up each path."""

    tag: str
    line: str | None
    width: float | None
    fill: str | None
    opaque: bool
    masks: frozenset[str]
    """The masks that it is seen through."""

    part_of: str | None
    """The mask that it is a part of."""


def read_shapes(document: svg.SVG, view: svg.Matrix) -> Iterator[Shape]:
    for element in document.elements():
        if not isinstance(element, svg.Shape) or not _is_shown(values := element.values):
            continue
        line = visible_colour(element.stroke) if element.stroke_width != 0 else None
        width = element.implicit_stroke_width if line else None
        paint = element.stroke if line else element.fill
        if paths := list(_read_paths(element, element.transform * view)):
            yield Shape(
                paths=[path for path, _ in paths],
                segments=[segments for _, segments in paths],
                tag=values.get("tag", ""),
                line=line,
                width=width * view.a
                if isinstance(width, float) and 0 < width < MAX_VALUE
                else None,
                fill=visible_colour(element.fill),
                opaque=paint is not None
                and paint.alpha == 255
                and _is_one(values.get("opacity", "1")),
                masks=frozenset(key[len(MASKED) :] for key in values if key.startswith(MASKED)),
                part_of=values.get(MASK),
            )


def _is_shown(values: dict[str, str]) -> bool:
    hidden = values.get("visibility", "").strip() in ("hidden", "collapse")
    return not hidden and UNSEEN not in values and not is_zero(values.get("opacity", "1"))


def _is_one(opacity: str) -> bool:
    return not opacity.strip().startswith(("0", ".")) and opacity.strip()[2:] != "%"


def _read_paths(shape: svg.Shape, m: svg.Matrix) -> Iterator[tuple[Polyline, int]]:
    subpaths: list[list[tuple[float, float]]] = []
    counts: list[int] = []
    closed = False
    for segment in shape.segments(transformed=False):
        if (moves := isinstance(segment, svg.Move)) or closed:
            subpaths.append([] if moves else subpaths[-1][:1])
            counts.append(0)
        closed = isinstance(segment, svg.Close)
        counts[-1] += not moves
        if isinstance(segment, svg.Move | svg.Linear):
            subpaths[-1].append((segment.end.x, segment.end.y))
        else:
            steps = 48 if isinstance(segment, svg.Arc) else 16
            curve = np.asarray(segment.npoint(np.linspace(0, 1, steps + 1)[1:]))
            subpaths[-1] += map(tuple, curve.tolist())
    for points, count in zip(subpaths, counts, strict=True):
        if len(points) > 1 or len(subpaths) == 1:  # a move that another move follows draws nothing
            x, y = np.array(points, dtype=np.float64).T
            path = (m.a * x + m.c * y + m.e) + 1j * (m.b * x + m.d * y + m.f)
            if not np.abs(path).max() < MAX_VALUE:
                raise InputError(say("a shape has a coordinate that is too large, or not a number"))
            yield path, count
