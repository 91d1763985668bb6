"""`dtw-features`: a stroke's DTW distances to every class are the features of a random forest."""

from typing import Any

import numpy as np

from scribblescope.core.arrays import Floats, Ints
from scribblescope.learning.learners import forest_scores, learn_forest
from scribblescope.learning.method import State, estimator, setting
from scribblescope.scribbles.methods.base import StrokeMethod
from scribblescope.scribbles.methods.knn_dtw_aligned import Sample, aligned_distances, as_outline
from scribblescope.scribbles.shapes import slants

_FAR = 1000.0  # stands for a class with no stroke left to compare with
_NEAREST = 3


@estimator
class DtwFeatures(StrokeMethod):
    """For each class: the distance to its nearest stroke, and the mean over its nearest three.

    The distances are blind to rotation and size, so the slant and whether the stroke is as small
    as a dot are features too.
    """

    name = "dtw-features"
    source = "Vaitkevicius (2019), an untried idea in its conclusions"
    guesses = (
        "The thesis names no distance or classifier: this takes the distance of knn-dtw-aligned, "
        "and a random forest."
    )
    holds_samples = True
    gives_probabilities = True

    per_class: int = setting(60, least=2, most=100_000)
    """The most strokes of a class that are kept to compare with."""

    trees: int = setting(300, least=1, most=100_000)

    def _prepare(self, sample: Any) -> Sample:
        return as_outline(sample)

    def _learn(self, samples: list[Sample], labels: Ints) -> State:
        order = np.random.default_rng(self.seed).permutation(len(labels))
        kept = np.concatenate(
            [order[labels[order] == place][: self.per_class] for place in range(len(self.classes_))]
        )
        outlines = np.array([samples[at][0] for at in kept])
        state = {"outlines": np.stack([outlines.real, outlines.imag]), "labels": labels[kept]}
        features = self._features(samples, state, kept)
        return state | learn_forest(features, labels, trees=self.trees, depth=0, seed=self.seed)

    def _scores(self, samples: list[Sample]) -> Floats:
        return forest_scores(self.state_, self._features(samples, self.state_))

    def _features(self, samples: list[Sample], state: State, kept: Ints | None = None) -> Floats:
        """`kept` says which samples the stored strokes are: none may be its own neighbour."""
        outlines, blocks = np.array([shape for shape, _ in samples]), []
        for rows, distances in aligned_distances(outlines, state["outlines"]):
            if kept is not None:
                distances[np.arange(len(samples))[rows, None] == kept] = _FAR
            nearest = [
                np.log1p(np.sort(distances[:, state["labels"] == place], axis=1)[:, :_NEAREST])
                for place in range(len(self.classes_))
            ]
            first = np.column_stack([own[:, 0] for own in nearest])
            mean = np.column_stack([own.mean(axis=1) for own in nearest])
            # A tree cannot subtract, so it is told how far each class lies behind the nearest.
            behind = [own - own.min(axis=1, keepdims=True) for own in (first, mean)]
            blocks.append(np.column_stack([*behind, mean]))
        small = [is_dot for _, is_dot in samples]
        return np.column_stack([np.concatenate(blocks), *slants(outlines).values(), small])
