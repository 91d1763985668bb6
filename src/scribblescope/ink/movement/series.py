"""Many series of different lengths in one array, so that a batch costs a few NumPy calls."""

from dataclasses import dataclass
from functools import cached_property
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import solveh_banded

from scribblescope.core.arrays import Bools, Floats, Ints

Values = NDArray[Any]


@dataclass(frozen=True)
class Series:
    """Where each series lies in an array that holds them end to end. None is empty."""

    counts: Ints

    @classmethod
    def starting_at(cls, marks: Bools) -> "Series":
        return cls(np.diff(np.flatnonzero(marks), append=len(marks)))

    @cached_property
    def firsts(self) -> Ints:
        return np.cumsum(self.counts) - self.counts

    @cached_property
    def lasts(self) -> Ints:
        return self.firsts + self.counts - 1

    @cached_property
    def places(self) -> Ints:
        """Each value's index within its own series."""
        return np.arange(self.counts.sum()) - self.spread(self.firsts)

    def spread(self, values: Values) -> Values:
        """Repeat a value for each series along that series."""
        return np.repeat(values, self.counts)

    def split(self, values: Values) -> list[Values]:
        return [values[a : b + 1] for a, b in zip(self.firsts, self.lasts, strict=True)]

    def sum(self, values: Values) -> Values:
        return np.add.reduceat(values, self.firsts)

    def max(self, values: Values) -> Values:
        return np.maximum.reduceat(values, self.firsts)

    def integrate(self, values: Floats, steps: Floats) -> Floats:
        """By the trapezoid rule, with one step for each series."""
        areas: Floats = (self.sum(values) - (values[self.firsts] + values[self.lasts]) / 2) * steps
        return areas

    def differentiate(self, values: Values, steps: Floats) -> Values:
        """By second-order differences, one-sided at the ends. Each series needs three values."""
        change = np.empty_like(values)
        change[1:-1] = values[2:] - values[:-2]
        for end, inward in ((self.firsts, 1), (self.lasts, -1)):
            near, far = values[end + inward] - values[end], values[end + 2 * inward] - values[end]
            change[end] = inward * (4 * near - far)
        result: Values = change * self.spread(0.5 / steps)
        return result

    def smooth(self, values: Floats, order: int, cutoffs: Floats) -> Floats:
        """Low-pass each series by penalising differences of an even order (a Whittaker smoother).

        Its response is that of a Butterworth filter of that order run both ways, and is one half
        at the cutoff, in cycles a value. It needs no padding, which would bend both ends of a
        short series. `values` may have several columns.
        """
        weights = self.spread((2 * np.sin(np.pi * cutoffs)) ** (-2 * order))
        weights[self.places >= self.spread(self.counts - order)] = 0  # no series pulls on the next
        difference = np.array([(-1.0) ** k * comb(order, k) for k in range(order + 1)])
        bands = np.empty((order + 1, len(values)), order="F")
        for lag in range(order + 1):
            products = difference[lag:] * difference[: order + 1 - lag]
            bands[lag] = np.convolve(weights, products)[: len(values)]
        bands[0] += 1
        smooth: Floats = solveh_banded(bands, values, lower=True, overwrite_ab=True)
        return smooth
