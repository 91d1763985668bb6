"""Geometry of pen paths, vectorised over a batch.

A path is a complex array, x + iy, so that rotating is multiplying and length is `abs`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from scribblescope.core.arrays import Floats, Ints
from scribblescope.ink.model import Stroke

Polyline = NDArray[np.complexfloating]


def to_path(stroke: Stroke) -> Polyline:
    return stroke.x + 1j * stroke.y


def arc_length(path: Polyline) -> Floats:
    """The distance travelled up to each point, along the last axis."""
    steps: Floats = np.abs(np.diff(path, prepend=path[..., :1]))
    return np.cumsum(steps, axis=-1)


def extent(path: Polyline) -> float:
    """The longer side of the bounding box."""
    return float(max(np.ptp(path.real), np.ptp(path.imag)))


@dataclass(frozen=True)
class Paths:
    """Paths of any lengths, laid end to end in one array."""

    points: Polyline
    counts: Ints

    @classmethod
    def of(cls, paths: Sequence[Polyline]) -> "Paths":
        return cls(np.concatenate(paths), np.array([len(path) for path in paths]))

    @classmethod
    def of_strokes(cls, strokes: Sequence[Stroke]) -> "Paths":
        x = np.concatenate([stroke.x for stroke in strokes])
        y = np.concatenate([stroke.y for stroke in strokes])
        return cls(x + 1j * y, np.array([len(stroke.x) for stroke in strokes]))

    @cached_property
    def starts(self) -> Ints:
        return np.cumsum(self.counts) - self.counts

    def take(self, chosen: Ints) -> "Paths":
        counts = self.counts[chosen]
        shifts = self.starts[chosen] - (np.cumsum(counts) - counts)
        return Paths(self.points[np.arange(counts.sum()) + np.repeat(shifts, counts)], counts)

    def lengths(self) -> Floats:
        steps = np.abs(np.diff(self.points, append=0))
        steps[np.cumsum(self.counts) - 1] = 0
        lengths: Floats = np.add.reduceat(steps, self.starts)
        return lengths

    def boxes(self) -> tuple[Floats, Floats]:
        """The low and high corners of each path's bounding box, each (paths, 2)."""
        xy = np.stack([self.points.real, self.points.imag])
        starts = self.starts
        return np.minimum.reduceat(xy, starts, 1).T, np.maximum.reduceat(xy, starts, 1).T

    def resample(self, count: int) -> Polyline:
        """Space `count` points evenly along each path: (paths, count), of length 1, from 0.

        Each inner point is the path's mean position over its own stretch. That is exact for a
        polyline, so it ignores the sampling rate, and it averages a dense sensor's jitter away.
        """
        starts, ends = self.starts, np.cumsum(self.counts) - 1
        points = self.points - np.repeat(self.points[starts], self.counts)
        moves = np.diff(points, append=0)
        moves[ends] = 0
        steps = np.abs(moves)
        lengths = np.add.reduceat(steps, starts)
        scale = np.repeat(1 / np.where(lengths > 0, lengths, 1), self.counts)
        points, moves, steps = points * scale, moves * scale, steps * scale
        # One rising axis serves the whole batch: a gap follows each path, so none meets the next.
        along = steps.copy()
        along[ends] = 2 - (lengths > 0)
        along = np.cumsum(along) - along
        areas = (points + moves / 2) * steps
        integral = np.cumsum(areas) - areas
        edges = along[starts, None] + (np.arange(count - 1) + 0.5) / (count - 1)
        at = np.interp(edges, along, np.arange(len(along))).astype(np.intp)
        past = (edges - along.take(at)).astype(np.complex128)
        integrals = (moves / np.where(steps > 0, 2 * steps, 1)).take(at)
        for coefficient in (points, integral):  # Horner's rule, in place
            integrals *= past
            integrals += coefficient.take(at)
        result = np.zeros((len(starts), count), dtype=np.complex128)
        np.subtract(integrals[:, 1:], integrals[:, :-1], out=result[:, 1:-1])
        result *= count - 1
        result[:, -1] = points[ends]
        result[lengths == 0] = 0
        return result


def respace(paths: Polyline, count: int) -> Polyline:
    """Interpolate `count` evenly spaced points along each row of (paths, points)."""
    along = arc_length(paths).astype(np.float64)
    offsets = 2.0 * np.arange(len(paths))[:, None]
    along = along / np.maximum(along[:, -1:], 1e-300) + offsets
    wanted = offsets + np.linspace(0, 1, count) * (along[:, -1:] - offsets)
    result: Polyline = np.interp(wanted, along.ravel(), paths.ravel())
    return result
