"""What every trainable method shares: the scikit-learn interface, search and calibration."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from functools import partial
from typing import Any, ClassVar, Self, TypeVar, dataclass_transform

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.model_selection import StratifiedGroupKFold
from sklearn.utils.validation import check_is_fitted

from scribblescope.core.arrays import Floats, Ints
from scribblescope.core.errors import InputError, ValidityWarning, require_extra
from scribblescope.core.progress import track
from scribblescope.learning.networks import TRAINING_MODULES
from scribblescope.learning.probabilities import fit_temperature, softmax

T = TypeVar("T")

State = dict[str, Any]
"""What a method learned: arrays of numbers, and perhaps a `Network`. Nothing else is saved."""

Splits = list[tuple[Ints, Ints]]
"""(train, test) pairs of samples' places."""

SPLIT_BY_SAMPLE = (
    "Too few children or drawings share a class to keep them apart within training, so the search "
    "and the calibration split by sample. The model's confidence is likely too high."
)


def setting(default: T, **limits: Any) -> T:
    """A method's setting, with its `least` and `most` values or its `choices`."""
    return field(default=default, metadata=limits)


@dataclass_transform(eq_default=False, kw_only_default=True)
def estimator(cls: type[T]) -> type[T]:
    """Give a method the constructor that scikit-learn expects, from its fields."""
    return dataclass(eq=False, repr=False, kw_only=True)(cls)


@estimator
class Method(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A classifier of strokes or figures. Subclasses give `_prepare`, `_learn` and `_scores`."""

    name: ClassVar[str]
    source: ClassVar[str]
    guesses: ClassVar[str] = ""
    """What its paper leaves open, and what was chosen."""

    needs_torch: ClassVar[bool] = False
    uses_shipped: ClassVar[bool] = False
    """Whether it rests on a shipped model, and so has met that model's training samples."""

    holds_samples: ClassVar[bool] = False
    """Whether the fitted model contains training samples, and so is personal data."""

    gives_probabilities: ClassVar[bool] = False
    """Whether `_scores` are log probabilities. Others are calibrated on held-out samples."""

    seed: int = 0
    search: bool = False

    def _prepare(self, sample: Any) -> Any:
        """Check one sample, and reduce it to what the method looks at."""
        raise NotImplementedError

    def _learn(self, samples: list[Any], labels: Ints) -> State:
        """Learn from prepared samples; `labels` are places in `classes_`."""
        raise NotImplementedError

    def _scores(self, samples: list[Any]) -> Floats:
        """(samples, classes), higher for likelier."""
        raise NotImplementedError

    def fed_by(self) -> str | None:
        """The version of the shipped model, if any, that makes its samples from users' files."""
        return None

    def candidates(self) -> list[dict[str, Any]]:
        """The settings that `search` tries."""
        return []

    def check_settings(self) -> None:
        """Refuse a setting out of range, or a missing extra, before any work starts."""
        if self.needs_torch:
            require_extra("train", f"training {self.name} takes PyTorch, and so", *TRAINING_MODULES)
        self.check_ranges()

    def check_ranges(self) -> None:
        for entry in fields(self):
            value, least = getattr(self, entry.name), entry.metadata.get("least", 0)
            choices, most = entry.metadata.get("choices"), entry.metadata.get("most", 2**32 - 1)
            if choices and value not in choices:
                raise InputError(f"{entry.name} must be one of {', '.join(choices)}, not {value!r}")
            if isinstance(value, int | float) and not least <= value <= most:
                raise InputError(f"{entry.name} cannot be {value}")

    def fit(self, X: Sequence[Any], y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Learn. Samples of one group, such as a child, stay together in any inner split."""
        self.check_settings()
        labels = np.asarray(y)
        if labels.shape != (len(X),):
            raise InputError(f"there are {len(X)} samples but {labels.size} labels")
        if len(np.unique(labels)) < 2:
            raise InputError("training needs samples of two classes or more")
        members = np.arange(len(labels)) if groups is None else np.asarray(groups)
        if members.shape != labels.shape:
            raise InputError(f"there are {len(X)} samples but {members.size} groups")
        self.classes_: NDArray[Any]
        self.state_: State
        self.search_results_, self.chosen_ = [], {}
        self.notes_: list[str] = []
        splits = partial(self._inner_splits, labels, members)
        if self.search and self.candidates():
            self.search_results_ = self._search(X, labels, splits(3))
            self.chosen_ = max(self.search_results_, key=lambda result: result[1])[0]
        tuned = self._tuned()
        samples = tuned.prepare(X)
        self.temperature_ = 1.0
        if not self.gives_probabilities:
            self.temperature_ = tuned._calibrate(samples, labels, splits(4))
        tuned._fit_prepared(samples, labels)
        self.classes_, self.state_ = tuned.classes_, tuned.state_
        return self

    def predict_proba(self, X: Sequence[Any]) -> Floats:
        check_is_fitted(self, "state_")
        if not len(X):
            return np.empty((0, len(self.classes_)))
        tuned = self._tuned()
        tuned.classes_, tuned.state_ = self.classes_, self.state_
        return softmax(tuned._scores(tuned.prepare(X)) / self.temperature_)

    def predict(self, X: Sequence[Any]) -> NDArray[Any]:
        best = self.predict_proba(X).argmax(axis=1)
        answers: NDArray[Any] = self.classes_[best]
        return answers

    def prepare(self, X: Sequence[Any]) -> list[Any]:
        return [self._prepare(sample) for sample in X]

    def _tuned(self, **settings: Any) -> Self:
        tuned: Self = clone(self).set_params(**(settings or self.chosen_))
        return tuned

    def _fit_prepared(self, samples: list[Any], labels: NDArray[Any]) -> Self:
        self.classes_, places = np.unique(labels, return_inverse=True)
        self.state_ = self._learn(samples, places)
        return self

    def _try(self, samples: list[Any], labels: NDArray[Any], train: Ints, test: Ints) -> Floats:
        self._fit_prepared([samples[at] for at in train], labels[train])
        return self._scores([samples[at] for at in test])

    def _calibrate(self, samples: list[Any], labels: NDArray[Any], splits: Splits) -> float:
        train, test = splits[0]
        known = test[np.isin(labels[test], labels[train])]
        scores = self._try(samples, labels, train, known)
        return fit_temperature(scores, np.searchsorted(self.classes_, labels[known]))

    def _search(
        self, X: Sequence[Any], labels: NDArray[Any], splits: Splits
    ) -> list[tuple[dict[str, Any], float]]:
        candidates, results = self.candidates(), []
        for settings in track(candidates, "Searching", len(candidates)):
            trial, right = self._tuned(**settings), []
            samples = trial.prepare(X)
            for train, test in splits:
                best = trial._try(samples, labels, train, test).argmax(axis=1)
                right += list(trial.classes_[best] == labels[test])
            results.append((settings, float(np.mean(right))))
        return results

    def _inner_splits(self, labels: NDArray[Any], groups: NDArray[Any], count: int) -> Splits:
        """Split by group or, where that leaves no class on both sides, by sample."""
        for members in (groups, np.arange(len(labels))):
            splits = [
                (train, test)
                for train, test in split_by_group(labels, members, count, self.seed)
                if len(np.unique(labels[train])) > 1 and np.isin(labels[test], labels[train]).any()
            ]
            if splits:
                if members is not groups and SPLIT_BY_SAMPLE not in self.notes_:
                    self.notes_.append(SPLIT_BY_SAMPLE)
                    warnings.warn(SPLIT_BY_SAMPLE, ValidityWarning, stacklevel=3)
                return splits
        raise InputError("training needs two samples or more of each class")


def check_fitted(method: Any, classes: Sequence[int], described: str) -> None:
    """Refuse as a model anything but a fitted classifier, with probabilities, of `classes`."""
    name = type(method).__name__
    if not hasattr(method, "predict_proba"):
        raise InputError(f"a {name} cannot be the model, since it has no predict_proba")
    if not hasattr(method, "classes_"):
        raise InputError(f"this {name} has not been fitted; call its fit first")
    if not all(label in classes for label in method.classes_):
        raise InputError(f"the model's classes are not {described}")


def split_by_group(labels: NDArray[Any], groups: NDArray[Any], count: int, seed: int) -> Splits:
    """Up to `count` (train, test) pairs that keep each group whole and balance the classes."""
    count = min(count, len(np.unique(groups)), np.unique(labels, return_counts=True)[1].max())
    if count < 2:
        return []
    splitter = StratifiedGroupKFold(count, shuffle=True, random_state=seed)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")
        return [pair for pair in splitter.split(labels, labels, groups) if all(map(len, pair))]
