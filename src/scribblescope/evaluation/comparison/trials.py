"""Cross-validation: every answer comes from a model that never saw its sample's child."""

import time
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from scribblescope.core.arrays import Floats, Ints
from scribblescope.core.errors import InputError, ValidityWarning
from scribblescope.core.progress import showing_progress, track
from scribblescope.evaluation.comparison.metrics import Metrics
from scribblescope.evaluation.datasets.dataset import Dataset
from scribblescope.learning.method import Method, Splits
from scribblescope.learning.probabilities import fit_temperature, softmax

KS = (1, 2, 3, 5, 7, 10, 15, 25)
BASELINE = "majority class"


@dataclass(eq=False, repr=False)
class Trial:
    """One method's answers for every sample, each given out of fold."""

    title: str
    answers: Ints
    probabilities: Floats | None
    """(samples, classes), or None from a classifier that gives only its answers."""

    metrics: Metrics
    first: Any = None
    """The model of the first fold, to show what a method learns."""

    train_seconds: float = 0
    """Per fold."""

    predict_seconds: float = 0
    """Per sample."""

    accuracy_by_k: dict[int, float] = field(default_factory=dict)
    searches: list[list[tuple[dict[str, Any], float]]] = field(default_factory=list)
    notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        low, high = self.metrics.interval
        return f"<Trial of {self.title}: {self.metrics.accuracy:.1%} ({low:.1%} to {high:.1%})>"


def run_trial(
    title: str, method: Any, data: Dataset, splits: Splits, *, by_k: bool = False
) -> Trial:
    """Train a clone of any scikit-learn classifier on each fold, and gather its answers."""
    labels, classes, groups = data.labels, data.classes, data.groups()[0]
    answers, scores = np.full_like(labels, classes[0]), np.full((len(labels), len(classes)), np.nan)
    first, searches, hits, training, predicting = None, [], np.zeros(len(KS)), 0.0, 0.0
    notes: list[str] = []
    for train, test in track(splits, title, len(splits)):
        with showing_progress(False):
            start = time.perf_counter()
            model = _fit(method, data.samples(train), labels[train], groups[train])
            middle = time.perf_counter()
            answers[test], own = _answer(model, data.samples(test))
        training, predicting = training + middle - start, predicting + time.perf_counter() - middle
        if own is not None:
            scores[np.ix_(test, np.searchsorted(classes, model.classes_))] = own
        first = model if first is None else first
        if isinstance(model, Method):
            searches += [model.search_results_] if model.search_results_ else []
            notes += model.notes_
        if by_k := by_k and hasattr(model, "predict_by_k"):
            answered = np.array(model.predict_by_k(data.samples(test), KS))
            hits += (answered == labels[test]).sum(axis=1)
    return Trial(
        title,
        answers,
        _to_probabilities(scores, first, np.searchsorted(classes, labels)),
        Metrics.of(labels, answers, classes, groups),
        first,
        training / len(splits),
        predicting / len(labels),
        dict(zip(KS, (hits / len(labels)).tolist(), strict=True)) if by_k else {},
        searches,
        tuple(dict.fromkeys(notes)),
    )


def run_baseline(data: Dataset, splits: Splits) -> Trial:
    """Always answer the commonest class of the training side."""
    labels, classes = data.labels, data.classes
    probabilities = np.zeros((len(labels), len(classes)))
    for train, test in splits:
        probabilities[test] = (labels[train, None] == classes).mean(axis=0)
    answers = classes[probabilities.argmax(axis=1)]
    metrics = Metrics.of(labels, answers, classes, data.groups()[0])
    return Trial(BASELINE, answers, probabilities, metrics)


def check_dataset(data: object) -> None:
    if not isinstance(data, Dataset):
        raise InputError(f"the data is a {type(data).__name__}; read it with load_dataset first")


def uses_shipped(method: Any) -> bool:
    """Whether a classifier, or any step within it, rests on what a shipped model learned."""
    within = method.get_params(deep=True).values() if hasattr(method, "get_params") else ()
    return any(getattr(part, "uses_shipped", False) for part in (method, *within))


def guard_against_seen(data: Dataset, methods: Mapping[str, Any]) -> None:
    """Warn before testing a shipped model on what it learned from."""
    if note := describe_seen(data, methods):
        warnings.warn(note, ValidityWarning, stacklevel=3)


def describe_seen(data: Dataset, methods: Mapping[str, Any]) -> str | None:
    titles = [title for title, method in methods.items() if uses_shipped(method)]
    if not (titles and data.trained_shipped):
        return None
    seen = sum(example.seen for example in data.examples)
    return (
        f"The shipped model learned from {seen:,} of these very samples, so the figures for "
        f"{', '.join(titles)} are inflated. Its fair figures are in its model card."
    )


def list_caveats(data: Dataset, trials: Iterable[Trial]) -> list[str]:
    """All that bears on the trials' figures, the gravest first."""
    trials = list(trials)
    seen = describe_seen(data, {trial.title: trial.first for trial in trials})
    inner = [f"{trial.title}: {note}" for trial in trials for note in trial.notes]
    return [*filter(None, [seen]), data.describe_split(), *inner, *data.notes]


def _fit(method: Any, samples: list[Any], labels: Ints, groups: Ints) -> Any:
    model, name = clone(method, safe=False), _name_groups(method)
    try:
        model.fit(samples, labels, **({name: groups} if name else {}))
    except (TypeError, ValueError) as error:
        if not isinstance(model, Method | Pipeline):
            error.add_note(
                "A classifier gets strokes or pages as they are. If it needs rows of numbers, put "
                "it after StrokeFeatures() or PageFeatures() in a pipeline."
            )
        raise
    return model


def _name_groups(method: Any) -> str | None:
    """The argument of `fit` that takes the children. Most have none, and take weights third."""
    if isinstance(method, Pipeline):
        step, last = method.steps[-1]
        return (name := _name_groups(last)) and f"{step}__{name}"
    splits_by_group = "Group" in type(getattr(method, "cv", None)).__name__
    return "groups" if splits_by_group or has_fit_parameter(method, "groups") else None


def _answer(model: Any, samples: list[Any]) -> tuple[Any, Floats | None]:
    """The answers, and for each of the model's classes a probability or else a score."""
    if isinstance(model, Method):
        chances = model.predict_proba(samples)
        return model.classes_[chances.argmax(axis=1)], chances
    answers, count = model.predict(samples), len(getattr(model, "classes_", ()))
    if count and hasattr(model, "predict_proba"):
        return answers, model.predict_proba(samples)
    if count and hasattr(model, "decision_function"):
        scores = model.decision_function(samples)
        scores = np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
        return answers, scores if scores.shape[1] == count else None
    return answers, None


def _to_probabilities(scores: Floats, model: Any, places: Ints) -> Floats | None:
    """`scores` are NaN for a class that a fold's model never met."""
    if np.isnan(scores).all():
        return None
    if hasattr(model, "predict_proba"):
        return np.nan_to_num(scores)
    scores = np.nan_to_num(scores, nan=float(np.nanmin(scores)))
    return softmax(scores / fit_temperature(scores, places))
