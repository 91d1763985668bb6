"""`knn-dtw`: the nearest neighbours by dynamic time warping, as in the thesis."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scribblescope.core.arrays import Floats, Ints
from scribblescope.ink.geometry import Polyline
from scribblescope.learning.method import State, estimator, setting
from scribblescope.scribbles.dtw.distances import dtw_matrix, dtw_neighbours
from scribblescope.scribbles.methods.thesis import ThesisMethod, angle_vector, augment_path

_QUERIES_AT_ONCE = 512


@estimator
class KnnDtw(ThesisMethod):
    name = "knn-dtw"
    source = "Vaitkevicius (2019), section 3.5.1"
    guesses = (
        "DTW is the standard one, from which the thesis's wording of the table's edges and of the "
        "path's sum departs. A tied vote goes to the nearer neighbour. Small classes are filled "
        "to the equal draw with augmented copies."
    )
    holds_samples = True

    distance: str = setting("independent", choices=("angle", "independent", "dependent"))
    """On the angle vector, on x and y warped apart and summed, or on both warped together."""

    k: int = setting(1, least=1)
    per_class: int = setting(500, most=100_000)
    """References drawn from each class; 0 keeps the strokes as they are."""

    def predict_by_k(self, X: Sequence[Any], ks: Sequence[int]) -> list[NDArray[Any]]:
        """The predictions for several k, from one search."""
        labels = self._neighbours(self.prepare(X), max(ks))
        return [self.classes_[self._vote(labels[:, :k]).argmax(axis=1)] for k in ks]

    def _learn(self, samples: list[Polyline], labels: Ints) -> State:
        paths, labels = self._augmented(samples, labels)
        if self.per_class:
            rng, drawn = np.random.default_rng(self.seed), []
            for place, number in enumerate(self.kellogg_classes()):
                own = [paths[at] for at in rng.permutation(np.flatnonzero(labels == place))]
                missing = range(self.per_class - len(own))
                copies = [augment_path(own[at % len(own)], number, rng) for at in missing]
                drawn += own[: self.per_class] + copies
            paths, labels = drawn, np.repeat(range(len(self.classes_)), self.per_class)
        counts = np.array([len(path) for path in paths])
        points = np.concatenate(paths)
        return {"points": np.c_[points.real, points.imag], "counts": counts, "labels": labels}

    def _scores(self, samples: list[Polyline]) -> Floats:
        return self._vote(self._neighbours(samples, self.k))

    def _vote(self, labels: Ints) -> Floats:
        k = labels.shape[1]
        weights = 1 + 0.5 ** np.arange(1, k + 1) / 2  # all the extras together are under one vote
        votes: Floats = np.einsum("qkc,k->qc", np.eye(len(self.classes_))[labels], weights) / k
        return votes

    def _neighbours(self, queries: list[Polyline], k: int) -> Ints:
        points = self.state_["points"] @ np.array([1, 1j])
        references = np.split(points, np.cumsum(self.state_["counts"])[:-1])
        k = min(k, len(references))
        found: list[Ints] = []
        for at in range(0, len(queries), _QUERIES_AT_ONCE):
            pair = queries[at : at + _QUERIES_AT_ONCE], references
            if self.distance == "independent":
                total = dtw_matrix(*([path.real for path in side] for side in pair))
                total += dtw_matrix(*([path.imag for path in side] for side in pair))
                found.append(np.argsort(total, axis=1, kind="stable")[:, :k])
            else:
                view = angle_vector if self.distance == "angle" else _as_rows
                first, second = ([view(path) for path in side] for side in pair)
                found.append(dtw_neighbours(first, second, k)[0])
        labels: Ints = self.state_["labels"][np.concatenate(found)]
        return labels


def _as_rows(path: Polyline) -> Floats:
    return np.column_stack([path.real, path.imag])
