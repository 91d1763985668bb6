"""Each measure by age: its mean in each band, and its change per year. The child is the unit."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from scribblescope.core.alphabet import alphabetical
from scribblescope.core.arrays import Bools, Floats, Ints
from scribblescope.core.statistics import Estimate, estimate_mean, estimate_slope
from scribblescope.export.summary.measures import SETUP, Measure, list_measures
from scribblescope.export.summary.pools import Pools, Sample, number_keys
from scribblescope.export.summary.rows import Cells, find_ages, find_occasion, measure_pools

_NO_AGE = -1


@dataclass(frozen=True)
class Points:
    """A value for each child and round. `ages` are in months, or NaN.

    `in_years` marks the ages of which only whole years are known.
    """

    children: Ints
    ages: Floats
    values: Floats
    strata: Ints
    in_years: Bools


@dataclass(frozen=True)
class Band:
    """The children of an age band. `start` is in months, or None for those of unknown age."""

    start: int | None
    age: float  # their mean, in months
    values: Floats  # one for each child
    mean: Estimate


@dataclass(frozen=True)
class Series:
    """One measure in one part of the sample, which `part` tells by the cells that it shares.

    `change` is per year, within tasks and devices; `unadjusted` takes no account of them.
    """

    measure: Measure
    part: Cells
    points: Points
    bands: list[Band]
    change: Estimate | None
    unadjusted: float | None

    @property
    def children(self) -> int:
        """The number of children of known age."""
        return len(np.unique(self.points.children[~np.isnan(self.points.ages)]))


def follow_measures(
    sample: Sample, details: Sequence[Cells], by: Sequence[str], band_months: int
) -> Iterator[Series]:
    """Give a series for each measure and part of the sample that has any value."""
    occasions = number_keys(map(find_occasion, sample.drawings)).tolist()
    children = number_keys(drawing["child_id"] for drawing in sample.drawings)
    strata = number_keys((own["task"], own["device"]) for own in details)

    in_years = np.array([bool(drawing["age_in_years"]) for drawing in sample.drawings])

    @cache
    def divide(names: tuple[str, ...]) -> tuple[list[Cells], Ints, list[tuple[Pools, Floats]]]:
        """Give the parts, each drawing's part, and the pools by round and by task in a round."""
        keys = [tuple(own[name] for name in names) for own in details]
        ordered = {key: at for at, key in enumerate(sorted(set(keys), key=_order))}
        part_of = [ordered[key] for key in keys]
        rounds = Pools(sample, zip(part_of, occasions, strict=True))
        tasks = Pools(sample, zip(rounds.of.tolist(), strata.tolist(), strict=True))
        parts = [dict(zip(names, key, strict=True)) for key in ordered]
        return parts, np.array(part_of), [(pools, find_ages(pools)) for pools in (rounds, tasks)]

    def split(measure: Measure, pools: Pools, ages: Floats, part_of: Ints) -> dict[int, Points]:
        values = measure_pools(measure, pools)
        known = np.flatnonzero(~np.isnan(values))
        found = {}
        for part, members in _group(part_of[pools.firsts[known]]):
            firsts = pools.firsts[own := known[members]]
            found[part] = Points(
                children[firsts], ages[own], values[own], strata[firsts], in_years[firsts]
            )
        return found

    for measure in list_measures().values():
        parts, part_of, levels = divide(tuple(dict.fromkeys((*by, *measure.apart))))
        rounds, tasks = (split(measure, *level, part_of) for level in levels)
        for part, points in rounds.items():
            bands = list(_find_bands(points, band_months, measure.limits))
            change = _find_change(tasks[part]) if part in tasks else None
            plain = _find_change(points, adjust=False)
            yield Series(measure, parts[part], points, bands, change, plain and plain.value)


def tabulate_bands(series: Sequence[Series], band_months: int) -> Iterator[Cells]:
    for each in series:
        for band in each.bands:
            yield _describe(each) | {
                "age_from_months": band.start,
                "age_to_months": None if band.start is None else band.start + band_months - 1,
                "children": len(band.values),
                **dict(zip(("mean", "low", "high"), band.mean, strict=True)),
                "sd": band.values.std(ddof=1) if len(band.values) > 1 else None,
                "median": np.median(band.values),
            }


def tabulate_trends(series: Sequence[Series]) -> Iterator[Cells]:
    for each in series:
        change = zip(("change_per_year", "low", "high"), each.change or (None,) * 3, strict=True)
        more = {"children": each.children, "unadjusted_change_per_year": each.unadjusted}
        yield _describe(each) | dict(change) | more


def _describe(series: Series) -> Cells:
    what = {"measure": series.measure.name, "unit": series.measure.unit}
    return dict.fromkeys(SETUP) | series.part | what


def _find_bands(points: Points, months: int, limits: tuple[float, float]) -> Iterator[Band]:
    """A child who came twice within a band counts once, with the mean of the two."""
    ages = np.floor(points.ages + 0.5)  # as children.csv has them
    starts = np.where(np.isnan(ages), _NO_AGE, ages // months * months).astype(np.int64)
    for start, own in sorted(_group(starts), key=lambda band: band[0] == _NO_AGE):
        child = np.unique(points.children[own], return_inverse=True)[1]
        values = np.bincount(child, points.values[own]) / np.bincount(child)
        mean, low, high = estimate_mean(values)
        if low is not None and high is not None:
            low, high = float(max(low, limits[0])), float(min(high, limits[1]))
        age = float(ages[own].mean())
        yield Band(None if start == _NO_AGE else start, age, values, Estimate(mean, low, high))


def _find_change(points: Points, *, adjust: bool = True) -> Estimate | None:
    aged = ~np.isnan(points.ages)
    if not aged.any():
        return None
    years, strata = points.ages[aged] / 12, points.strata[aged] * adjust
    return estimate_slope(years, points.values[aged], points.children[aged], strata)


def _group(keys: Ints) -> Iterator[tuple[int, Ints]]:
    """Give each key, in order, with the places at which it stands."""
    order = np.argsort(keys, kind="stable")
    found, starts = np.unique(keys[order], return_index=True)
    return zip(found.tolist(), np.split(order, starts[1:]), strict=False)


def _order(key: tuple[Hashable, ...]) -> list[tuple[object, ...]]:
    return [(c is None, alphabetical(c) if isinstance(c, str) else c or 0) for c in key]
