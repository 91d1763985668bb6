"""Each stroke method's accuracy and its time to train and predict, beside aeon's MiniRocket.

Times are of the processor, not of the clock, so other work on the machine hardly moves them.
"""

import argparse
import warnings
from pathlib import Path
from time import process_time
from typing import NamedTuple

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from benchmarks.strokes import as_series
from benchmarks.timing import print_table
from scribblescope import Drawing, load_dataset
from scribblescope.evaluation.comparison.choosing import parse_method
from scribblescope.evaluation.comparison.metrics import Metrics
from scribblescope.evaluation.datasets.dataset import Dataset
from scribblescope.ink.dots import sizes_in_dots
from scribblescope.ink.geometry import Paths

ACCURACY = ("Tested", "Accuracy", "95% interval", "Macro-F1")
TIMES = ("Train (s)", "Predict (ms)")


def make_minirocket():
    from aeon.classification.convolution_based import MiniRocketClassifier

    warnings.filterwarnings("ignore", module="aeon")  # it remarks on every straight line
    return make_pipeline(FunctionTransformer(as_sized_series), MiniRocketClassifier(random_state=0))


def as_sized_series(drawings: list[Drawing]) -> np.ndarray:
    """An outline has no size, so a dot is given as a flat series."""
    strokes = [drawing.strokes[0] for drawing in drawings]
    shaped = sizes_in_dots(drawings, Paths.of_strokes(strokes)) >= 1
    return as_series(strokes) * shaped[:, None, None]


class Outcome(NamedTuple):
    tested: np.ndarray
    answers: np.ndarray
    times: tuple[str, ...] = ("", "")
    """Seconds to train on one split, and milliseconds to predict one sample."""


def cross_validate(method, data: Dataset, folds: int = 5) -> Outcome:
    labels, splits = data.labels, data.splits(5, 0)[:folds]
    few = np.concatenate([np.flatnonzero(labels == label)[:4] for label in data.classes[-2:]])
    clone(method).fit(data.samples(few), labels[few]).predict(data.samples(few))  # compiles
    answers, training, predicting = [], 0.0, 0.0
    for train, test in splits:
        start = process_time()
        model = clone(method).fit(data.samples(train), labels[train])
        middle = process_time()
        answers.append(model.predict(data.samples(test)))
        training, predicting = training + middle - start, predicting + process_time() - middle
    tested = np.concatenate([test for _, test in splits])
    times = f"{training / len(splits):.1f}", f"{1000 * predicting / len(tested):.2f}"
    return Outcome(tested, np.concatenate(answers), times)


def describe_accuracy(data: Dataset, outcome: Outcome) -> list[str]:
    """The cells under `ACCURACY`."""
    labels, groups = data.labels[outcome.tested], data.groups()[0][outcome.tested]
    found = Metrics.of(labels, outcome.answers, data.classes, groups)
    interval = "{:.1%} to {:.1%}".format(*found.interval)
    return [f"{len(labels):,}", f"{found.accuracy:.1%}", interval, f"{found.macro_f1:.2f}"]


def measure(name: str, data: Dataset, folds: int) -> list[str]:
    method = make_minirocket() if name == "minirocket" else parse_method("scribbles", name)
    outcome = cross_validate(method, data, folds)
    return [f"`{name}`", *describe_accuracy(data, outcome), *outcome.times]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("method", nargs="+", help="a method with its settings, or minirocket")
    parser.add_argument("--folds", type=int, default=5, help="test on this many of the five")
    options = parser.parse_args()
    data = load_dataset("scribbles", options.data)
    print_table(
        ("Method", *ACCURACY, *TIMES),
        (measure(name, data, options.folds) for name in options.method),
    )


if __name__ == "__main__":
    main()
