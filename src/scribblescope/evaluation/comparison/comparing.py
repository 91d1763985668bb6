"""`compare`: several methods, tested on the same folds."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from scribblescope.core.errors import InputError, has_modules, how_to_install
from scribblescope.core.progress import announce
from scribblescope.evaluation.comparison.choosing import REGISTRIES, as_method
from scribblescope.evaluation.comparison.trials import (
    BASELINE,
    Trial,
    check_dataset,
    guard_against_seen,
    list_caveats,
    run_baseline,
    run_trial,
    uses_shipped,
)
from scribblescope.evaluation.datasets.dataset import Dataset
from scribblescope.learning.method import Splits
from scribblescope.learning.networks import TRAINING_MODULES
from scribblescope.tables.results import Cells, Column, Plotted, Row

if TYPE_CHECKING:
    from scribblescope.core.plots import Plot


class Comparison(Plotted, dict[str, Trial]):
    """Each method's `Trial` by its name, and last the majority class's."""

    columns = (
        Column("method", str, "The method's name."),
        Column("accuracy", float, "The share of right answers, each given out of fold."),
        Column("accuracy_low", float, "The low end of its 95% interval."),
        Column("accuracy_high", float, "The high end of its 95% interval."),
        Column("balanced_accuracy", float, "The mean of the classes' recalls."),
        Column("macro_f1", float, "The mean of the classes' F1."),
        Column("train_s_per_fold", float, "The time to train on one fold.", "s"),
        Column("predict_ms_per_sample", float, "The time to answer one sample.", "ms"),
    )

    def __init__(self, trials: Iterable[Trial], data: Dataset, splits: Splits) -> None:
        super().__init__((trial.title, trial) for trial in trials)
        self.data, self.splits = data, splits

    @property
    def notes(self) -> list[str]:
        """What to know before trusting the figures."""
        return list_caveats(self.data, self.values())

    def records(self) -> Iterator[Cells]:
        for title, trial in self.items():
            found = trial.metrics
            shares = (found.accuracy, *found.interval, found.balanced_accuracy, found.macro_f1)
            times = (trial.train_seconds, 1000 * trial.predict_seconds)
            row: Row = (title, *(round(x, 6) for x in shares), *(float(f"{x:.3g}") for x in times))
            yield {column.name: cell for column, cell in zip(self.columns, row, strict=True)}

    def plot(self) -> "Plot":
        """A Matplotlib figure of each method's accuracy, with its interval."""
        from scribblescope.evaluation.comparison.plots import plot_accuracy

        return plot_accuracy(list(self.values()))

    def save(self, folder: str | os.PathLike[str], *, overwrite: bool = False) -> Path:
        """Write report.html and its CSV files, as the command does, and give the report's path."""
        from scribblescope.evaluation.comparison.report import write_comparison

        return write_comparison(Path(folder), self, overwrite=overwrite)

    def __repr__(self) -> str:
        found = (f"{title} {trial.metrics.accuracy:.1%}" for title, trial in self.items())
        return f"<Comparison on {len(self.data.examples):,} samples: {'; '.join(found)}>"


def compare(
    data: Dataset,
    methods: Mapping[str, Any] | Iterable[str] | None = None,
    *,
    folds: int = 5,
    seed: int = 0,
    search: bool = False,
) -> Comparison:
    """Cross-validate methods, keeping each child on one side of every split.

    Args:
        data: From `load_dataset`.
        methods: Any scikit-learn classifiers by name, or the names of ours, as in
            "svm:c=10". Each gets the samples as they are, so one that needs rows of numbers goes
            after `StrokeFeatures` or `PageFeatures` in a pipeline. They are cloned, and yours stay
            unfitted. None tries all of ours that can be tested fairly here.
        folds: How many, unless the data has its own.
        seed: For the folds, and for the methods given by name.
        search: Whether the methods given by name search their settings.

    Returns:
        The trials by name, beside always answering the commonest class. If a method rests on a
        shipped model that learned from these samples, it warns that its figures are inflated.

    Example:
        >>> mine = make_pipeline(StrokeFeatures(), RandomForestClassifier())
        >>> compare(data, {"mine": mine, "theirs": "svm"}).to_pandas()
    """
    check_dataset(data)
    names = _usual_names(data) if methods is None else methods
    given = names if isinstance(names, Mapping) else _by_name(names)
    if BASELINE in given:
        raise InputError(f"{BASELINE!r} is the baseline's name; give your method another")
    chosen = {
        str(title): as_method(data.task, method, seed=seed, search=search)
        for title, method in given.items()
    }
    guard_against_seen(data, chosen)
    splits, trials = data.splits(folds, seed), []
    for title, method in chosen.items():
        announce(f"Testing {title}...")
        trials.append(run_trial(title, method, data, splits, by_k=True))
    return Comparison([*trials, run_baseline(data, splits)], data, splits)


def _by_name(names: Any) -> dict[str, str]:
    listed = list(names) if isinstance(names, list | tuple | set) else [names]
    if not all(isinstance(name, str) for name in listed):
        raise InputError('give classifiers in a dict, as in {"mine": classifier}')
    return {name: name for name in listed}


def _usual_names(data: Dataset) -> list[str]:
    registry = REGISTRIES[data.task]
    methods = {name: registry.find(name)() for name in registry.homes}
    missing = [
        n for n, m in methods.items() if m.needs_torch and not has_modules(*TRAINING_MODULES)
    ]
    if missing:
        announce(f"Left out {', '.join(missing)}: they need scribblescope's [train] extra.")
        announce(how_to_install("train"))
    unfair = [n for n, m in methods.items() if data.trained_shipped and uses_shipped(m)]
    if unfair:
        announce(
            f"Left out {', '.join(unfair)}: the shipped model learned from these very drawings."
        )
    return [name for name in methods if name not in missing + unfair]
