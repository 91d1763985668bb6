"""From the network's log-odds to item probabilities, a total, its 90% range, and what to check."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import orjson

from scribblescope.core.arrays import Floats
from scribblescope.figures.goodenough import CODES, ITEMS, MAX_SCORE
from scribblescope.learning.probabilities import to_probability

COVERAGE = 0.9
CLEARLY_A_PERSON = 0.8  # under this chance, the items fade with it and a person must look

_NEEDS = [(i, CODES.index(need)) for i, item in enumerate(ITEMS) for need in item.needs]
_EDGES = np.arange(MAX_SCORE + 1) + 0.5
# Checking stops when the items that are left put the total out by less than a floor, plus a share
# of the doubt that there was. Both were set so that a review is short and leaves little error.
_CHECKED_FLOOR = 0.23
_CHECKED_SHARE = 0.3


@dataclass(frozen=True, slots=True)
class Calibration:
    """What was fitted on drawings that the network had not seen.

    Log-odds are scaled by `gain`, moved by `offsets`, and moved together by `stretch` for each
    point of the total, which undoes the pull toward the middle. `spread` weighs the terms of
    `describe_doubt`, whose sum is the logarithm of the range's half width. `unlearned` are the
    items with too few examples, and `highest` is the highest score with enough examples near it.
    """

    gain: float
    offsets: list[float]
    stretch: float
    spread: list[float]
    person_threshold: float
    unlearned: list[str]
    highest: int

    @classmethod
    def parse(cls, data: bytes) -> Self:
        return cls(**orjson.loads(data))


@dataclass(frozen=True, slots=True, eq=False)
class Total:
    is_person: bool
    score: int
    low: int
    high: int
    items: Floats


def compute_items(log_odds: Floats, calibration: Calibration) -> Floats:
    """Probabilities (..., 51), none of them above that of an item that it needs."""
    first = to_probability(log_odds).sum(axis=-1, keepdims=True)
    shift = np.array(calibration.offsets) + calibration.stretch * (first - 15)
    items = to_probability(calibration.gain * log_odds + shift)
    for item, need in _NEEDS:
        items[..., item] = np.minimum(items[..., item], items[..., need])
    return items


def describe_doubt(items: Floats) -> Floats:
    """What a total's error depends on (..., 3): how unsure its items are, and its size."""
    deviation = np.sqrt(0.25 + (items * (1 - items)).sum(axis=-1))
    return np.stack([np.ones_like(deviation), np.log(deviation), items.sum(axis=-1) / 20], axis=-1)


def compute_total(log_odds: Floats, person: float, shape: float, calibration: Calibration) -> Total:
    """Apply the class A rule, or add up the items. The range allows for either being wrong."""
    items = compute_items(log_odds, calibration)
    reach = np.exp(describe_doubt(items) @ calibration.spread)
    tail = (1 - COVERAGE) / 2
    as_person = to_probability((_EDGES - items.sum()) / reach * np.log((1 - tail) / tail))
    # Doubt about the class is let into the range only where it could change the verdict.
    weight = float(np.interp(person, [0.1, 0.9], [0, 1]))
    at_most = weight * as_person + (1 - weight) * np.where(_EDGES < 1, 0.5, 1)
    low, high = np.minimum(np.searchsorted(at_most, [tail, 1 - tail]), MAX_SCORE).tolist()
    is_person = person >= calibration.person_threshold
    items = items * min(1, person / CLEARLY_A_PERSON)
    score = max(1, round(float(items.sum()))) if is_person else int(shape > 0.5)
    return Total(is_person, score, min(low, score), max(high, score), items)


def choose_items_to_check(items: Floats) -> tuple[str, ...]:
    """The few items whose answers would most reduce the doubt about the total, worst first."""
    doubt = items * (1 - items)
    order = np.argsort(-doubt, kind="stable")
    left = np.sqrt(doubt[order][::-1].cumsum()[::-1])  # before each is answered
    return tuple(CODES[item] for item in order[left > _CHECKED_FLOOR + _CHECKED_SHARE * left[0]])
