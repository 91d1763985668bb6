"""What the shape network learns from: pools of outlines with targets, drawn into batches."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np
from numpy.random import Generator

from scribblescope.core.arrays import Bools, Floats, Ints
from scribblescope.ink.geometry import Paths, Polyline
from scribblescope.learning.networks import train_network
from scribblescope.scribbles.shapes import COMPOUND, POINTS, SHAPE_OF, SHAPES, outline, pose
from scribblescope.scribbles.synthesis.augmentation import (
    distort,
    join,
    record,
    to_unit_size,
    turn_and_mirror,
)
from scribblescope.scribbles.synthesis.generator import generate_path

if TYPE_CHECKING:
    from torch import nn

_GENERATED_CLASSES = (0, 0, 0, *(numbers[0] for numbers in SHAPES[:COMPOUND]))
_JOINED_SHAPES = tuple(SHAPE_OF[number] for number in (6, 6, 6, 12, 12, 12, 14, 15, 15, 15, 16, 17))
_SMOOTHING = 0.02


@dataclass(frozen=True)
class Pool:
    outlines: Polyline
    targets: Floats
    """(outlines, shapes), each row summing to 1."""

    weights: Floats

    def where(self, chosen: Bools | Ints) -> "Pool":
        return Pool(self.outlines[chosen], self.targets[chosen], self.weights[chosen])

    def balanced(self, power: float) -> "Pool":
        """Draw rare shapes more often: a power of 1 would make all shapes equally common."""
        shapes = self.targets.argmax(axis=1)
        return replace(self, weights=self.weights * np.bincount(shapes)[shapes] ** -power)


def one_hot(shapes: Sequence[int] | Ints) -> Floats:
    rows: Floats = np.eye(len(SHAPES), dtype=np.float32)[np.asarray(shapes, dtype=int)]
    return rows


def outlines_of(paths: Iterable[Polyline]) -> Polyline:
    rest = iter(paths)
    batches = iter(lambda: list(islice(rest, 256)), [])
    empty = np.empty((0, POINTS), dtype=np.complex64)
    return np.concatenate([empty, *(outline(Paths.of(batch)) for batch in batches)])


def varied(paths: Sequence[Polyline], targets: Floats, copies: int, rng: Generator) -> Pool:
    """The paths, then `copies` rounds of them as other hands and devices might have made them."""

    def vary(path: Polyline) -> Polyline:
        if len(path) < 60:  # a bend of the page must be able to bend the long sides too
            path = np.interp(np.arange(3 * len(path) - 2) / 3, range(len(path)), path)
        path = distort(to_unit_size(path), rng)
        return record(path, rng) if rng.random() < 0.4 else path

    outlines = outlines_of([*paths, *(vary(path) for _ in range(copies) for path in paths)])
    weights = np.repeat([max(1, copies / 5), *[1] * copies], len(paths))
    return Pool(outlines, np.tile(targets, (copies + 1, 1)), weights)


def generated(count: int, rng: Generator) -> Pool:
    numbers = np.resize(_GENERATED_CLASSES, max(count, len(_GENERATED_CLASSES))).tolist()
    outlines = outlines_of(record(generate_path(number, rng), rng) for number in numbers)
    return Pool(outlines, one_hot([SHAPE_OF[n] for n in numbers]), np.ones(len(numbers)))


def compounds(parts: Pool, count: int, rng: Generator) -> Pool:
    """Two or three clearly different scribbles from a pool, run together."""
    sure = {shape: np.flatnonzero(parts.targets[:, shape] > 0.9) for shape in _JOINED_SHAPES}
    rings = {SHAPE_OF[16], SHAPE_OF[17]}

    def chain() -> Polyline:
        wanted, shapes = 2 + (rng.random() < 0.15), [rng.choice(_JOINED_SHAPES)]
        while len(shapes) < wanted:
            shape = rng.choice(_JOINED_SHAPES)
            if shape != shapes[-1] and not {shape, shapes[-1]} <= rings:
                shapes.append(shape)
        first, *others = (turn_and_mirror(parts.outlines[rng.choice(sure[s])], rng) for s in shapes)
        for other in others:
            first = join(first, other, scale=np.exp(rng.normal(0, 0.15)))
        return first

    return Pool(
        outlines_of(chain() for _ in range(count)), one_hot([COMPOUND] * count), np.ones(count)
    )


def teach(
    network: "nn.Module",
    mix: Sequence[tuple[Pool, int]],
    steps: int,
    *,
    rate: float,
    rng: Generator,
) -> None:
    """Train on batches that take so many outlines from each pool."""
    ladders = [np.cumsum(pool.weights) / pool.weights.sum() for pool, _ in mix]

    def next_batch() -> tuple[Floats, Floats]:
        drawn = [
            pool.where(np.searchsorted(ladder[:-1], rng.random(count)))
            for (pool, count), ladder in zip(mix, ladders, strict=True)
        ]
        outlines = np.concatenate([pool.outlines for pool in drawn])
        targets = np.concatenate([pool.targets for pool in drawn])
        stretch = rng.normal(0, 0.03, (len(outlines), 2)) @ np.array([[1], [1j]])
        posed = pose(outlines + stretch.astype(np.complex64) * outlines.conj())
        # A symmetric stroke can fall into any pose, so all are taught.
        posed *= rng.choice(np.array([1, 1, 1, -1], dtype=np.float32), (len(posed), 2, 1))
        backwards = rng.random(len(posed)) < 0.25
        posed[backwards] = posed[backwards, :, ::-1]
        return posed, targets * (1 - _SMOOTHING) + _SMOOTHING / len(SHAPES)

    train_network(network, next_batch, steps, rate=rate, anneal=True)
