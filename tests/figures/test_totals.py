from dataclasses import replace

import numpy as np
import pytest

from scribblescope.figures.goodenough import CODES, ITEMS
from scribblescope.figures.scorer import MODEL_FOLDER
from scribblescope.figures.totals import (
    Calibration,
    choose_items_to_check,
    compute_items,
    compute_total,
)
from training.figures.calibration import fit_calibration

SHIPPED = Calibration.parse((MODEL_FOLDER / "calibration.json").read_bytes())
PLAIN = replace(SHIPPED, gain=1, offsets=[0] * 51, stretch=0, person_threshold=0.5, unlearned=[])


def log_odds(passed="", open_=""):
    return np.array(
        [20 if c in passed.split() else 0 if c in open_.split() else -20 for c in CODES], float
    )


def test_no_item_is_likelier_than_one_that_it_needs():
    items = compute_items(np.random.default_rng(0).normal(0, 3, (200, 51)), SHIPPED)
    for index, item in enumerate(ITEMS):
        assert all((items[:, index] <= items[:, CODES.index(need)]).all() for need in item.needs)


def test_a_person_scores_the_items_passed():
    total = compute_total(log_odds("1 2 3 7a 7c 5a"), 1, 0, PLAIN)  # 5a needs a trunk
    assert (total.is_person, total.score) == (True, 5)
    assert 3 <= total.low <= 5 <= total.high <= 7


@pytest.mark.parametrize(("shape", "score"), [(0.1, 0), (0.9, 1)])
def test_class_a_scores_0_or_1_whatever_the_items(shape, score):
    total = compute_total(log_odds("1 2 3 7a"), 0.02, shape, PLAIN)
    assert (total.is_person, total.score, total.low, total.high) == (False, score, 0, 1)
    assert total.items.max() < 0.5


def test_doubt_about_the_class_stretches_the_range_over_both():
    total = compute_total(log_odds("1 2 3 4a 7a 7b 7c 8a"), 0.45, 0.9, PLAIN)
    assert (total.score, total.low) == (1, 0)
    assert total.high >= 8


def test_an_unclear_person_scores_less_than_a_clear_one_with_the_same_items():
    odds = log_odds("1 2 3 4a 7a 7b 7c 8a")
    clear, unclear = (compute_total(odds, person, 1, PLAIN) for person in (0.85, 0.6))
    assert (clear.score, unclear.score) == (8, 6)
    assert unclear.items.sum() == pytest.approx(6)
    assert unclear.low <= 1 < 8 <= unclear.high


def test_the_range_widens_with_the_drawings_own_doubt_at_the_same_score():
    sure = compute_total(log_odds("1 2 3 4a 7a 7b 7c 8a 9a 10a 6a 13 14c 14f"), 1, 0, PLAIN)
    odds = log_odds("1 2 3 4a 7a 7b 7c 8a 9a 10a", "7d 7e 10b 10c 10d 13 14c 14f")
    unsure = compute_total(odds, 1, 0, PLAIN)
    assert sure.score == unsure.score == 14
    assert unsure.high - unsure.low > sure.high - sure.low


def test_only_the_items_in_doubt_are_to_be_checked():
    items = compute_items(log_odds("1 2 3"), PLAIN)
    assert choose_items_to_check(items) == ()
    items[[CODES.index(code) for code in ("7b", "8a", "13", "15a")]] = 0.7, 0.5, 0.01, 0.4
    assert choose_items_to_check(items)[:2] == ("8a", "15a")
    assert "13" not in choose_items_to_check(items)


def test_calibration_mends_a_timid_network_and_covers_new_drawings():
    rng = np.random.default_rng(0)
    true_odds = rng.normal(-1.5, 1.3, (1500, 1)) + rng.normal(0, 2.5, (1500, 51))
    truth = (rng.logistic(size=true_odds.shape) < true_odds).astype(float)
    for index, item in enumerate(ITEMS):
        if item.needs:
            truth[:, index], true_odds[:, index] = 0, -12
    calibration = fit_calibration(true_odds[:1000] / 2, np.ones(1000), truth[:1000])
    totals = [compute_total(odds / 2, 1, 0, calibration) for odds in true_odds[1000:]]
    covered = [t.low <= row.sum() <= t.high for t, row in zip(totals, truth[1000:], strict=True)]
    assert calibration.gain == pytest.approx(2, abs=0.15)
    assert 0.86 < np.mean(covered) < 0.97
    assert calibration.unlearned == [item.code for item in ITEMS if item.needs]


def test_a_few_detailed_figures_with_far_errors_are_covered_too():
    rng = np.random.default_rng(0)
    odds = rng.normal(0, 2, (900, 51)) + np.repeat([-2.5, 2.5], [750, 150])[:, None]
    slips = np.r_[np.zeros(750), np.tile([0, 0, 0, 0, 0, -4], 25)]
    truth = (rng.logistic(size=odds.shape) < odds + slips[:, None]).astype(float)
    for index, item in enumerate(ITEMS):
        if item.needs:
            truth[:, index], odds[:, index] = 0, -12
    calibration = fit_calibration(odds, np.ones(900), truth)
    totals = [compute_total(row, 1, 0, calibration) for row in odds[750:]]
    covered = [t.low <= row.sum() <= t.high for t, row in zip(totals, truth[750:], strict=True)]
    assert np.mean(covered) >= 0.88
