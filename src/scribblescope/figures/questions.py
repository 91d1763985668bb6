"""Which item to ask a person next, and the total from their answers and the model's chances.

The model's mistakes on one drawing go together: if it missed the fingers' outline, it has probably
missed the arms' too. So each item has a hidden normal value, which is above zero when the item
passes, and these values are correlated. An answer moves them all (assumed-density filtering), and
the next question is the one whose answer would move the total most.

    >>> chances = dict.fromkeys(CODES, 0.02) | {"1": 0.99, "2": 0.99, "3": 0.5}
    >>> weigh_answers(chances, {}).question
    '3'
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
import orjson
from scipy.special import ndtr, ndtri

from scribblescope.core.arrays import Floats
from scribblescope.figures.goodenough import CODES, ITEMS
from scribblescope.figures.reasons import Reason

TABLE_FILE = Path(__file__).with_name("questions.json")
FEWEST_ANSWERS = 3  # however sure the model is, a person looks before they sign

# Asking stops when the total's standard deviation is under a ceiling, and no answer would take a
# worthwhile part of a point off it. The last of the doubt is mostly lost in rounding.
_CEILING, _WORTHWHILE, _ROUNDING = 1.3, 0.04, 0.8
_SUREST = 0.001


def _find_needs() -> dict[str, tuple[str, ...]]:
    needs: dict[str, tuple[str, ...]] = {}
    for item in ITEMS:
        found = (code for need in item.needs for code in (*needs[need], need))
        needs[item.code] = tuple(dict.fromkeys(found))
    return needs


ALSO_PASS = _find_needs()  # by code, the items that must pass if it does
ALSO_FAIL = {code: tuple(c for c in CODES if code in ALSO_PASS[c]) for code in CODES}
_NEEDS = np.array([[need in ALSO_PASS[code] for need in CODES] for code in CODES])
_NEED_PAIRS = np.argwhere(_NEEDS).tolist()


@dataclass(frozen=True, eq=False)
class ErrorTable:
    """How the model's chances err on drawings that it has not seen.

    An item's hidden value has the mean `offsets + gains * to_normal(chance)`, each (51,), and a
    variance of 1. `loadings` (51, factors) times its transpose gives their correlations.
    """

    offsets: Floats
    gains: Floats
    loadings: Floats

    @classmethod
    def parse(cls, data: bytes) -> Self:
        """Read JSON that has a row for each code: its offset, its gain, then its loadings."""
        by_code = orjson.loads(data)
        rows = np.array([by_code[code] for code in CODES])
        return cls(rows[:, 0], rows[:, 1], rows[:, 2:])


@dataclass(frozen=True)
class Outlook:
    """Where a review stands. `passed` are the items that most likely pass, as many as the total.

    `deviation` is the total's standard deviation in points. `question` is the code to ask next,
    or None once the total is sure enough.
    """

    passed: tuple[str, ...]
    deviation: float
    question: str | None


def may_guide(status: str | None, reasons: Collection[str]) -> bool:
    """Whether a page's chances may stand in for answers: only if nothing was amiss with it.

    But a figure that runs off the edge is read no worse, and a doubtful one's chances show it.
    """
    harmless = {Reason.CUT_OFF, Reason.DOUBTFUL}
    return status == "scored" or (bool(reasons) and set(reasons) <= harmless)


def settle(answers: Mapping[str, bool]) -> dict[str, bool]:
    """Add what follows from the answers by the scale's rules. An answer itself is never changed.

    Example:
        >>> settle({"7e": True, "8a": False})
        {'7b': True, '8b': False, '7e': True, '8a': False}
    """
    following = {
        other: passes
        for code, passes in answers.items()
        for other in (ALSO_PASS if passes else ALSO_FAIL)[code]
    }
    return following | dict(answers)


def weigh_answers(
    chances: Mapping[str, float] | None,
    answers: Mapping[str, bool],
    table: ErrorTable | None = None,
) -> Outlook:
    """Give the likeliest total and the next question.

    Args:
        chances: The model's probability for each code. With None nothing is guessed: only answered
            items pass, and all the rest are asked in the scale's order.
        answers: Whether each item that a person has answered passes. They must not conflict.
        table: Replaces the shipped table, to measure another.
    """
    known = settle(answers)
    unknown = [code for code in CODES if code not in known]
    if chances is None or not unknown:
        passed = tuple(code for code in CODES if known.get(code))
        return Outlook(passed, len(unknown) ** 0.5 / 2, next(iter(unknown), None))
    table = table or load_table()
    mean = table.offsets + table.gains * to_normal(np.array([chances[code] for code in CODES]))
    covariance = table.loadings @ table.loadings.T
    np.fill_diagonal(covariance, 1)
    given = np.array([known.get(code, np.nan) for code in CODES], float)
    for item in np.flatnonzero(~np.isnan(given)):
        if given[item] or not (given[_NEEDS[item]] == 0).any():  # else it had no chance to pass
            step, shrink = _observe(mean[item], covariance[item, item], 2 * given[item] - 1)
            mean = mean + step * covariance[item]
            covariance = covariance - shrink * np.outer(covariance[item], covariance[item])
    now = _chances(mean, covariance.diagonal(), given)
    deviation = _deviation(covariance, now)
    likeliest = np.argsort(-now, kind="stable")[: round(now.sum())]  # needs come first in a tie
    passed = tuple(CODES[item] for item in sorted(likeliest))
    explained = np.where(
        np.isnan(given), now * (1 - now) * _swings(mean, covariance, given) ** 2, -1
    )
    gain = explained.max() / (2 * np.hypot(deviation, _ROUNDING))
    sure = len(answers) >= FEWEST_ANSWERS and deviation <= _CEILING and gain < _WORTHWHILE
    return Outlook(passed, deviation, None if sure else CODES[explained.argmax()])


@cache
def load_table() -> ErrorTable:
    """The table that `training.figures.questions` fitted for the shipped model."""
    return ErrorTable.parse(TABLE_FILE.read_bytes())


def to_normal(chances: Floats) -> Floats:
    """The mean at which a normal value of variance 1 is above zero with each chance."""
    return np.asarray(ndtri(chances.clip(_SUREST, 1 - _SUREST)))


def density(values: Floats) -> Floats:
    """The standard normal density."""
    return np.asarray(np.exp(-(values**2) / 2) / np.sqrt(2 * np.pi))


def _observe(mean: Floats, variance: Floats, sign: float) -> tuple[Floats, Floats]:
    """How far learning a value's sign moves the means, and shrinks the covariances, of others."""
    margin = sign * mean / np.sqrt(variance)
    surprise = density(margin) / ndtr(margin)
    return sign * surprise / np.sqrt(variance), surprise * (surprise + margin) / variance


def _chances(mean: Floats, variance: Floats, given: Floats) -> Floats:
    """Probabilities (..., 51): what is given, and never more than for an item that is needed."""
    chances = np.where(np.isnan(given), ndtr(mean / np.sqrt(variance)).clip(1e-9, 1 - 1e-9), given)
    for item, need in _NEED_PAIRS:
        chances[..., item] = np.minimum(chances[..., item], chances[..., need])
    return chances


def _deviation(covariance: Floats, chances: Floats) -> float:
    """The total's standard deviation, to first order in the correlations."""
    slopes = density(to_normal(chances)) / np.sqrt(covariance.diagonal()) * (chances % 1 > 0)
    shared = slopes @ covariance @ slopes - slopes**2 @ covariance.diagonal()
    return float(np.sqrt(np.maximum(chances @ (1 - chances) + shared, 0)))


def _swings(mean: Floats, covariance: Floats, given: Floats) -> Floats:
    """For each item, the expected total if it passes less the expected total if it fails."""
    variance, itself = covariance.diagonal(), np.eye(len(CODES), dtype=bool)
    totals = []
    for passes, follows in ((1, _NEEDS), (0, _NEEDS.T)):
        step, shrink = _observe(mean, variance, 2 * passes - 1)
        means = mean + step[:, None] * covariance
        variances = variance - shrink[:, None] * covariance**2
        totals.append(_chances(means, variances, np.where(follows | itself, passes, given)).sum(1))
    return np.asarray(totals[0] - totals[1])
