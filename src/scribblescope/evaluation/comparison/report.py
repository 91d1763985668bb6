"""The report that sets methods side by side."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from scribblescope.evaluation.comparison import plots
from scribblescope.evaluation.comparison.html import Sheet, write_page
from scribblescope.evaluation.comparison.trials import Splits, Trial
from scribblescope.evaluation.datasets.dataset import Dataset
from scribblescope.tables.writing import Row


def write_comparison(folder: Path, data: Dataset, splits: Splits, trials: Sequence[Trial]) -> Path:
    """Write report.html and the CSV files, and return the report's path."""
    sheets = {sheet.name: sheet for sheet in _sheets(data, splits, trials)}
    pictures, counts = _task_parts(data, trials)
    for sheet in (*sheets.values(), *counts.values()):
        sheet.save(folder)
    neighbours = [trial for trial in trials if trial.accuracy_by_k]
    return write_page(
        folder / "report.html",
        data,
        uses_shipped=any(trial.first and trial.first.name == "default" for trial in trials),
        folds=len(splits),
        trials=trials,
        sheets=sheets,
        accuracy=plots.plot_accuracy(trials),
        confusions=[
            plots.plot_confusion(trial.metrics.confusion, data.classes) for trial in trials
        ],
        by_k=plots.plot_accuracy_by_k(neighbours) if neighbours else None,
        pictures=pictures,
        counts=counts,
    )


def _task_parts(
    data: Dataset, trials: Sequence[Trial]
) -> tuple[list[tuple[str, str]], dict[str, Sheet]]:
    if data.task == "scribbles":
        from scribblescope.evaluation.comparison.stroke_plots import plot_strokes

        return list(plot_strokes(data)), {}
    from scribblescope.evaluation.comparison.figure_plots import (
        COUNT_COLUMNS,
        count_table,
        plot_key_points,
    )
    from scribblescope.figures.methods.ckp import CountingKeyPoints

    fitted = {t.title: t.first for t in trials if isinstance(t.first, CountingKeyPoints)}
    caption = "The ORB key points of one drawing of each class, at 120 x 240 pixels."
    pictures = [(caption, plot_key_points(method, data)) for method in list(fitted.values())[:1]]
    return pictures, {
        title: Sheet(f"ckp_counts_{number}", COUNT_COLUMNS, list(count_table(method, data)))
        for number, (title, method) in enumerate(fitted.items(), 1)
    }


def _sheets(data: Dataset, splits: Splits, trials: Sequence[Trial]) -> Iterator[Sheet]:
    classes, names = data.classes.tolist(), data.class_names
    yield Sheet(
        "summary",
        [
            "method",
            "accuracy",
            "accuracy_low",
            "accuracy_high",
            "balanced_accuracy",
            "macro_f1",
            "train_s_per_fold",
            "predict_ms_per_sample",
        ],
        [_summary_row(trial) for trial in trials],
    )
    yield Sheet(
        "per_class",
        ("method", "class", "samples", "precision", "recall", "f1"),
        [
            (trial.title, names[label], int(support), *map(_number, values))
            for trial in trials
            for m in [trial.metrics]
            for label, support, *values in zip(
                classes, m.support, m.precision, m.recall, m.f1, strict=True
            )
        ],
    )
    yield Sheet(
        "confusion",
        ("method", "label", "answer", "samples"),
        [
            (trial.title, classes[row], classes[column], int(count))
            for trial in trials
            for (row, column), count in np.ndenumerate(trial.metrics.confusion)
        ],
    )
    folds = {at: fold for fold, (_, test) in enumerate(splits, 1) for at in test.tolist()}
    yield Sheet(
        "predictions",
        ("method", "sample", "child", "fold", "label", "answer", "confidence"),
        [
            (
                trial.title,
                e.name,
                e.child,
                folds[at],
                e.label,
                classes[p.argmax()],
                _number(p.max()),
            )
            for trial in trials
            for at, (e, p) in enumerate(zip(data.examples, trial.probabilities, strict=True))
        ],
    )
    by_k = [(t.title, k, _number(value)) for t in trials for k, value in t.accuracy_by_k.items()]
    yield Sheet("accuracy_by_k", ("method", "k", "accuracy"), by_k)
    searched = [row for trial in trials for row in _search_rows(trial)]
    yield Sheet("search", ("method", "settings", "inner_accuracy", "folds_won"), searched)


def _summary_row(trial: Trial) -> Row:
    metrics = trial.metrics
    quality = (metrics.accuracy, *metrics.interval, metrics.balanced_accuracy, metrics.macro_f1)
    times = (trial.train_seconds, 1000 * trial.predict_seconds)
    return (trial.title, *map(_number, quality), *(float(f"{value:.3g}") for value in times))


def _search_rows(trial: Trial) -> Iterator[Row]:
    if not trial.searches:
        return
    scores = np.array([[score for _, score in search] for search in trial.searches])
    for place, (settings, _) in enumerate(trial.searches[0]):
        text = ", ".join(f"{key}={value}" for key, value in settings.items())
        wins = int((scores.argmax(axis=1) == place).sum())
        yield trial.title, text, _number(scores[:, place].mean()), wins


def _number(value: Any) -> float | None:
    return None if np.isnan(value) else round(float(value), 6)
