"""Fit and measure the review's questions: python -m training.figures.questions DATA WORK

Run it after `train`. A simulated reviewer answers with the labels, and each fold is reviewed with a
table that was fitted on the other folds. The table that is fitted on them all is then shipped.
"""

from dataclasses import dataclass

import numpy as np
import orjson
from scipy.optimize import minimize
from scipy.special import log_ndtr, ndtr

from scribblescope.core.arrays import Bools, Floats
from scribblescope.figures.evidence import PART_OF_ITEM
from scribblescope.figures.goodenough import CODES, keep_consistent
from scribblescope.figures.questions import (
    ALSO_FAIL,
    ALSO_PASS,
    TABLE_FILE,
    ErrorTable,
    density,
    may_guide,
    to_normal,
    weigh_answers,
)
from scribblescope.figures.result import FigureScore
from training.figures.data import NEVER_TRAINED_ON, Sample, parse_folders
from training.figures.held_out import score_held_out
from training.figures.measure import print_table

FACTORS = 24
_ITEM_PRIOR = 100.0  # precision that holds each item's offset and gain to those of all items
_PAIR_PRIOR = 100.0  # and each correlation to those of its kind
_MOST_SHARED = 0.85  # of an item's variance
_GROUPS = {
    "Scans and screens": ("kiddraw", "jensen", "goodenough1926"),
    "Pencil and home photos": ("pencil", "home"),
}


@dataclass(frozen=True, eq=False)
class People:
    """Held-out drawings of people. `chances`, `truth` and `listed` are each (drawings, 51).

    `listed` marks the fixed `items_to_check`, and `trusted` the pages that get a short review.
    """

    sources: list[str]
    folds: Floats
    chances: Floats
    truth: Floats
    listed: Bools
    trusted: Bools


def fit_table(chances: Floats, truth: Floats) -> ErrorTable:
    """Fit to held-out `chances` and their labels, both (drawings, 51)."""
    signs, normal = 2 * truth - 1, to_normal(chances)
    offsets, gains = _calibrate(normal, signs)
    mean = offsets + gains * normal
    residuals = signs * density(mean) / ndtr(signs * mean)
    information = density(mean) ** 2 / (ndtr(mean) * ndtr(-mean))
    correlations = _correlate(residuals.T @ residuals, information.T @ information)
    return ErrorTable(offsets, gains, _factorise(correlations.clip(-_MOST_SHARED, _MOST_SHARED)))


def _calibrate(normal: Floats, signs: Floats) -> Floats:
    """A probit regression for each item, drawn toward the items' mean. Gives (2, 51)."""

    def loss(flat: Floats) -> tuple[float, Floats]:
        weights = flat.reshape(2, -1)
        margins = signs * (weights[0] + weights[1] * normal)
        apart = weights - weights.mean(axis=1, keepdims=True)
        slopes = -signs * density(margins) / ndtr(margins)
        gradient = np.stack([slopes.sum(axis=0), (slopes * normal).sum(axis=0)])
        value = _ITEM_PRIOR * (apart**2).sum() / 2 - log_ndtr(margins).sum()
        return value, (gradient + _ITEM_PRIOR * apart).ravel()

    start = np.repeat([0.0, 1.0], len(CODES))
    return np.asarray(minimize(loss, start, jac=True, method="L-BFGS-B").x.reshape(2, -1))


def _correlate(products: Floats, information: Floats) -> Floats:
    """One step of Fisher scoring from independence, which gives every pair's correlation at once.

    Few drawings leave both items of a pair in doubt, so each is drawn toward the pairs of its
    kind: those where one item needs the other, those on one part of the body, and the rest.
    """
    needs = np.array([np.isin(CODES, ALSO_PASS[code] + ALSO_FAIL[code]) for code in CODES])
    parts = np.array([PART_OF_ITEM.get(code, code) for code in CODES])
    kinds = np.where(needs, 2, parts[:, None] == parts)
    np.fill_diagonal(kinds, 3)
    pooled = np.bincount(kinds.ravel(), products.ravel()) / np.bincount(
        kinds.ravel(), information.ravel()
    )
    return np.asarray((products + _PAIR_PRIOR * pooled[kinds]) / (information + _PAIR_PRIOR))


def _factorise(correlations: Floats) -> Floats:
    """Principal-axis factoring: loadings whose products match all but the diagonal."""
    shared = np.full(len(CODES), 0.3)
    for _ in range(30):
        np.fill_diagonal(correlations, shared)
        values, vectors = np.linalg.eigh(correlations)
        loadings = (vectors * np.sqrt(values.clip(0)))[:, : -FACTORS - 1 : -1]
        size = (loadings**2).sum(axis=1)
        shared = np.minimum(size, _MOST_SHARED)
    return np.asarray(loadings * np.sqrt(shared / size.clip(1e-9))[:, None])


def simulate(chances: Floats | None, truth: Floats, table: ErrorTable) -> tuple[int, float]:
    """Review one drawing. Gives the number of answers, and the error left in points."""
    by_code = None if chances is None else dict(zip(CODES, chances.tolist(), strict=True))
    answers: dict[str, bool] = {}
    while code := (outlook := weigh_answers(by_code, answers, table)).question:
        answers[code] = bool(truth[CODES.index(code)])
    return len(answers), abs(len(outlook.passed) - truth.sum())


def check_list(people: People, listed: Bools) -> Floats:
    """For each drawing, as `simulate`, where just its `listed` items are answered."""
    totals = np.where(listed, people.truth, people.chances).sum(axis=1).round()
    return np.column_stack([listed.sum(axis=1), np.abs(totals - people.truth.sum(axis=1))])


def fit_without(people: People, fold: int) -> ErrorTable:
    kept = (people.folds != fold) & (people.folds != NEVER_TRAINED_ON) & people.trusted
    return fit_table(people.chances[kept], people.truth[kept])


def report(people: People) -> None:
    """Print the answers given and the error left by each way to review, on the same drawings."""
    tables = {fold: fit_without(people, fold) for fold in set(people.folds)}
    cases = list(zip(people.chances, people.truth, map(tables.get, people.folds), strict=True))
    guided = np.array([simulate(*case) for case in cases])
    full = np.array([simulate(None, *case[1:]) for case in cases])
    places = np.argsort(np.argsort(-people.chances * (1 - people.chances), axis=1), axis=1)
    ways = {
        "The model alone": check_list(people, np.zeros_like(people.listed)),
        "The fixed `items_to_check`": check_list(people, people.listed),
        "The review's questions": guided,
        "As many of the most doubtful items": check_list(people, places < guided[:, :1]),
        "The studio, which asks all of a doubtful page": np.where(
            people.trusted[:, None], guided, full
        ),
    }
    for name, sources in _GROUPS.items():
        own = np.isin(people.sources, sources)
        title = f"{name} ({own.sum()}, of which {(~people.trusted[own]).sum()} doubtful)"
        rows = [(way, *_describe(*found[own].T)) for way, found in ways.items()]
        print_table((title, "Answers", "Mean error", "Within 1 point"), rows)


def _describe(answers: Floats, errors: Floats) -> tuple[str, str, str]:
    error = f"{errors.mean():.2f} ± {errors.std() / len(errors) ** 0.5:.2f}"
    return f"{answers.mean():.1f}", error, f"{(errors <= 1).mean():.0%}"


def decide_labels(labels: Floats) -> Floats:
    """A reviewer must say yes or no, so a lot decides each 0.5, within the scale's rules."""
    passes = labels > np.random.default_rng(0).random(labels.shape)
    kept = (keep_consistent(np.array(CODES)[row].tolist()) for row in passes)
    return np.array([np.isin(CODES, codes) for codes in kept], float)


def gather_people(samples: list[Sample], results: list[FigureScore]) -> People:
    pairs = [
        (sample, result)
        for sample, result in zip(samples, results, strict=True)
        if sample.is_person == 1 and result.items and not np.isnan(sample.items).any()
    ]
    return People(
        [sample.source for sample, _ in pairs],
        np.array([sample.fold for sample, _ in pairs]),
        np.array([list(result.items.values()) for _, result in pairs]),
        decide_labels(np.array([sample.items for sample, _ in pairs])),
        np.array([np.isin(CODES, result.items_to_check) for _, result in pairs]),
        np.array([may_guide(result.status, result.reasons) for _, result in pairs]),
    )


def save_table(table: ErrorTable) -> None:
    rows = np.column_stack([table.offsets, table.gains, table.loadings]).round(2) + 0.0
    lines = (
        f'"{c}":{orjson.dumps(row).decode()}' for c, row in zip(CODES, rows.tolist(), strict=True)
    )
    TABLE_FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def main() -> None:
    samples, work = parse_folders(__doc__)
    people = gather_people(samples, score_held_out(samples, work, "all"))
    report(people)
    save_table(fit_without(people, NEVER_TRAINED_ON))


if __name__ == "__main__":
    main()
