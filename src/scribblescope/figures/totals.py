"""From the network's log-odds to item probabilities, a total and its 90% range."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import orjson

from scribblescope.core.arrays import Floats
from scribblescope.figures.goodenough import CODES, ITEMS, MAX_SCORE
from scribblescope.figures.network import to_probability

COVERAGE = 0.9
CLEARLY_A_PERSON = 0.8  # under this chance, the items fade with it and a person must look

_NEEDS = [(i, CODES.index(need)) for i, item in enumerate(ITEMS) for need in item.needs]
_UNLEARNED_WEIGHT = 2  # an unlearned item's chance is itself a guess, so its variance counts twice
_EDGES = np.arange(MAX_SCORE + 1) + 0.5


@dataclass(frozen=True, slots=True)
class Calibration:
    """What was fitted on drawings that the network had not seen.

    Log-odds are scaled by `gain`, moved by `offsets`, and moved together by `stretch` for each
    point of the total, which undoes the pull toward the middle. At the totals in `knots`, the
    range reaches `below` and `above` standard deviations. `unlearned` are the items with too few
    examples, and `highest` is the highest score with enough examples around it.
    """

    version: str
    gain: float
    offsets: list[float]
    stretch: float
    knots: list[float]
    below: list[float]
    above: list[float]
    person_threshold: float
    unlearned: list[str]
    highest: int

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(**orjson.loads(path.read_bytes()))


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
    shift = np.array(calibration.offsets) + calibration.stretch * (first - 10)
    items = to_probability(calibration.gain * log_odds + shift)
    for item, need in _NEEDS:
        items[..., item] = np.minimum(items[..., item], items[..., need])
    return items


def compute_deviation(items: Floats, calibration: Calibration) -> Floats:
    """How far the total could be out if the items were independent, in points."""
    weights = np.where(np.isin(CODES, calibration.unlearned), _UNLEARNED_WEIGHT, 1)
    return np.asarray(np.sqrt(0.25 + (weights * items * (1 - items)).sum(axis=-1)))


def compute_total(log_odds: Floats, person: float, shape: float, calibration: Calibration) -> Total:
    """Apply the class A rule, or add up the items. The range allows for either being wrong."""
    items = compute_items(log_odds, calibration)
    expected, deviation = float(items.sum()), float(compute_deviation(items, calibration))
    below, above = (
        np.interp(expected, calibration.knots, reach)
        for reach in (calibration.below, calibration.above)
    )
    tail = (1 - COVERAGE) / 2
    distance = (_EDGES - expected) / deviation / np.where(expected > _EDGES, below, above)
    as_person = to_probability(distance * np.log((1 - tail) / tail))
    # Doubt about the class is let into the range only where it could change the verdict.
    weight = float(np.interp(person, [0.1, 0.9], [0, 1]))
    at_most = weight * as_person + (1 - weight) * np.where(_EDGES < 1, 0.5, 1)
    low, high = np.minimum(np.searchsorted(at_most, [tail, 1 - tail]), MAX_SCORE).tolist()
    is_person = person >= calibration.person_threshold
    items = items * min(1, person / CLEARLY_A_PERSON)
    score = max(1, round(float(items.sum()))) if is_person else int(shape > 0.5)
    return Total(is_person, score, min(low, score), max(high, score), items)
