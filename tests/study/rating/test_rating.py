"""Sampling, blind answers, which answer counts, agreement and accuracy."""

import pytest

from scribblescope.core.errors import InputError
from scribblescope.evaluation.validation.accuracy import measure_accuracy
from scribblescope.study.rating import sampling, sheets
from scribblescope.study.rating.agreement import compare_raters
from scribblescope.study.rating.cases import list_cases
from scribblescope.study.rating.disputes import list_disputes
from scribblescope.study.records import labels, strokes
from scribblescope.study.records.drawings import exclude_drawing
from scribblescope.study.records.scores import standing
from tests.study import making as make
from tests.study.making import DIAGONAL, HORIZONTAL, VERTICAL


def test_the_sample_is_drawn_by_lot_from_what_counts_and_never_twice(study):
    child = make.add_child(study)
    page = make.record(study, child, *[make.DOT] * 41)
    strokes.exclude_stroke(study, page["id"], 41, "Adult's")
    exclude_drawing(study, make.record(study, child, VERTICAL)["id"], "Adult's")
    make.record(study, child, VERTICAL, kind="collected")
    sampling.draw_sample(study, "scribbles", 15)
    assert len(sampling.list_sample(study, "scribbles")) == 15
    sampling.draw_sample(study, "scribbles", 99, after=1)
    drawn = [row.subject.key for row in sampling.list_sample(study, "scribbles")]
    assert drawn != sorted(drawn) == make.stroke_ids(study, page)[:40]
    with pytest.raises(InputError, match="already"):
        sampling.draw_sample(study, "scribbles", 1, after=2)
    assert sampling.list_sample(study, "figures") == []


def test_a_settled_class_counts_else_a_raters_else_the_models(study):
    page = make.record(study, make.add_child(study), VERTICAL)
    [stroke] = make.stroke_ids(study, page)

    def counting():
        found = strokes.find_stroke(study, page["id"], 1)
        return found["author_kind"], found["class_id"]

    labels.add_blind_rating(study, stroke, "AB", None)
    assert counting() == ("model", VERTICAL)
    labels.add_blind_rating(study, stroke, "CD", DIAGONAL)
    assert counting() == ("rater", DIAGONAL)
    assert len(list_disputes(study, "scribbles", "EF").unsettled) == 1
    labels.settle_stroke(study, stroke, "EF", 5)
    labels.add_blind_rating(study, stroke, "GH", 6)
    assert counting() == ("settled", 5)
    assert list_disputes(study, "scribbles", "EF").unsettled == []
    labels.add_rating(study, stroke, "AB", 7)
    assert counting() == ("settled", 7)
    assert len(labels.list_labels(study, stroke)) == 6


def test_once_a_case_is_settled_only_a_newcomer_may_rate_it_blind(study):
    [stroke] = make.stroke_ids(study, make.record(study, make.add_child(study), VERTICAL))
    sampling.draw_sample(study, "scribbles", 1)
    labels.add_blind_rating(study, stroke, "AB", None)
    labels.settle_stroke(study, stroke, "CD", VERTICAL)
    may = {n: sampling.list_sample(study, "scribbles", n)[0].open for n in ("ab", "CD", "EF")}
    assert may == {"ab": False, "CD": False, "EF": True}


def test_agreement_and_accuracy_of_strokes_by_hand(study):
    young = make.record(study, make.add_child(study, "Y", birth_date="2022-12-01"), *[VERTICAL] * 4)
    old = make.record(study, make.add_child(study, "O", birth_date="2021-12-01"), *[HORIZONTAL] * 3)
    ids = make.stroke_ids(study, young) + make.stroke_ids(study, old)
    answers = {"AB": [2, 2, 2, 3, 3, 3, None], "CD": [2, 2, 3, 3, 3, 3, None]}
    for rater, given in answers.items():
        for stroke, class_id in zip(ids, given, strict=True):
            labels.add_blind_rating(study, stroke, rater, class_id)
    labels.add_rating(study, ids[2], "CD", 2)  # in the open, so it must not raise agreement
    labels.settle_stroke(study, ids[2], "EF", 3)
    cases = list_cases(study, "scribbles")
    people, first, second = compare_raters(cases, "scribbles")
    assert (people.overall.cases, people.unsure) == (6, 1)
    assert people.overall.estimate.value == pytest.approx((5 / 6 - 1 / 2) / (1 / 2))
    assert (people.parts["2"].present, people.parts["15"].estimate) == (3, None)
    assert (first.second, first.overall.same, second.overall.same) == (None, 5 / 6, 4 / 6)
    found = measure_accuracy(cases, "scribbles")
    assert (found.overall.estimate.value, found.overall.baseline) == (4 / 6, 4 / 6)
    assert {key: r.estimate.value for key, r in found.parts.items()} == {"2": 1, "3": 0.5}
    assert {key: r.estimate.value for key, r in found.ages.items()} == {(18, 23): 0.5, (30, 35): 1}
    assert found.undecided == 1


def test_a_partly_unsure_score_never_counts_until_it_is_settled(study):
    page = make.score_by_model(study, make.photograph(study, make.add_child(study)), 10)
    page = make.review(study, page, 3, mode="blind", unsure=["7a", "8a"])
    assert (standing(page).score, standing(page).reviewed) == (10, False)
    with pytest.raises(InputError, match="Only a blind rating"):
        make.review(study, page, 3, unsure=["7a"])
    make.review(study, page, 5, mode="settle", rater="EF")
    page = make.review(study, page, 9, mode="blind", rater="GH")
    assert (standing(page).score, page["reviewer"]) == (5, "EF")


def test_a_blind_form_and_an_open_one_keep_their_own_drafts(study):
    page = make.review(study, make.photograph(study, make.add_child(study)), 12, rater="CD")
    assert sheets.blind_sheet(study, page["id"], "AB") == sheets.Sheet()
    make.review(study, page, 2, mode="blind", done=False, unsure=["3"])
    resumed = sheets.blind_sheet(study, page["id"], "AB")
    assert (resumed.ticks.items, resumed.ticks.unsure) == (["1", "2"], ["3"])
    assert len(sheets.open_sheet(study, page, "AB").ticks.items) == 12


def test_a_repeated_draw_adds_nothing_and_an_unrated_one_can_be_undone(study):
    make.record(study, make.add_child(study), *[make.DOT] * 9)
    sampling.draw_sample(study, "scribbles", 2)
    with pytest.raises(InputError, match="has changed"):
        sampling.draw_sample(study, "scribbles", 2)
    first = sampling.list_sample(study, "scribbles")
    sampling.draw_sample(study, "scribbles", 3, after=1)
    with pytest.raises(InputError, match="has changed"):
        sampling.undo_draw(study, "scribbles", 1)
    sampling.undo_draw(study, "scribbles", 2)
    assert sampling.list_sample(study, "scribbles") == first
    labels.add_blind_rating(study, first[0].subject.key, "AB", make.DOT)
    with pytest.raises(InputError, match="have been rated"):
        sampling.undo_draw(study, "scribbles", 1)


def test_agreement_and_accuracy_of_figures_by_hand(study):
    for number, (machine, first, second) in enumerate([(5, 4, 4), (12, 8, 10), (12, 16, 18)]):
        page = make.photograph(study, make.add_child(study, f"C{number}"))
        make.score_by_model(study, page, machine)
        make.review(study, page, first, mode="blind", rater="AB")
        make.review(study, page, second, mode="blind", rater="CD")
    cases = list_cases(study, "figures")
    people = compare_raters(cases, "figures")[0]
    # Mean squares: 86 between drawings, 8/3 between raters and 2/3 left over.
    assert people.overall.estimate.value == pytest.approx((86 - 2 / 3) / (86 + 2 / 3 + 4 / 3))
    assert (people.parts["1"].estimate, people.parts["4b"].estimate.value) == (None, 1)
    found = measure_accuracy(cases, "figures")
    assert (found.overall.estimate.value, found.disputed) == (3, 2)
    assert (found.overall.bias, found.overall.in_range) == pytest.approx((-1 / 3, 1 / 3))
