"""Fit the table behind the review's questions, and measure the review by simulation.

    python -m training.figures.questions held_out.npz [--save]

The file has a row for each drawing, from a model that did not learn from it: `source`, `fold`,
`is_person`, the labels `truth` (51), the chances `items` (51), and `to_check` (51), the fixed list.
The simulated reviewer gives the labels as answers. Each fold is reviewed with a table fitted on
the other folds; `--save` then ships one that is fitted on them all.
"""

import argparse
from pathlib import Path

import numpy as np
import orjson
from scipy.optimize import minimize
from scipy.special import log_ndtr, ndtr

from scribblescope.core.arrays import Floats
from scribblescope.figures.goodenough import CODES, keep_consistent
from scribblescope.figures.questions import (
    TABLE_FILE,
    ErrorTable,
    density,
    to_normal,
    weigh_answers,
)

FACTORS = 16
_ITEM_PRIOR = 30.0  # precision that holds each item's offset and gain to those of all items
_PAIR_PRIOR = 15.0  # and each correlation to zero
_MOST_SHARED = 0.85  # of an item's variance
_PAPER = ("pencil", "home", "felt-tip")
_GROUPS = {"Scans and screens": (), "Pencil and home photos": _PAPER[:2], "Felt-tip": _PAPER[2:]}


def fit_table(chances: Floats, truth: Floats) -> ErrorTable:
    """Fit to held-out `chances` and their labels, both (drawings, 51)."""
    signs, normal = 2 * truth - 1, to_normal(chances)
    offsets, gains = _calibrate(normal, signs)
    mean = offsets + gains * normal
    # One step of Fisher scoring from independence gives every pair's correlation at once.
    residuals = signs * density(mean) / ndtr(signs * mean)
    information = density(mean) ** 2 / (ndtr(mean) * ndtr(-mean))
    correlations = residuals.T @ residuals / (information.T @ information + _PAIR_PRIOR)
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


def simulate(chances: Floats, truth: Floats, table: ErrorTable) -> tuple[int, float]:
    """Review one drawing. Gives the number of answers, and the error left in points."""
    by_code = dict(zip(CODES, chances.tolist(), strict=True))
    answers: dict[str, bool] = {}
    while code := (outlook := weigh_answers(by_code, answers, table)).question:
        answers[code] = bool(truth[CODES.index(code)])
    return len(answers), len(outlook.passed) - truth.sum()


def check_list(chances: Floats, truth: Floats, listed: Floats) -> Floats:
    """The error left on each drawing once its `listed` items (drawings, 51) are answered."""
    return np.asarray(np.where(listed, truth, chances).sum(axis=1).round() - truth.sum(axis=1))


def report(name: str, rows: dict[str, Floats], reviews: Floats) -> None:
    """Print a source's row of the table: answers and mean error, for each way to review."""
    chances, truth, listed = rows["items"], rows["truth"], rows["to_check"]
    answers, errors = reviews[:, 0], np.abs(reviews[:, 1])
    places = np.argsort(np.argsort(-chances * (1 - chances), axis=1), axis=1)
    lists = (np.zeros_like(listed), listed, places < answers[:, None])
    alone, fixed, as_long = (np.abs(check_list(chances, truth, each)).mean() for each in lists)
    print(
        f"| {name} | {len(truth)} | {alone:.2f} | {listed.sum(axis=1).mean():.1f} | {fixed:.2f}"
        f" | {answers.mean():.1f} | {errors.mean():.2f} ± {errors.std() / len(errors) ** 0.5:.2f}"
        f" | {(errors <= 1).mean():.0%} | {as_long:.2f} |"
    )


def load_people(path: Path) -> dict[str, Floats]:
    """The rows that show a person, with labels of 0 or 1 that keep the scale's rules.

    A reviewer must say yes or no, so a lot decides each label of 0.5, where the labellers differed.
    """
    with np.load(path) as stored:
        people = stored["is_person"].astype(bool) & (stored["truth"] >= 0).all(axis=1)
        names = ("source", "fold", "truth", "items", "to_check")
        rows = {name: stored[name][people] for name in names}
    passes = rows["truth"] > np.random.default_rng(0).random(rows["truth"].shape)
    kept = (keep_consistent(np.array(CODES)[labels].tolist()) for labels in passes)
    truth = np.array([np.isin(CODES, codes) for codes in kept], float)
    return rows | {"truth": truth, "items": rows["items"].astype(float)}


def save_table(table: ErrorTable) -> None:
    rows = np.column_stack([table.offsets, table.gains, table.loadings]).round(2) + 0.0
    lines = (
        f'"{c}":{orjson.dumps(row).decode()}' for c, row in zip(CODES, rows.tolist(), strict=True)
    )
    TABLE_FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("held_out", type=Path)
    parser.add_argument("--save", action="store_true", help="write the shipped table")
    options = parser.parse_args()
    rows = load_people(options.held_out)
    chances, truth, folds = rows["items"], rows["truth"], rows["fold"]
    if len(set(folds)) == 1:
        print("There is one fold, so it is split in five by row.")
        folds = np.arange(len(folds)) % 5
    tables = {fold: fit_table(chances[folds != fold], truth[folds != fold]) for fold in set(folds)}
    reviews = np.array(list(map(simulate, chances, truth, [tables[fold] for fold in folds])))
    print(
        "| Source | Drawings | Model's error | Fixed list | Its error | Answers | Their error"
        " | Within 1 | Error of a fixed list as long |"
    )
    for name, sources in _GROUPS.items():
        own = np.isin(rows["source"], sources) if sources else ~np.isin(rows["source"], _PAPER)
        report(name, {key: column[own] for key, column in rows.items()}, reviews[own])
    if options.save:
        save_table(fit_table(chances, truth))


if __name__ == "__main__":
    main()
