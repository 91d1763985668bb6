"""Scoring with a model that a user trained on age classes."""

import os
import warnings
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from scribblescope.core.errors import InputError
from scribblescope.figures.goodenough import CODES, age_equivalent_months
from scribblescope.figures.methods import METHODS
from scribblescope.figures.methods.age_classes import SCORES_PER_YEAR, YEARS, lowest_score
from scribblescope.figures.methods.base import FigureSample
from scribblescope.figures.methods.refitted import Refitted
from scribblescope.figures.reasons import Reason, describe_reasons
from scribblescope.figures.result import FigureScore
from scribblescope.learning.method import Method, check_fitted
from scribblescope.learning.model_files import load_model


@dataclass(frozen=True)
class FigureModel:
    """`outdated` says that it learned from what an earlier shipped model made of the pages."""

    method: Method
    years_per_class: int
    outdated: bool = False

    def rescore(self, shipped: FigureScore) -> FigureScore:
        """Replace a page's score and range by this model's. Its items and status stay.

        The score is the median, and the range the middle 90%, with each class's probability
        spread evenly over that class's scores.
        """
        if shipped.score is None or shipped.status == "not_a_person":
            return shipped
        sample = FigureSample.from_score(shipped)
        span = SCORES_PER_YEAR * self.years_per_class
        scores = (
            np.array([lowest_score(year) for year in self.method.classes_])[:, None]
            + np.arange(span)
        ).ravel()
        chances = np.repeat(self.method.predict_proba([sample])[0], span) / span
        low, score, high = scores[np.searchsorted(chances.cumsum(), [0.05, 0.5, 0.95])].tolist()
        result = replace(shipped, score=score, score_low=low, score_high=high)
        outside = (shipped.score_high or 0) < scores[0] or (shipped.score_low or 0) > scores[-1]
        # Points and items mean what they did, but pictures that are made differently do not.
        checks = {
            Reason.OUTSIDE_CLASSES: outside,
            Reason.RETRAIN: self.outdated and not isinstance(self.method, Refitted),
        }
        if any(checks.values()):
            reasons = (*shipped.reasons, *(reason for reason in checks if checks[reason]))
            return replace(result, status="review", reasons=reasons, age_equivalent_months=None)
        has_age = shipped.age_equivalent_months is not None
        return replace(
            result, age_equivalent_months=age_equivalent_months(score) if has_age else None
        )


def as_figure_model(model: Any) -> FigureModel:
    """The model that a caller's `model=` stands for.

    A fitted classifier whose classes are all even years is taken to have learned pairs of years.
    """
    if isinstance(model, FigureModel):
        return model
    if isinstance(model, str | os.PathLike):
        return load_figure_model(model)
    check_fitted(model, YEARS, "the years 4 to 11")
    return FigureModel(model, 1 if any(year % 2 for year in model.classes_) else 2)


def load_figure_model(path: str | os.PathLike[str]) -> FigureModel:
    """Open a model file that `train figures` made, once for many calls.

    Args:
        path: The model file. One that is outdated gives a warning.

    Example:
        >>> score("examples/figures", model=load_figure_model("mine.model"))
    """
    probe = FigureSample(np.full((64, 64), 255, dtype=np.uint8), 0, np.zeros(len(CODES)))
    loaded = load_model(Path(path), "figures", METHODS.find, probe)
    data = loaded.description.get("data")
    merged = isinstance(data, dict) and data.get("age_classes") == 4
    if not np.isin(loaded.method.classes_, YEARS).all():
        raise InputError("the model's classes are not the years 4 to 11", str(path))
    outdated = loaded.description.get("fed_by") != loaded.method.fed_by()
    if outdated:
        warnings.warn(f"{path}: {describe_reasons([Reason.RETRAIN])}", stacklevel=2)
    return FigureModel(loaded.method, 2 if merged else 1, outdated)
