"""Fit the probabilities, the range and the class A threshold on drawings that were held out."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import orjson
from scipy.optimize import brentq, minimize

from scribblescope.core.arrays import Floats
from scribblescope.figures.goodenough import CODES
from scribblescope.figures.totals import COVERAGE, Calibration, compute_items, describe_doubt
from scribblescope.learning.probabilities import to_probability
from training.figures.data import NEVER_TRAINED_ON, Sample
from training.figures.held_out import find_folder, look_at

_MIN_EXAMPLES = 20  # clear passes, for an item to count as learned
_MIN_HIGHER = 5  # drawings at or above a score, for it to count as within the evidence
_DETAILED = 20  # points; the errors of such figures have the longer tail
_PEOPLE_LOST = 0.02  # the share of real figures that may be called not a person


def calibrate(samples: list[Sample], work: Path) -> None:
    """Write each model's calibration, from the folds that it is not measured on."""
    people = [
        (sample, seen)
        for sample, seen in zip(samples, look_at(samples, work, "all"), strict=True)
        if sample.is_person == 1 and sample.score >= 0 and seen.figure
    ]
    for fold in range(NEVER_TRAINED_ON + 1):
        own = [pair for pair in people if pair[0].fold not in (fold, NEVER_TRAINED_ON)]
        calibration = fit_calibration(
            np.array([seen.figure.reading.items for _, seen in own], float),
            np.array([seen.person for _, seen in own]),
            np.array([sample.items for sample, _ in own]),
        )
        (find_folder(work, fold) / "calibration.json").write_bytes(orjson.dumps(calibration))


def fit_calibration(log_odds: Floats, person: Floats, truth: Floats) -> Calibration:
    """A row for each held-out figure: its log-odds, its chance of being a person, its labels."""
    scores = truth.sum(axis=1)
    gain, offsets = _fit_items(log_odds, truth)
    calibration = Calibration(
        gain=gain,
        offsets=offsets.tolist(),
        stretch=0,
        spread=[],
        person_threshold=float(np.clip(np.quantile(person, _PEOPLE_LOST), 0.1, 0.6)),
        unlearned=[c for c, n in zip(CODES, (truth == 1).sum(0), strict=True) if n < _MIN_EXAMPLES],
        highest=int(np.sort(scores)[-_MIN_HIGHER]),
    )

    def trend(stretch: float) -> float:
        totals = compute_items(log_odds, replace(calibration, stretch=stretch)).sum(axis=1)
        return float(np.cov(totals, scores - totals)[0, 1])

    # Neither high nor low totals should be out, on average.
    calibration = replace(calibration, stretch=brentq(trend, -0.2, 0.3))
    return replace(calibration, spread=_fit_spread(compute_items(log_odds, calibration), scores))


def _fit_items(log_odds: Floats, truth: Floats) -> tuple[float, Floats]:
    """Logistic regression with one slope, and an offset for each item that is kept small."""

    def loss(values: Floats) -> tuple[float, Floats]:
        moved = values[0] * log_odds + values[1:]
        error = to_probability(moved) - truth
        cost = (np.logaddexp(0, moved) - truth * moved).sum() + (values[1:] ** 2).sum() / 2
        return cost, np.r_[(error * log_odds).sum(), error.sum(axis=0) + values[1:]]

    best = minimize(loss, np.r_[1.0, np.zeros(len(CODES))], jac=True, method="L-BFGS-B").x
    return float(best[0]), best[1:]


def _fit_spread(items: Floats, scores: Floats) -> list[float]:
    """Fit how the error grows with a drawing's doubt, and scale that to cover its share of them.

    Plain figures are the most, so the detailed ones must be covered on their own account.
    """
    terms, errors = describe_doubt(items), np.abs(scores - items.sum(axis=1))

    def loss(weights: Floats) -> float:  # of a Laplace distribution, which outliers sway little
        return float((terms @ weights + errors * np.exp(-terms @ weights)).mean())

    weights = minimize(loss, np.zeros(terms.shape[1])).x
    ratios, detailed = errors / np.exp(terms @ weights), items.sum(axis=1) >= _DETAILED
    weights[0] += np.log(max(np.quantile(ratios[own], COVERAGE) for own in (detailed, ~detailed)))
    return weights.tolist()
