"""What may be said about a score: reviews, reports and local norms."""

from datetime import date

import pytest

from scribblescope.core.errors import InputError
from scribblescope.study.rating import reviews, sheets
from scribblescope.study.records import labels
from scribblescope.study.records.drawings import exclude_drawing, get_drawing
from scribblescope.study.records.pictures import frame_picture
from scribblescope.study.records.scores import save_model_score, standing
from scribblescope.study.reporting.overviews import report_child, report_group
from tests.study import making as make


@pytest.fixture
def child(study):
    return make.add_child(study, birth_date="2018-01-01")


def test_the_models_answer_and_each_raters_are_kept_apart(study, child):
    page = make.score_by_model(study, make.photograph(study, child), 10)
    assert (standing(page).score, standing(page).reviewed) == (10, False)
    assert not standing(make.review(study, page, 20, done=False)).reviewed
    make.review(study, page, 12, rater="AB")
    page = make.review(study, page, 14, rater="CD")
    answers = [(a.author, a.score) for a in reviews.list_answers(study, page["id"])]
    assert answers == [("model-1", 10), ("AB", 12), ("CD", 14)]
    assert (standing(page).score, standing(page).estimate) == (14, 10)


def test_an_age_equivalent_needs_paper_a_review_and_a_normed_age(study, child):
    def age(page):
        return standing(page).age_equivalent_months

    paper = make.score_by_model(study, make.photograph(study, child))
    assert age(paper) is None
    assert age(make.review(study, paper, 12)) == 72
    assert age(make.review(study, paper, figure_class="A1")) is None
    assert age(make.review(study, make.photograph(study, child, on_paper=False))) is None
    assert age(make.review(study, make.record(study, child, make.SPIRAL))) is None
    assert age(make.review(study, make.photograph(study, child, day=date(2020, 6, 1)))) is None


def test_a_figure_that_the_model_missed_is_given_no_low_score(study, child):
    page = make.score_by_model(study, make.photograph(study, child), 0, "not_a_person")
    assert (standing(page).score, standing(page).flag) == (None, "not_a_person")


def test_an_item_cannot_pass_without_those_that_it_needs(study, child):
    with pytest.raises(InputError, match="4b"):
        make.review(study, make.photograph(study, child), items=["1", "4b"])


def test_a_new_stroke_retires_a_review_but_a_turn_does_not(study, child):
    ink = make.review(study, make.record(study, child, make.SPIRAL))
    make.send(study, ink, make.stroke_event([(1, 1)]))
    assert not standing(get_drawing(study, ink["id"])).reviewed
    page = make.review(study, make.score_by_model(study, make.photograph(study, child)))
    frame_picture(study, page["id"], 90, None)
    save_model_score(study, page, make.model_answer(30))  # worked out before the turn
    page = get_drawing(study, page["id"])
    assert (page["reviewed_score"], page["model_score"], page["scoring"]) == (12, None, "waiting")


def test_the_form_starts_with_no_answer_and_resumes_its_own_draft(study, child):
    page = make.score_by_model(study, make.photograph(study, child), 3)
    make.review(study, page, 1, done=False, asked=["3", "1"])
    assert list(sheets.open_sheet(study, page, "ab").answers.items()) == [("3", False), ("1", True)]
    assert sheets.open_sheet(study, page, "CD").answers == {}


def test_review_resumes_where_it_stopped(study, child):
    pages = [make.photograph(study, child) for _ in range(4)]
    stops = [reviews.resume_at(study)]
    for at, done in [(1, True), (3, False), (3, True), (2, True), (0, True)]:
        make.review(study, pages[at], done=done)
        stops.append(reviews.resume_at(study))
    assert stops == [1, 3, 4, 1, 1, None]


def test_reports_count_neither_excluded_nor_collected_drawings(study, child):
    own = make.record(study, child, make.VERTICAL, make.VERTICAL)
    labels.add_rating(study, make.stroke_ids(study, own)[1], "AB", make.ZIGZAG)
    exclude_drawing(study, make.record(study, child, make.SPIRAL)["id"], "Adult's")
    make.record(study, child, make.LOOPS, kind="collected")
    report = report_child(study, child)
    assert (list(report.repertoire), report.excluded) == ([make.VERTICAL, make.ZIGZAG], 1)
    assert report_group(study).children[0]["strokes"] == 2


def test_a_groups_figures_weigh_children_alike_and_pool_only_like_scores(study):
    busy, quiet = (make.add_child(study, code, birth_date="2018-01-01") for code in "AB")
    make.record(study, busy, *[make.VERTICAL] * 9)
    make.record(study, quiet, make.HORIZONTAL)
    make.review(study, make.photograph(study, busy), 20)
    make.review(study, make.photograph(study, busy, on_paper=False, day=date(2024, 9, 1)), 6)
    make.score_by_model(study, make.photograph(study, quiet), 10)
    report = report_group(study)
    assert report.shares[0].shares[[make.VERTICAL, make.HORIZONTAL]].tolist() == [0.5, 0.5]
    pools = [(row["on_paper"], row["reviewed"], row["median"]) for row in report.scores]
    assert pools == [(True, True, 20), (True, False, 10), (False, True, 6)]
