"""`ink`: the amount of ink alone. A method that cannot beat it has learned nothing about people."""

import numpy as np

from scribblescope.core.arrays import Floats, Ints
from scribblescope.figures.methods.base import FigureMethod, FigureSample
from scribblescope.learning.learners import learn_linear, linear_scores
from scribblescope.learning.method import State, estimator


@estimator
class InkAmount(FigureMethod):
    name = "ink"
    source = "This project"
    gives_probabilities = True

    def _describe(self, sample: FigureSample) -> Floats:
        return np.log([1.001 - sample.resized(120, 240).mean() / 255])

    def _learn(self, samples: list[Floats], labels: Ints) -> State:
        return learn_linear(np.array(samples), labels, c=100)

    def _scores(self, samples: list[Floats]) -> Floats:
        return linear_scores(self.state_, np.array(samples))
