import numpy as np
import pytest
from sklearn import metrics

from scribblescope.evaluation.comparison.metrics import (
    Metrics,
    accuracy_interval,
    calibration_error,
)


def test_the_figures_are_scikit_learns():
    rng, classes = np.random.default_rng(0), np.array([0, 4, 7])
    labels = rng.choice(classes, 300, p=[0.6, 0.3, 0.1])
    answers = np.where(rng.random(300) < 0.6, labels, rng.choice(classes, 300))
    found = Metrics.of(labels, answers, classes, np.arange(300))
    expected = metrics.precision_recall_fscore_support(labels, answers)
    assert np.allclose([found.precision, found.recall, found.f1, found.support], expected)
    assert found.balanced_accuracy == pytest.approx(
        metrics.balanced_accuracy_score(labels, answers)
    )
    assert found.macro_f1 == pytest.approx(metrics.f1_score(labels, answers, average="macro"))


def test_a_perfect_small_sample_leaves_doubt():
    assert accuracy_interval(np.ones(10, bool), np.arange(10)) == pytest.approx(
        (0.722, 1), abs=1e-3
    )


def test_few_children_widen_the_interval():
    right = np.repeat([True, True, True, False, False], 50)
    alone, together = (np.ptp(accuracy_interval(right, np.arange(250) // n)) for n in (1, 50))
    assert together > 3 * alone


def test_calibration_error_is_the_gap_between_confidence_and_accuracy():
    right = np.array([1, 1, 1, 0, 1, 0, 0, 0], dtype=bool)
    assert calibration_error(np.repeat([0.75, 0.25], 4), right) == pytest.approx(0)
    assert calibration_error(np.repeat([0.95, 0.25], 4), right) == pytest.approx(0.1)
