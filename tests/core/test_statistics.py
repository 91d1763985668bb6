import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score, confusion_matrix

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
