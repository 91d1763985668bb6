"""`hog-svm`: histograms of oriented gradients and a support vector machine."""

import numpy as np

from scribblescope.core.arrays import Floats, Ints
from scribblescope.figures.methods.base import PAPER, FigureMethod, FigureSample
from scribblescope.learning.learners import learn_svm, svm_scores
from scribblescope.learning.method import State, estimator, setting

_CELL, _DIRECTIONS = 20, 9


@estimator
class HogSvm(FigureMethod):
    name = "hog-svm"
    source = f"{PAPER}, after Eitz, Hays and Alexa (2012)"
    guesses = (
        "The paper gives no settings. These are 9 directions, cells of 20 pixels on the 120 x 240 "
        "crop, blocks of 2 x 2 cells, and a radial kernel."
    )
    holds_samples = True

    c: float = setting(10.0, least=1e-9)

    def _describe(self, sample: FigureSample) -> Floats:
        down, across = np.gradient(sample.resized(120, 240).astype(np.float32))
        direction = (np.arctan2(down, across) / np.pi * _DIRECTIONS).round().astype(int)
        rows, columns = np.indices(down.shape) // _CELL
        cells = np.zeros((rows.max() + 1, columns.max() + 1, _DIRECTIONS))
        np.add.at(cells, (rows, columns, direction % _DIRECTIONS), np.hypot(down, across))
        blocks = np.dstack([cells[:-1, :-1], cells[1:, :-1], cells[:-1, 1:], cells[1:, 1:]])
        features: Floats = np.sqrt(blocks / (blocks.sum(axis=2, keepdims=True) + 1000)).ravel()
        return features

    def _learn(self, samples: list[Floats], labels: Ints) -> State:
        return learn_svm(np.array(samples), labels, c=self.c, gamma=None)

    def _scores(self, samples: list[Floats]) -> Floats:
        return svm_scores(self.state_, np.array(samples))
