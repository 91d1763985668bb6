"""A study's strokes as arrays, and the arithmetic of pooling them."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from scribblescope.core.arrays import Bools, Floats, Ints
from scribblescope.core.statistics import median_by_group
from scribblescope.scribbles.kellogg import CLASSES
from scribblescope.study.store.rows import DrawingRow


@dataclass(frozen=True)
class Sample:
    """The drawings that a summary is about, and those of their strokes that pass its filters.

    For each stroke, `owners` has its drawing's index, `numbers` its number there, and `classes`
    its class. `values` has by name a number for each stroke, or NaN.
    """

    drawings: list[DrawingRow]
    owners: Ints
    numbers: Ints
    classes: Ints
    values: dict[str, Floats]

    @cached_property
    def inked(self) -> Bools:
        return np.array([drawing["kind"] != "picture" for drawing in self.drawings], bool)

    @cached_property
    def units(self) -> "np.ndarray[tuple[int], np.dtype[np.str_]]":
        """Each stroke's unit of length, which is "units" where its file gave none."""
        return np.array([drawing["units"] or "units" for drawing in self.drawings])[self.owners]


class Pools:
    """A sample's drawings, pooled wherever they have the same key.

    `of` has each drawing's pool, and `firsts` each pool's first drawing.
    """

    def __init__(self, sample: Sample, keys: Iterable[Hashable]) -> None:
        self.sample = sample
        self.of = number_keys(keys)
        self.firsts: Ints = np.unique(self.of, return_index=True)[1]
        self.size = len(self.firsts)
        self._stroke_pools = self.of[sample.owners]

    @cached_property
    def counts(self) -> Ints:
        """Each pool's strokes by class: (pools, 21)."""
        cells = self._stroke_pools * len(CLASSES) + self.sample.classes
        return np.bincount(cells, minlength=self.size * len(CLASSES)).reshape(-1, len(CLASSES))

    @cached_property
    def inked(self) -> Ints:
        """How many of each pool's drawings are in ink."""
        return self.count(self.sample.inked)

    def count(self, chosen: Bools) -> Ints:
        """Count in each pool the chosen drawings."""
        return np.bincount(self.of[chosen], minlength=self.size)

    def mean(self, values: Floats) -> Floats:
        """Give each pool's mean of a value for each drawing, passing over NaN."""
        return _mean(values, self.of, self.size)

    def mean_of_drawings(self, value: Callable[[DrawingRow], float | None]) -> Floats:
        return self.mean(np.array(list(map(value, self.sample.drawings)), float))

    def mean_of_strokes(self, name: str) -> Floats:
        return _mean(self.sample.values[name], self._stroke_pools, self.size)

    def median_of_strokes(self, name: str, unit: str | None = None) -> Floats:
        """With `unit`, only the strokes in that unit of length count."""
        values = self.sample.values[name]
        known = ~np.isnan(values) & (unit is None or self.sample.units == unit)
        return median_by_group(values[known], self._stroke_pools[known], self.size)


def number_keys(keys: Iterable[Hashable]) -> Ints:
    """Give equal keys one number, counting from 0 in the order in which they first come."""
    known: dict[Hashable, int] = {}
    return np.array([known.setdefault(key, len(known)) for key in keys], dtype=np.int64)


def _mean(values: Floats, pools: Ints, size: int) -> Floats:
    known = ~np.isnan(values)
    with np.errstate(invalid="ignore"):
        total = np.bincount(pools[known], values[known], size)
        return total / np.bincount(pools[known], minlength=size)
