"""Each stroke method's accuracy and its time to train and predict, beside aeon's MiniRocket.

Times are of the processor, not of the clock, so other work on the machine hardly moves them.
"""

import argparse
import warnings
from pathlib import Path
from time import process_time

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


def make_minirocket():
    from aeon.classification.convolution_based import MiniRocketClassifier

    warnings.filterwarnings("ignore", module="aeon")  # it remarks on every straight line
    return make_pipeline(FunctionTransformer(as_sized_series), MiniRocketClassifier(random_state=0))


def as_sized_series(drawings: list[Drawing]) -> np.ndarray:
    """An outline has no size, so a dot is given as a flat series."""
    strokes = [drawing.strokes[0] for drawing in drawings]
    shaped = sizes_in_dots(drawings, Paths.of_strokes(strokes)) >= 1
    return as_series(strokes) * shaped[:, None, None]


def measure(name: str, data: Dataset, folds: int) -> list[str]:
    method = make_minirocket() if name == "minirocket" else parse_method("scribbles", name)
    labels, groups, splits = data.labels, data.groups()[0], data.splits(5, 0)[:folds]
    few = np.concatenate([np.flatnonzero(labels == label)[:4] for label in (2, 15)])
    clone(method).fit(data.samples(few), labels[few]).predict(data.samples(few))  # compiles
    answers, training, predicting = [], 0.0, 0.0
    for train, test in splits:
        start = process_time()
        model = clone(method).fit(data.samples(train), labels[train])
        middle = process_time()
        answers.append(model.predict(data.samples(test)))
        training, predicting = training + middle - start, predicting + process_time() - middle
    tested = np.concatenate([test for _, test in splits])
    found = Metrics.of(labels[tested], np.concatenate(answers), data.classes, groups[tested])
    return [
        *(f"`{name}`", f"{len(tested):,}", f"{found.accuracy:.1%}"),
        *("{:.1%} to {:.1%}".format(*found.interval), f"{found.macro_f1:.2f}"),
        *(f"{training / len(splits):.1f}", f"{1000 * predicting / len(tested):.2f}"),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("method", nargs="+", help="a method with its settings, or minirocket")
    parser.add_argument("--folds", type=int, default=5, help="test on this many of the five")
    options = parser.parse_args()
    data = load_dataset("scribbles", options.data)
    print_table(
        ("Method", "Tested", "Accuracy", "95% interval", "Macro-F1", "Train (s)", "Predict (ms)"),
        (measure(name, data, options.folds) for name in options.method),
    )


if __name__ == "__main__":
    main()
