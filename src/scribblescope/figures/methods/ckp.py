"""`ckp`: Counting Key-Points. A better drawing holds more of the best drawings' visual words."""

from typing import Any

import cv2
import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import pairwise_distances_argmin

from scribblescope.core.arrays import Floats, Ints
from scribblescope.core.errors import InputError
from scribblescope.figures.methods.base import PAPER, FigureMethod, FigureSample
from scribblescope.learning.method import State, estimator, setting

SIZE = (120, 240)
_REFERENCE_FROM = 10  # the paper's reference set is its 10- and 11-year classes


@estimator
class CountingKeyPoints(FigureMethod):
    name = "ckp"
    source = PAPER
    guesses = (
        "A word is present when it is the nearest word to some key point. The paper chose its "
        "class limits by eye; here they are those that are right most often on the training set. "
        "Lower classes join the reference set while it has fewer key points than words."
    )

    points: int = setting(2000, least=1, most=100_000)
    """X, the most ORB key points to look for. At this size it finds hundreds, or none."""

    words: int = setting(800, least=1, most=100_000)
    """Y, the size of the vocabulary."""

    limits: tuple[float, ...] = ()
    """The highest count of each class but the top one. Empty fits them."""

    def candidates(self) -> list[dict[str, Any]]:
        sweep = ((250, 100), (500, 200), (1000, 400), (2000, 800))
        return [{"points": points, "words": words} for points, words in sweep]

    def key_points(self, sample: FigureSample) -> tuple[Floats, Floats]:
        """The places (points, 2) and descriptors (points, 32) in the resized figure."""
        found, descriptors = cv2.ORB.create(self.points).detectAndCompute(
            sample.resized(*SIZE), None
        )
        places = np.array([point.pt for point in found]).reshape(-1, 2)
        return places, np.asarray(descriptors if found else np.empty((0, 32)), dtype=np.float32)

    def _describe(self, sample: FigureSample) -> Floats:
        return self.key_points(sample)[1]

    def _learn(self, samples: list[Floats], labels: Ints) -> State:
        classes = len(self.classes_)
        if self.limits and (len(self.limits) != classes - 1 or (np.diff(self.limits) < 0).any()):
            raise InputError(
                f"limits needs {classes - 1} rising counts, one between each two classes"
            )
        top = min(int(np.searchsorted(self.classes_, _REFERENCE_FROM)), classes - 1)
        for lowest in range(top, -1, -1):
            own = [samples[at] for at in np.flatnonzero(labels >= lowest)]
            reference = np.unique(np.concatenate(own), axis=0)
            if len(reference) >= self.words:
                break
        if not len(reference):
            raise InputError("ORB finds no key point in any of the training drawings")
        clusters = KMeans(min(self.words, len(reference)), n_init=1, random_state=self.seed)
        vocabulary = clusters.fit(reference).cluster_centers_
        counts = _count(samples, vocabulary)
        return {
            "vocabulary": vocabulary,
            "means": np.array([counts[labels == place].mean() for place in range(classes)]),
            "deviations": np.array([counts[labels == place].std() for place in range(classes)]),
            "limits": np.array(self.limits) if self.limits else _fit_limits(counts, labels),
        }

    def _scores(self, samples: list[Floats]) -> Floats:
        counts = _count(samples, self.state_["vocabulary"])[:, None]
        low, high = np.r_[-np.inf, self.state_["limits"]], np.r_[self.state_["limits"], np.inf]
        outside = np.maximum(low - counts, counts - high).clip(0)
        scores: Floats = ((low < counts) & (counts <= high)) - outside / (
            self.state_["deviations"].mean() + 1
        )
        return scores


def _count(samples: list[Floats], vocabulary: Floats) -> Ints:
    return np.array(
        [len(set(pairwise_distances_argmin(own, vocabulary))) if len(own) else 0 for own in samples]
    )


def _fit_limits(counts: Ints, labels: Ints) -> Ints:
    """The rising limits that put most samples in their class, by dynamic programming."""
    hits = np.zeros((labels.max() + 1, counts.max() + 2))
    np.add.at(hits, (labels, counts + 1), 1)
    below = hits.cumsum(axis=1)  # of each class, the samples with a count under the column's number
    best, gains = below[0], []
    for own in below[1:]:
        gains.append(best - own)
        best = np.maximum.accumulate(gains[-1]) + own
    limits = [below.shape[1] - 1]
    for gain in reversed(gains):
        ties = np.flatnonzero(gain[: limits[-1] + 1] == gain[: limits[-1] + 1].max())
        limits.append(ties[len(ties) // 2])
    counts_at_most: Ints = np.array(limits[:0:-1]) - 1
    return counts_at_most
