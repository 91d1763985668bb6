"""Fit the probabilities, the range and the class A threshold on drawings that a head never saw."""

from dataclasses import replace

import numpy as np
from scipy.optimize import brentq, minimize

from scribblescope.core.arrays import Floats
from scribblescope.figures.goodenough import CODES
from scribblescope.figures.network import to_probability
from scribblescope.figures.totals import COVERAGE, Calibration, compute_deviation, compute_items
from training.figures.data import Sample

BANDS = ((0, 4), (4, 8), (8, 12), (12, 20), (20, 52))  # from, and up to but not including
_MIN_EXAMPLES = 20  # clear passes, for an item to count as learned
_MIN_HIGHER = 10  # drawings at or above a score, for it to count as within the evidence
_PEOPLE_LOST = 0.027  # the share of real figures that may be called not a person
_SPREAD = 0.985  # at 1, the highest scores given are a point too high


def fit_calibration(outputs: dict[str, Floats], samples: list[Sample], version: str) -> Calibration:
    """`outputs` are held-out log-odds, a row for each sample."""
    people = np.array([sample.is_person == 1 for sample in samples])
    log_odds = outputs["items"][people].astype(float)
    truth = np.array([sample.items for sample in samples])[people]
    scores = truth.sum(axis=1)
    person = to_probability(outputs["kinds"][people, 0])
    gain, offsets = _fit_items(log_odds, truth)
    calibration = Calibration(
        version=version,
        gain=gain,
        offsets=offsets.tolist(),
        stretch=0,
        knots=[],
        below=[],
        above=[],
        person_threshold=float(np.clip(np.quantile(person, _PEOPLE_LOST), 0.1, 0.6)),
        unlearned=[c for c, n in zip(CODES, (truth == 1).sum(0), strict=True) if n < _MIN_EXAMPLES],
        highest=int(np.sort(scores)[-_MIN_HIGHER]),
    )

    def lacking_spread(stretch: float) -> float:
        totals = compute_items(log_odds, replace(calibration, stretch=stretch)).sum(axis=1)
        return float(totals.std() - _SPREAD * scores.std())

    # Totals that vary nearly as much as the true ones do not pull the best drawings to the middle.
    calibration = replace(calibration, stretch=brentq(lacking_spread, -0.2, 0.3))
    return _fit_range(calibration, log_odds, scores)


def _fit_items(log_odds: Floats, truth: Floats) -> tuple[float, Floats]:
    """Logistic regression with one slope, and an offset for each item that is kept small."""

    def loss(values: Floats) -> tuple[float, Floats]:
        moved = values[0] * log_odds + values[1:]
        error = to_probability(moved) - truth
        cost = (np.logaddexp(0, moved) - truth * moved).sum() + (values[1:] ** 2).sum() / 2
        return cost, np.r_[(error * log_odds).sum(), error.sum(axis=0) + values[1:]]

    best = minimize(loss, np.r_[1.0, np.zeros(len(CODES))], jac=True, method="L-BFGS-B").x
    return float(best[0]), best[1:]


def _fit_range(calibration: Calibration, log_odds: Floats, scores: Floats) -> Calibration:
    """Conformal quantiles of the scaled error, band by band and on each side.

    A band takes the drawings predicted in it and those truly in it, so that the range also
    reaches the high scorers whom the model puts too low.
    """
    items = compute_items(log_odds, calibration)
    totals = items.sum(axis=1)
    errors = (scores - totals) / compute_deviation(items, calibration)
    knots, below, above = [], [], []
    for start, end in BANDS:
        band = ((start <= totals) & (totals < end)) | ((start <= scores) & (scores < end))
        if band.any():
            level = min(1, (1 + COVERAGE) / 2 * (1 + 1 / band.sum()))
            knots.append(float(totals[band].mean()))
            below.append(max(float(np.quantile(-errors[band], level)), 0.5))
            above.append(max(float(np.quantile(errors[band], level)), 0.5))
    return replace(calibration, knots=knots, below=below, above=above)
