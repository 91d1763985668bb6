"""How good a set of answers is."""

from dataclasses import dataclass

import numpy as np

from scribblescope.core.arrays import Bools, Floats, Ints
from scribblescope.core.statistics import mean_by_group, wilson


@dataclass(frozen=True)
class Metrics:
    confusion: Ints
    """Rows are true classes and columns answers."""

    interval: tuple[float, float]
    """95% limits of the accuracy."""

    @classmethod
    def of(cls, labels: Ints, answers: Ints, classes: Ints, groups: Ints) -> "Metrics":
        confusion = np.zeros((len(classes), len(classes)), dtype=np.int64)
        np.add.at(
            confusion, (np.searchsorted(classes, labels), np.searchsorted(classes, answers)), 1
        )
        return cls(confusion, accuracy_interval(labels == answers, groups))

    @property
    def support(self) -> Ints:
        counts: Ints = self.confusion.sum(axis=1)
        return counts

    @property
    def accuracy(self) -> float:
        return float(self.confusion.trace() / self.confusion.sum())

    @property
    def precision(self) -> Floats:
        """NaN for a class that was never answered."""
        return _share(self.confusion.diagonal(), self.confusion.sum(axis=0))

    @property
    def recall(self) -> Floats:
        return _share(self.confusion.diagonal(), self.support)

    @property
    def f1(self) -> Floats:
        return _share(2 * self.confusion.diagonal(), self.support + self.confusion.sum(axis=0))

    @property
    def balanced_accuracy(self) -> float:
        return float(np.nanmean(self.recall))

    @property
    def macro_f1(self) -> float:
        return float(np.nanmean(self.f1))


def accuracy_interval(right: Bools, groups: Ints) -> tuple[float, float]:
    """The wider, on each side, of Wilson's interval and a bootstrap of whole groups.

    One child's samples are not independent, which Wilson's ignores; and the bootstrap shrinks to
    a point when every answer is right.
    """
    share, *by_group = mean_by_group(right.astype(float), np.unique(groups, return_inverse=True)[1])
    limits = [*wilson(share, len(right)), *(end for end in by_group if end is not None)]
    return min(limits), max(limits)


def calibration_error(confidence: Floats, right: Bools, bins: int = 15) -> float:
    """Expected calibration error: the mean gap between confidence and accuracy, in equal bins."""
    places = np.minimum((confidence * bins).astype(int), bins - 1)
    return float(np.abs(np.bincount(places, confidence - right)).sum() / len(right))


def _share(part: Ints, whole: Ints) -> Floats:
    shares: Floats = np.divide(part, whole, out=np.full(len(part), np.nan), where=whole > 0)
    return shares
