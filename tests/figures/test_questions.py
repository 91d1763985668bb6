import re

import numpy as np
import pytest

from scribblescope.figures.goodenough import CODES, ITEMS, keep_consistent
from scribblescope.figures.item_pictures import draw_item_pictures
from scribblescope.figures.questions import (
    FEWEST_ANSWERS,
    ErrorTable,
    may_guide,
    settle,
    weigh_answers,
)
from training.figures.questions import fit_table

SURE = dict.fromkeys(CODES, 0.001) | dict.fromkeys(CODES[:3], 0.999)
FREE = [item.code for item in ITEMS if not item.needs]


def table(*together, loading=0.9):
    return ErrorTable(np.zeros(51), np.ones(51), loading * np.isin(CODES, together)[:, None])


def review(chances, truth):
    answers = {}
    while code := (outlook := weigh_answers(chances, answers)).question:
        assert code not in settle(answers)
        assert outlook.passed == keep_consistent(outlook.passed)
        answers[code] = code in truth
    return answers, outlook


def test_an_answer_settles_items_through_any_chain_of_needs():
    assert settle({"5b": True}) == dict.fromkeys(["2", "3", "4a", "5a", "5b"], True)
    assert settle({"3": False}) == dict.fromkeys(["3", "5a", "5b"], False)
    assert settle({"3": True, "5b": False}) == {"3": True, "5b": False}


def test_only_a_page_with_nothing_amiss_but_its_edge_gets_a_short_review():
    pages = [("scored", []), ("review", ["cut_off"]), ("review", ["cut_off", "dark"]), (None, [])]
    assert [may_guide(*page) for page in pages] == [True, True, False, False]


def test_even_a_sure_model_has_a_person_look():
    answers, outlook = review(SURE, CODES[:3])
    assert (len(answers), outlook.passed) == (FEWEST_ANSWERS, CODES[:3])


def test_with_no_model_everything_is_asked_in_order_and_nothing_is_guessed():
    answers, outlook = review(None, [])
    assert (list(answers), outlook.passed, outlook.deviation) == (FREE, (), 0)


def test_the_question_is_the_one_that_tells_most_of_the_others():
    chances = SURE | {"13": 0.5, "10e": 0.4, "11a": 0.4, "11b": 0.4}
    assert weigh_answers(chances, {}, table()).question == "13"
    linked = table("10e", "11a", "11b")
    assert weigh_answers(chances, {}, linked).question == "10e"
    totals = [len(weigh_answers(chances, {"10e": said}, linked).passed) for said in (False, True)]
    assert totals == [4, 6]


def test_the_deviation_is_that_of_the_simulated_total():
    rng, some = np.random.default_rng(0), ["10e", "11a", "11b", "12b", "12c", "13"]
    hidden = 0.5 * rng.normal(size=(20000, 1)) + 0.75**0.5 * rng.normal(size=(20000, 6))
    found = weigh_answers(SURE | dict.fromkeys(some, 0.5), {}, table(*some, loading=0.5))
    assert found.deviation == pytest.approx((hidden > 0).sum(axis=1).std(), abs=0.05)


@pytest.mark.parametrize("seed", range(3))
def test_a_review_keeps_every_answer_however_wrong_the_model_is(seed):
    rng = np.random.default_rng(seed)
    truth = keep_consistent([code for code in CODES if rng.random() < 0.6])
    answers, outlook = review(dict(zip(CODES, rng.beta(0.2, 0.2, 51).round(3), strict=True)), truth)
    assert all((code in outlook.passed) == passes for code, passes in settle(answers).items())
    assert outlook.deviation <= 1.3


def test_fitting_finds_errors_that_go_together_and_overconfidence():
    from scipy.special import ndtr

    rng = np.random.default_rng(0)
    means, noise = rng.normal(size=(2, 3000, 51))
    noise[:, :2] = 0.5**0.5 * (noise[:, :2] + rng.normal(size=(3000, 1)))
    found = fit_table(ndtr(1.25 * means), (means + noise > 0).astype(float))
    together = found.loadings @ found.loadings[0]
    assert together[1] == pytest.approx(0.5, abs=0.1)
    assert abs(together[2:]).max() < 0.15
    assert found.gains.mean() == pytest.approx(0.8, abs=0.03)


def test_every_item_has_two_different_pictures_made_of_pieces_that_exist():
    drawn = draw_item_pictures()
    pictures = dict(re.findall(r'<g id="((?:yes|no)-\w+)">(.*?)</g>', drawn))
    assert all(pictures[f"yes-{code}"] != pictures[f"no-{code}"] for code in CODES)
    pieces = set(re.findall(r'id="(piece-\w+)"', drawn))
    assert set(re.findall(r'href="#([\w-]+)"', drawn)) == pieces
