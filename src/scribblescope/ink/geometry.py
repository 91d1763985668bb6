"""Geometry of pen paths, vectorised over a batch.

A path is a complex array, x + iy, so that rotating is multiplying and length is `abs`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from scribblescope.core.arrays import Floats, Ints
from scribblescope.ink.model import Stroke

Polyline = NDArray[np.complexfloating]

_NIL = 1e-300  # a length whose inverse is still a number


def to_path(stroke: Stroke) -> Polyline:
    return stroke.x + 1j * stroke.y


def arc_length(path: Polyline) -> Floats:
    """The distance travelled up to each point, along the last axis."""
    along = np.zeros(path.shape, path.real.dtype)
    np.cumsum(np.abs(path[..., 1:] - path[..., :-1]), axis=-1, out=along[..., 1:])
    return along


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
        xs = [stroke.x for stroke in strokes]
        counts = np.fromiter(map(len, xs), np.intp, len(xs))
        points = np.empty(counts.sum(), dtype=np.complex128)
        np.concatenate(xs, out=points.real)
        np.concatenate([stroke.y for stroke in strokes], out=points.imag)
        return cls(points, counts)

    @cached_property
    def starts(self) -> Ints:
        return np.cumsum(self.counts) - self.counts

    def take(self, chosen: Ints) -> "Paths":
        counts = self.counts[chosen]
        shifts = self.starts[chosen] - (np.cumsum(counts) - counts)
        return Paths(self.points[np.arange(counts.sum()) + np.repeat(shifts, counts)], counts)

    def runs(self, size: int) -> Iterator["Paths"]:
        """The paths in order, `size` at a time."""
        for at in range(0, len(self.counts), size):
            counts, start = self.counts[at : at + size], self.starts[at]
            yield Paths(self.points[start : start + counts.sum()], counts)

    @cached_property
    def moves(self) -> Polyline:
        """From each point to the next of its path, and 0 from the last."""
        moves = np.empty(len(self.points), dtype=np.complex128)
        np.subtract(self.points[1:], self.points[:-1], out=moves[:-1])
        moves[self.starts + self.counts - 1] = 0
        return moves

    @cached_property
    def steps(self) -> Floats:
        """The length of each of `moves`."""
        return np.abs(self.moves)

    @cached_property
    def lengths(self) -> Floats:
        return np.add.reduceat(self.steps, self.starts)

    def turning(self) -> Floats:
        """How far each path turns at its points, either way, in radians."""
        moved = self.steps > 0
        moves = self.moves[moved]
        owners = np.repeat(np.arange(len(self.counts)), self.counts)[moved]
        turns = np.abs(np.angle(moves[1:] * moves[:-1].conj())) * (owners[1:] == owners[:-1])
        return np.bincount(owners[1:], turns, len(self.counts)).astype(np.float64)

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
        starts, counts, lengths = self.starts, self.counts, self.lengths
        scales = 1 / np.where(lengths > _NIL, lengths, np.inf)
        steps = self.steps * np.repeat(scales * (count - 1), counts)
        along = np.cumsum(steps) - steps
        along -= np.repeat(along[starts], counts)
        headings = self.moves * (
            1 / ((count - 1) * np.where(self.steps > _NIL, self.steps, np.inf))
        )
        bends = headings.copy()
        bends[1:] -= headings[:-1]
        # A path is the double sum of its changes of heading. Taking the mean over a stretch shares
        # each change among three places, by a quadratic B-spline.
        nearest = np.rint(along)
        early, late = (0.5 - along + nearest) ** 2 / 2, (0.5 + along - nearest) ** 2 / 2
        width = count + 3  # a place before each path, and two for the changes past its end
        places = nearest.astype(np.intp) + np.repeat(np.arange(len(starts)) * width, counts)
        changes = np.zeros(len(starts) * width, dtype=np.complex128)
        for shift, share in enumerate((early, 1 - early - late, late), 1):
            np.add.at(changes[shift:], places, bends * share)
        # Each path's changes cancel, so the sums can run on: by rows, NumPy would hold the GIL.
        sums = np.cumsum(np.cumsum(changes), out=changes).reshape(-1, width)
        result: Polyline = sums[:, 1:-2] - sums[:, :1]
        result[:, 0] = result[scales == 0] = 0
        result[:, -1] = (self.points[starts + counts - 1] - self.points[starts]) * scales
        return result


def respace(paths: Polyline, count: int) -> Polyline:
    """Interpolate `count` evenly spaced points along each row of (paths, points)."""
    steps = np.ones(paths.shape)  # the first is a gap, so that one rising axis serves all the rows
    np.abs(paths[:, 1:] - paths[:, :-1], out=steps[:, 1:])
    steps[:, 1:] /= np.maximum(steps[:, 1:].sum(axis=1, keepdims=True), _NIL)
    along = np.cumsum(steps).reshape(paths.shape)
    wanted = along[:, :1] + np.linspace(0, 1, count) * (along[:, -1:] - along[:, :1])
    result: Polyline = np.interp(wanted, along.ravel(), paths.ravel())
    return result
