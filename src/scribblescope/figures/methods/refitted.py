"""`default`: the shipped scorer's total and items, refitted to the user's classes."""

import numpy as np

from scribblescope.core.arrays import Floats, Ints
from scribblescope.figures.methods.base import FigureMethod, FigureSample
from scribblescope.learning.learners import learn_linear, linear_scores
from scribblescope.learning.method import State, estimator


@estimator
class Refitted(FigureMethod):
    name = "default"
    uses_shipped = True
    source = "This project"
    gives_probabilities = True

    def _describe(self, sample: FigureSample) -> Floats:
        # At this scale the penalty leaves the total free, and the items only adjust it.
        return np.append(sample.score - 12.0, 0.3 * sample.items)

    def _learn(self, samples: list[Floats], labels: Ints) -> State:
        return learn_linear(np.array(samples), labels, c=1)

    def _scores(self, samples: list[Floats]) -> Floats:
        return linear_scores(self.state_, np.array(samples))
