from itertools import combinations

import numpy as np
import pytest
from scipy.stats import skew, t, ttest_1samp
from sklearn.metrics import cohen_kappa_score, confusion_matrix

from benchmarks.coverage import cover_mean, cover_slope
from scribblescope.core import statistics as stats


def test_kappa_matches_the_worked_example_in_the_sas_manual():
    """PROC FREQ's agreement study: two dermatologists and 88 patients."""
    table = np.array([[10, 4, 1, 0], [5, 10, 12, 2], [2, 4, 12, 5], [0, 2, 6, 13]])
    assert stats.cohens_kappa(table) == pytest.approx((0.3449, 0.2030, 0.4868), abs=5e-5)


def test_the_icc_matches_the_worked_example_of_shrout_and_fleiss():
    """Their six targets and four judges, with the limits that Stata's manual gives for them."""
    totals = [[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]]
    found = stats.intraclass_correlation(np.array(totals, float))
    assert found == pytest.approx((0.2897638, 0.0187865, 0.7610844), abs=1e-6)


def test_kappa_matches_scikit_learn():
    rng = np.random.default_rng(0)
    first = rng.integers(21, size=300)
    second = np.where(rng.random(300) < 0.7, first, rng.integers(21, size=300))
    found = stats.cohens_kappa(confusion_matrix(first, second))
    assert found.value == pytest.approx(cohen_kappa_score(first, second))


def test_no_variation_gives_no_figure_and_full_agreement_no_certainty():
    assert stats.cohens_kappa(np.array([[12, 0], [0, 0]])) is None
    assert stats.cohens_kappa(np.zeros((2, 2))) is None
    value, low, high = stats.cohens_kappa(np.array([[4, 0], [0, 4]]))
    assert (value, high) == pytest.approx((1, 1))
    assert low < 0.5
    assert stats.intraclass_correlation(np.full((5, 2), 7.0)) is None
    assert stats.intraclass_correlation(np.array([[1.0, 1], [4, 4], [9, 9]])) == (1, None, None)


def test_the_interval_widens_when_disagreement_comes_by_child():
    tables = np.array([[[20, 0], [0, 20]]] * 5 + [[[10, 10], [10, 10]]] * 5, float)
    plain = stats.cohens_kappa(tables.sum(axis=0))
    by_child = stats.clustered_kappa(tables, stats.resample_weights(10))
    assert by_child.value == plain.value
    assert by_child.high - by_child.low > 2 * (plain.high - plain.low)


def test_rarefaction_is_the_mean_over_every_possible_sample():
    strokes = [0, 0, 1, 1, 1, 2, 3]  # 0 is of no kind
    right = np.mean([len(set(picked) - {0}) for picked in combinations(strokes, 3)])
    found = stats.count_kinds_in_sample(np.array([[3, 1, 1], [1, 1, 0]]), np.array([7, 2]), 3)
    assert found == pytest.approx([right, np.nan], nan_ok=True)


def test_a_means_interval_is_students_until_the_values_are_skewed():
    even = np.arange(10.0)
    assert stats.estimate_mean(even)[1:] == pytest.approx(
        ttest_1samp(even, 0).confidence_interval()
    )
    values = even**3
    _, low, high = stats.estimate_mean(values)
    assert low == pytest.approx(ttest_1samp(values, 0).confidence_interval().low)
    # Hall's transformation of the t statistic, at the upper limit, is Student's quantile.
    s, g = (values.mean() - high) / values.std(ddof=1), skew(values, bias=False)
    bent = 10**0.5 * (s + g * s**2 / 3 + g**2 * s**3 / 27 + g / 60)
    assert bent == pytest.approx(t.ppf(0.025, 9))


def test_a_slopes_interval_is_that_of_refitting_without_each_child():
    rng = np.random.default_rng(0)
    child, task = rng.integers(25, size=60), np.append(rng.integers(3, size=59), 3)
    x, y = rng.normal(size=(2, 60))
    weights = np.bincount(child)[child] ** -0.5

    def fit(terms, values, kept):
        return np.linalg.lstsq((terms * weights[:, None])[kept], (values * weights)[kept])[0]

    tasks, everyone = np.eye(4)[task], child >= 0
    slope = fit(np.c_[x, tasks], y, everyone)[0]
    others = np.array([fit(np.c_[x, tasks], y, child != one)[0] for one in set(child)])
    error = np.sqrt(((others - slope) ** 2).mean() * (len(others) - 1))
    sway = np.bincount(child, ((x - tasks @ fit(tasks, x, everyone)) * weights) ** 2)
    reach = error * t.ppf(0.975, sway.sum() ** 2 / (sway**2).sum() - 1)
    found = stats.estimate_slope(x, y, child, task)
    assert found == pytest.approx((slope, slope - reach, slope + reach))


def test_thin_evidence_gets_no_interval():
    ages, each, same = np.arange(30.0), np.arange(30), np.zeros(30, int)
    assert stats.estimate_mean(ages[:7]).low is None
    assert stats.estimate_mean(1.0 * (ages > 27)).low is None
    assert stats.estimate_slope(ages, ages**2, each // 10, same).low is None  # three children
    assert stats.estimate_slope(ages, 1.0 * (ages > 27), each, same).low is None
    assert stats.estimate_slope(ages // 10, ages, each, each // 10) is None  # a task for each age


@pytest.mark.parametrize("shape", ["Skewed, as speeds are", "A common class's count"])
@pytest.mark.parametrize(("cover", "children"), [(cover_mean, 8), (cover_slope, 30)])
def test_intervals_hold_the_truth_about_as_often_as_they_say(shape, cover, children):
    held, given = cover(shape, children, studies=600)
    assert 0.925 < held < 0.985
    assert given > 0.95
