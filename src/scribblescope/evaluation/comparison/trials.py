"""Cross-validation: every answer comes from a model that never saw its sample's child."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sklearn.base import clone

from scribblescope.core.arrays import Floats, Ints
from scribblescope.core.progress import showing_progress, track
from scribblescope.evaluation.comparison.metrics import Metrics
from scribblescope.evaluation.datasets.dataset import Dataset
from scribblescope.learning.method import Method

KS = (1, 2, 3, 5, 7, 10, 15, 25)
BASELINE = "majority class"

Splits = Sequence[tuple[Ints, Ints]]


@dataclass(eq=False)
class Trial:
    title: str
    probabilities: Floats
    """(samples, classes), each row out of fold."""

    metrics: Metrics
    first: Method | None = None
    """The model of the first fold, to show what a method learns."""

    train_seconds: float = 0
    """Per fold."""

    predict_seconds: float = 0
    """Per sample."""

    accuracy_by_k: dict[int, float] = field(default_factory=dict)
    searches: list[list[tuple[dict[str, Any], float]]] = field(default_factory=list)


def run_trial(
    title: str, method: Method, data: Dataset, splits: Splits, *, by_k: bool = False
) -> Trial:
    labels, classes, groups = data.labels, data.classes, data.groups()[0]
    probabilities = np.zeros((len(labels), len(classes)))
    first, searches, hits, training, predicting = None, [], np.zeros(len(KS)), 0.0, 0.0
    for train, test in track(splits, title, len(splits)):
        with showing_progress(False):
            start = time.perf_counter()
            model = clone(method).fit(data.samples(train), labels[train], groups[train])
            middle = time.perf_counter()
            answers = model.predict_proba(data.samples(test))
        training, predicting = training + middle - start, predicting + time.perf_counter() - middle
        probabilities[np.ix_(test, np.searchsorted(classes, model.classes_))] = answers
        first = model if first is None else first
        searches += [model.search_results_] if model.search_results_ else []
        if by_k := by_k and hasattr(model, "predict_by_k"):
            hits += (np.array(model.predict_by_k(data.samples(test), KS)) == labels[test]).sum(
                axis=1
            )
    return Trial(
        title,
        probabilities,
        _measure(probabilities, data),
        first,
        training / len(splits),
        predicting / len(labels),
        dict(zip(KS, (hits / len(labels)).tolist(), strict=True)) if by_k else {},
        searches,
    )


def run_baseline(data: Dataset, splits: Splits) -> Trial:
    """Always answer the commonest class of the training side."""
    labels, classes = data.labels, data.classes
    probabilities = np.zeros((len(labels), len(classes)))
    for train, test in splits:
        probabilities[test] = (labels[train, None] == classes).mean(axis=0)
    return Trial(BASELINE, probabilities, _measure(probabilities, data))


def _measure(probabilities: Floats, data: Dataset) -> Metrics:
    classes = data.classes
    return Metrics.of(data.labels, classes[probabilities.argmax(axis=1)], classes, data.groups()[0])
