"""A summary's rows for each drawing, and for each child and round."""

from collections.abc import Hashable, Iterator, Sequence
from typing import Any

import numpy as np

from scribblescope.core.arrays import Floats
from scribblescope.export.summary.measures import COUNTED, Measure, count_strokes, list_measures
from scribblescope.export.summary.pools import Pools, Sample, number_keys
from scribblescope.study.store.rows import DrawingRow

Cells = dict[str, Any]


def find_occasion(drawing: DrawingRow) -> Hashable:
    """A child's round. Visits that are in no round are told apart by the age at them."""
    return drawing["child_id"], drawing["round_id"] or (drawing["age_months"],)


def measure_pools(measure: Measure, pools: Pools) -> Floats:
    with np.errstate(invalid="ignore", divide="ignore"):
        return measure.compute(pools)


def find_ages(pools: Pools) -> Floats:
    """Give each pool's mean age in months, or NaN."""
    return pools.mean_of_drawings(lambda drawing: drawing["age_months"])


def tabulate_drawings(sample: Sample, details: Sequence[Cells]) -> Iterator[Cells]:
    """`details` has each drawing's cells that are no measure."""
    pools = Pools(sample, range(len(details)))
    values = {name: measure_pools(measure, pools) for name, measure in list_measures().items()}
    return (own | cells for own, cells in zip(details, _by_row(pools, values), strict=True))


def tabulate_children(sample: Sample, details: Sequence[Cells]) -> Iterator[Cells]:
    """A detail in which a round's drawings differ is left empty, and so is a measure that they
    took on different devices, in different units or on different media."""
    pools = Pools(sample, map(find_occasion, sample.drawings))
    values = {name: _measure_unmixed(m, pools, details) for name, m in list_measures().items()}
    shared = [dict(details[first]) for first in pools.firsts]
    for pool, own in zip(pools.of.tolist(), details, strict=True):
        shared[pool] |= {name: None for name, cell in own.items() if cell != shared[pool][name]}
    whole = {"age_months": np.floor(find_ages(pools) + 0.5), "drawings": np.bincount(pools.of)}
    rows = _by_row(pools, values, whole)
    return (own | cells for own, cells in zip(shared, rows, strict=True))


def _measure_unmixed(measure: Measure, pools: Pools, details: Sequence[Cells]) -> Floats:
    if not measure.apart:
        return measure_pools(measure, pools)
    setups = number_keys(tuple(own[name] for name in measure.apart) for own in details)
    parts = Pools(pools.sample, zip(pools.of.tolist(), setups.tolist(), strict=True))
    values = measure_pools(measure, parts)
    known = ~np.isnan(values)
    owners = pools.of[parts.firsts][known]
    alone = np.bincount(owners, minlength=pools.size) == 1
    return np.where(alone, np.bincount(owners, values[known], pools.size), np.nan)


def _by_row(
    pools: Pools, values: dict[str, Floats], whole: dict[str, Any] | None = None
) -> Iterator[Cells]:
    """Add the counts, and give each pool's cells. Those of `whole` are integers too."""
    counts = {f"{name}_count": count_strokes(name, pools) for name in COUNTED} | (whole or {})
    counts["strokes"] = np.where(pools.inked, pools.counts.sum(axis=1), np.nan)
    columns = {name: _as_cells(own, float) for name, own in values.items()}
    columns |= {name: _as_cells(own, int) for name, own in counts.items()}
    return (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))


def _as_cells(values: Floats, kind: type) -> list[Any]:
    cells = np.nan_to_num(values).astype(kind).astype(object)
    cells[np.isnan(values)] = None
    return list(cells)
