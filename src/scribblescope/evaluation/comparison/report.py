"""The report that sets methods side by side."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from scribblescope.evaluation.comparison import plots
from scribblescope.evaluation.comparison.comparing import Comparison
from scribblescope.evaluation.comparison.html import check_folder, write_page
from scribblescope.evaluation.comparison.trials import Trial
from scribblescope.evaluation.datasets.dataset import Dataset
from scribblescope.tables.results import Row, names_of
from scribblescope.tables.writing import save_csv

_TABLES: dict[str, Sequence[str]] = {
    "summary": names_of(Comparison.columns),
    "per_class": ("method", "class", "samples", "precision", "recall", "f1"),
    "confusion": ("method", "label", "answer", "samples"),
    "predictions": ("method", "sample", "child", "fold", "label", "answer", "confidence"),
    "accuracy_by_k": ("method", "k", "accuracy"),
    "search": ("method", "settings", "inner_accuracy", "folds_won"),
}
_COUNT_COLUMNS = ("class", "mean_words", "deviation", "upper_limit")


def check_report_folder(folder: Path, data: Dataset, *, overwrite: bool) -> None:
    counts = {file.stem: _COUNT_COLUMNS for file in folder.glob("ckp_counts_*.csv")}
    check_folder(folder, "report.html", _TABLES | counts, data, overwrite)


def write_comparison(folder: Path, comparison: Comparison, *, overwrite: bool) -> Path:
    """Write report.html and the CSV files, and return the report's path."""
    data, trials = comparison.data, list(comparison.values())
    check_report_folder(folder, data, overwrite=overwrite)
    tables: dict[str, list[Row]] = {name: [] for name in _TABLES}
    tables["summary"] += comparison.rows()
    for trial in trials:
        for name, row in _describe(trial, comparison):
            tables[name].append((trial.title, *row))
    for name, rows in tables.items():
        save_csv(folder / f"{name}.csv", _TABLES[name], rows)
    pictures, counts = _task_parts(data, trials)
    for number, rows in enumerate(counts.values(), 1):
        save_csv(folder / f"ckp_counts_{number}.csv", _COUNT_COLUMNS, rows)
    neighbours = [trial for trial in trials if trial.accuracy_by_k]
    return write_page(
        folder / "report.html",
        data,
        trials,
        folds=len(comparison.splits),
        tables=tables,
        accuracy=plots.as_address(comparison.plot()),
        confusions=[plots.plot_confusion(t.metrics.confusion, data.classes) for t in trials],
        by_k=plots.plot_accuracy_by_k(neighbours) if neighbours else None,
        pictures=pictures,
        counts=counts,
    )


def _task_parts(
    data: Dataset, trials: Sequence[Trial]
) -> tuple[list[tuple[str, str]], dict[str, list[Row]]]:
    """Captioned pictures of the data, and each key-point method's table by its title."""
    if data.task == "scribbles":
        from scribblescope.evaluation.comparison.stroke_plots import plot_strokes

        return list(plot_strokes(data)), {}
    from scribblescope.evaluation.comparison.figure_plots import count_table, plot_key_points
    from scribblescope.figures.methods.ckp import CountingKeyPoints

    fitted = {t.title: t.first for t in trials if isinstance(t.first, CountingKeyPoints)}
    caption = "The ORB key points of one drawing of each class, at 120 x 240 pixels."
    pictures = [(caption, plot_key_points(method, data)) for method in list(fitted.values())[:1]]
    return pictures, {title: list(count_table(method, data)) for title, method in fitted.items()}


def _describe(trial: Trial, comparison: Comparison) -> Iterator[tuple[str, Row]]:
    """One method's rows, each with its table's name."""
    data, found = comparison.data, trial.metrics
    classes = data.classes.tolist()
    each_class = zip(classes, found.support, found.precision, found.recall, found.f1, strict=True)
    for label, support, *values in each_class:
        yield "per_class", (data.class_names[label], int(support), *map(_number, values))
    for (row, column), count in np.ndenumerate(found.confusion):
        yield "confusion", (classes[row], classes[column], int(count))
    folds = {
        at: fold for fold, (_, test) in enumerate(comparison.splits, 1) for at in test.tolist()
    }
    for at, (own, answer) in enumerate(zip(data.examples, trial.answers.tolist(), strict=True)):
        chances = trial.probabilities
        confidence = None if chances is None else _number(chances[at, classes.index(answer)])
        yield "predictions", (own.name, own.child, folds[at], own.label, answer, confidence)
    for k, accuracy in trial.accuracy_by_k.items():
        yield "accuracy_by_k", (k, _number(accuracy))
    scores = np.array([[score for _, score in search] for search in trial.searches])
    for place, (settings, _) in enumerate(trial.searches[0] if trial.searches else ()):
        text = ", ".join(f"{key}={value}" for key, value in settings.items())
        wins = int((scores.argmax(axis=1) == place).sum())
        yield "search", (text, _number(scores[:, place].mean()), wins)


def _number(value: Any) -> float | None:
    return None if np.isnan(value) else round(float(value), 6)
