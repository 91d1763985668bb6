"""How well blind raters agree with one another and with the model."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from scribblescope.core.arrays import Floats, Ints
from scribblescope.core.statistics import (
    Estimate,
    clustered_kappa,
    intraclass_correlation,
    resample_weights,
)
from scribblescope.core.tasks import RatedTask
from scribblescope.study.rating.cases import Answer, Case
from scribblescope.study.rating.parts import PARTS

_UNSURE = -1


@dataclass(frozen=True)
class Agreement:
    """`cases` both answered surely; in `present` of them, either named the class or the item."""

    cases: int
    present: int | None
    same: float | None
    estimate: Estimate | None


@dataclass(frozen=True)
class Comparison:
    """`second` is None for the model. `overall` is the ICC for totals, and otherwise kappa."""

    first: str
    second: str | None
    unsure: int
    overall: Agreement
    parts: dict[str, Agreement]


def compare_raters(cases: list[Case], task: RatedTask) -> list[Comparison]:
    """Compare each pair of raters, then each rater with the model."""
    names = sorted({name for case in cases for name in case.blind})
    comparisons = []
    for first, second in (*combinations(names, 2), *((name, None) for name in names)):
        answered = [
            (case.child_id, own, other)
            for case in cases
            if (own := case.blind.get(first))
            and (other := case.blind.get(second) if second else case.model)
        ]
        if answered:
            comparisons.append(Comparison(first, second, *_compare(answered, task)))
    return comparisons


def _compare(
    answered: list[tuple[int, Answer, Answer]], task: RatedTask
) -> tuple[int, Agreement, dict[str, Agreement]]:
    children = np.unique([child for child, *_ in answered], return_inverse=True)[1]
    weights = resample_weights(children.max() + 1)
    # (cases, the two raters, values)
    values = np.array(
        [[[_UNSURE if v is None else v for v in a.values] for a in pair] for _, *pair in answered]
    )
    (classes, ticks), named = PARTS[task], values[:, :, 0]
    said = {key: np.where(named < 0, named, named == number) for key, number in classes.items()}
    said |= {key: values[:, :, at] for key, at in ticks.items()}
    parts = {key: _kappa(pairs, children, weights) for key, pairs in said.items()}
    if classes:
        unsure = int((named == _UNSURE).any(axis=1).sum())
        return unsure, _kappa(named, children, weights, len(classes)), parts
    unsure = int((values == _UNSURE).any(axis=1).sum())
    totals = np.array([(a.total, b.total) for _, a, b in answered], float)
    totals = totals[~np.isnan(totals).any(axis=1)]
    same = float((totals[:, 0] == totals[:, 1]).mean()) if len(totals) else None
    return unsure, Agreement(len(totals), None, same, intraclass_correlation(totals)), parts


def _kappa(pairs: Ints, children: Ints, weights: Floats | None, size: int = 2) -> Agreement:
    sure = (pairs != _UNSURE).all(axis=1)
    tables = np.zeros((children.max() + 1, size, size))
    np.add.at(tables, (children[sure], *pairs[sure].T), 1)
    table, count = tables.sum(axis=0), int(sure.sum())
    present = count - int(table[0, 0]) if size == 2 else None
    same = float(table.trace() / count) if count else None
    return Agreement(count, present, same, clustered_kappa(tables, weights))
