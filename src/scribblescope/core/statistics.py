"""Means, trends and measures of agreement, each with its 95% interval."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from scribblescope.core.arrays import Floats, Ints

_Z = 1.959964
_RESAMPLES = 1000
_FEWEST_TO_RESAMPLE = 5

FEWEST_CHILDREN = 8
FEWEST_UNUSUAL = 3
_FEWEST_FREEDOM = 4


class Estimate(NamedTuple):
    """The limits are None where there are too few cases to give any."""

    value: float
    low: float | None
    high: float | None


def wilson(share: float, count: float) -> tuple[float, float]:
    """Wilson's interval for a share of `count` cases."""
    centre = share + _Z**2 / (2 * count)
    reach = _Z * float(np.sqrt(share * (1 - share) / count + _Z**2 / (4 * count**2)))
    scale = 1 + _Z**2 / count
    return max((centre - reach) / scale, 0), min((centre + reach) / scale, 1)


@lru_cache(maxsize=8)
def resample_weights(groups: int) -> Floats | None:
    """How often each group is drawn in each bootstrap sample; None if there are too few."""
    if groups < _FEWEST_TO_RESAMPLE:
        return None
    rng = np.random.default_rng(0)
    weights = np.empty((_RESAMPLES, groups), dtype=np.float32)
    for row in weights:
        row[:] = np.bincount(rng.integers(groups, size=groups), minlength=groups)
    return weights


def mean_by_group(values: Floats, groups: Ints) -> Estimate:
    """The mean, with the limits of a bootstrap of whole groups, which are numbered from 0."""
    if (weights := resample_weights(int(groups.max()) + 1)) is None:
        return Estimate(float(values.mean()), None, None)
    means = weights @ np.bincount(groups, values) / (weights @ np.bincount(groups))
    return Estimate(float(values.mean()), *np.percentile(means, [2.5, 97.5]).tolist())


def median_by_group(values: Floats, groups: Ints, size: int) -> Floats:
    """The median of each of `size` groups, which are numbered from 0; NaN for an empty one."""
    counts = np.bincount(groups, minlength=size)
    ordered = np.append(values[np.lexsort((values, groups))], np.nan)
    starts = np.cumsum(counts) - counts
    middles = ordered[starts + (counts - 1) // 2] + ordered[starts + counts // 2]
    return np.where(counts, middles / 2, np.nan)


def count_kinds_in_sample(counts: Ints, totals: Ints, size: int) -> Floats:
    """Hurlbert's rarefaction: how many kinds to expect among `size` things picked at random.

    `counts` is (collections, kinds), and `totals` may take in things of no kind. A collection of
    fewer than `size` things gives NaN.
    """
    missed = np.ones(counts.shape)
    for picked in range(size):
        left = np.maximum(totals - picked, 1)[:, None]
        missed *= np.maximum(left - counts, 0) / left
    return np.where(totals >= size, (1 - missed).sum(axis=1), np.nan)


def estimate_mean(values: Floats) -> Estimate:
    """The mean of one value for each child.

    Counts and shares are skewed, and Student's interval then misses too often on the long side.
    Each limit is the further of Student's and that of Hall's (1992) cubic transformation. There
    is none for under `FEWEST_CHILDREN`, or if under `FEWEST_UNUSUAL` differ from the rest.
    """
    from scipy.special import stdtrit

    n, mean = len(values), float(values.mean())
    if n < FEWEST_CHILDREN or not _varies(values, np.arange(n)):
        return Estimate(mean, None, None)
    spread = values.std(ddof=1)
    skew = (((values - mean) / spread) ** 3).sum() * n / ((n - 1) * (n - 2))
    plain = stdtrit(n - 1, 0.975) * np.array([1, -1])
    a = skew / (6 * np.sqrt(n))
    bent = (np.cbrt(1 + 6 * a * (plain - a)) - 1) / (2 * a) if abs(a) > 1e-9 else plain
    limits = mean - np.append(plain, bent) * spread / np.sqrt(n)
    return Estimate(mean, float(limits.min()), float(limits.max()))


def estimate_slope(x: Floats, y: Floats, children: Ints, strata: Ints) -> Estimate | None:
    """The slope of y on x by least squares, with an intercept for each stratum.

    Each child weighs the same, however many rows they have. The interval is from a jackknife of
    whole children, with as many degrees of freedom as there are in effect children behind the
    slope, less one. Give None unless x varies within strata, without any one child too.
    """
    from scipy.special import stdtrit

    children, strata = (np.unique(ids, return_inverse=True)[1] for ids in (children, strata))
    weights = 1 / np.bincount(children)[children]
    totals = np.bincount(strata, weights)
    dx, dy = (v - (np.bincount(strata, weights * v) / totals)[strata] for v in (x, y))
    # Leaving a child out takes away their own products, and moves their strata's means.
    cells, cell_of = np.unique(children * len(totals) + strata, return_inverse=True)
    own, own_x, own_y = (np.bincount(cell_of, weights * v) for v in (1, dx, dy))
    rest = np.maximum(totals[cells % len(totals)] - own, 1e-9)
    xx, xy = (np.bincount(children, weights * dx * v) for v in (dx, dy))
    xx_without, xy_without = (
        each.sum() - each - np.bincount(cells // len(totals), own_x * sums / rest)
        for each, sums in ((xx, own_x), (xy, own_y))
    )
    if len(xx) < 2 or xx_without.min() < 1e-9:
        return None
    slope = float(xy.sum() / xx.sum())
    freedom = xx.sum() ** 2 / (xx**2).sum() - 1
    error = np.sqrt(((xy_without / xx_without - slope) ** 2).sum() * (1 - 1 / len(xx)))
    few = (xx > 1e-12).sum() < FEWEST_CHILDREN or freedom < _FEWEST_FREEDOM
    if few or not _varies(y, children):
        return Estimate(slope, None, None)
    reach = float(stdtrit(freedom, 0.975) * error)
    return Estimate(slope, slope - reach, slope + reach)


def cohens_kappa(table: Floats) -> Estimate | None:
    """Kappa from a square table of counts; None if both raters gave only one and the same answer.

    The interval is from the large-sample variance of Fleiss, Cohen and Everitt (1969). That is
    zero when the raters always agree, or one never varies, and Wilson's interval for the share
    of agreements then takes its place.
    """
    count = table.sum()
    if not count or np.isnan(kappa := float(_kappas(table))):
        return None
    shares = table / count
    rows, columns = shares.sum(axis=1), shares.sum(axis=0)
    chance = float(rows @ columns)
    influence = np.eye(len(table)) - (1 - kappa) * (columns[:, None] + rows)
    variance = (shares * influence**2).sum() - (kappa - chance * (1 - kappa)) ** 2
    if variance > 1e-12:
        reach = _Z * float(np.sqrt(variance / count)) / (1 - chance)
        low, high = kappa - reach, kappa + reach
    else:
        low, high = ((end - chance) / (1 - chance) for end in wilson(shares.trace(), count))
    return Estimate(kappa, max(float(low), -1), min(float(high), 1))


def clustered_kappa(tables: Floats, weights: Floats | None) -> Estimate | None:
    """Kappa from a table for each child. One child's cases are not independent, so the interval
    is widened to that of a bootstrap of whole children, on each side where that is wider."""
    plain = cohens_kappa(tables.sum(axis=0))
    if plain is None or weights is None:
        return plain
    kappas = _kappas(np.tensordot(weights, tables, 1))
    low, high = np.percentile(kappas[~np.isnan(kappas)], [2.5, 97.5]).tolist()
    return Estimate(plain.value, min(low, plain.low or 0), max(high, plain.high or 0))


def intraclass_correlation(totals: Floats) -> Estimate | None:
    """ICC(2,1) of Shrout and Fleiss (1979), absolute agreement, from (cases, raters)."""
    from scipy.special import fdtri

    n, k = totals.shape
    if n < 3 or not np.ptp(totals.mean(axis=1)):
        return None
    centred = totals - totals.mean()
    by_case, by_rater = centred.mean(axis=1), centred.mean(axis=0)
    cases, raters = k * by_case.var(ddof=1), n * by_rater.var(ddof=1)
    error = ((centred - by_case[:, None] - by_rater) ** 2).sum() / ((n - 1) * (k - 1))
    icc = float((cases - error) / (cases + (k - 1) * error + k * (raters - error) / n))
    if raters + error < 1e-12:
        return Estimate(icc, None, None)
    # Satterthwaite's degrees of freedom for the mixture of the last two mean squares.
    a, b = k * icc * raters, (n * (1 + (k - 1) * icc) - k * icc) * error
    freedom = (a + b) ** 2 / (a**2 / (k - 1) + b**2 / ((n - 1) * (k - 1)))
    lower, upper = fdtri(n - 1, freedom, 0.975), fdtri(freedom, n - 1, 0.975)
    spread = k * raters + (k * n - k - n) * error
    low = n * (cases - lower * error) / (lower * spread + n * cases)
    high = n * (upper * cases - error) / (spread + n * upper * cases)
    if not np.isfinite([low, high]).all():
        return Estimate(icc, None, None)
    return Estimate(icc, max(float(low), -1), float(high))


def _varies(values: Floats, children: Ints) -> bool:
    """Whether enough children have another value than the commonest, which is often 0."""
    _, found, counts = np.unique(values.round(12), return_inverse=True, return_counts=True)
    return len(np.unique(children[found != counts.argmax()])) >= FEWEST_UNUSUAL


def _kappas(tables: Floats) -> Floats:
    with np.errstate(invalid="ignore", divide="ignore"):
        shares = tables / tables.sum(axis=(-2, -1), keepdims=True)
        chance = (shares.sum(axis=-1) * shares.sum(axis=-2)).sum(axis=-1)
        kappas = (np.trace(shares, axis1=-2, axis2=-1) - chance) / (1 - chance)
    return np.where(chance < 1 - 1e-12, kappas, np.nan)
