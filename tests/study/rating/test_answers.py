"""Whose an answer is, whether it was blind, and what happens when it is changed or taken back."""

import pytest

from scribblescope.core.errors import InputError
from scribblescope.study.rating import raters, reviews, sampling, sheets
from scribblescope.study.rating.cases import list_cases
from scribblescope.study.rating.disputes import list_disputes
from scribblescope.study.records import labels, strokes
from scribblescope.study.records.authors import Subject, note_seen
from scribblescope.study.records.drawings import exclude_drawing, get_drawing
from scribblescope.study.records.pictures import frame_picture
from scribblescope.study.records.scores import standing
from scribblescope.study.store.database import NotFoundError
from tests.study import making as make


@pytest.fixture
def page(study):
    return make.score_by_model(study, make.photograph(study, make.add_child(study, "P")), 10)


@pytest.fixture
def stroke(study):
    return make.stroke_ids(study, make.record(study, make.add_child(study, "S"), make.VERTICAL))[0]


def score(study, page):
    drawing = get_drawing(study, page["id"])
    return standing(drawing).score, drawing["reviewer"]


def label(study, stroke):
    drawing_id = study.value("SELECT drawing_id FROM strokes WHERE id = ?", stroke)
    found = strokes.find_stroke(study, drawing_id, 1)
    return found["class_id"], found["author"] if found["author_kind"] != "model" else None


def test_a_reviewed_drawing_opens_as_confirmed_for_anyone(study, page):
    page = make.review(study, page, 14)
    for name in ("ab", "CD", ""):
        sheet = sheets.open_sheet(study, page, name)
        assert (sheet.state, len(sheet.ticks.items), sheet.finished.author) == (
            "reviewed",
            14,
            "AB",
        )


def test_a_page_opened_before_a_review_cannot_replace_it(study, page):
    make.review(study, page, 14)
    with pytest.raises(InputError, match="changed elsewhere"):
        make.review(study, page, 10, rater="CD", replaces=None)
    assert score(study, page) == (14, "AB")


def test_a_change_to_a_confirmed_review_is_left_to_do_until_it_is_confirmed_or_undone(study, page):
    make.review(study, page, 14)
    assert reviews.resume_at(study) is None
    page = make.review(study, page, 15, done=False)
    assert (reviews.resume_at(study), score(study, page)) == (page["id"], (14, "AB"))
    assert len(sheets.open_sheet(study, page, "AB").ticks.items) == 15
    assert len(sheets.open_sheet(study, page, "CD").ticks.items) == 14
    make.review(study, page, 14, done=False)
    assert reviews.resume_at(study) is None
    make.review(study, page, 15, done=False)
    make.review(study, page, 16, rater="CD")
    assert reviews.resume_at(study) is None


def test_withdrawing_a_review_brings_back_the_one_before_but_no_earlier_version(study, page):
    for rater, points in [("AB", 12), ("CD", 13), ("CD", 14)]:
        page = make.review(study, page, points, rater=rater)
    for then in [(12, "AB"), (10, None)]:
        reviews.withdraw_review(study, page["id"], get_drawing(study, page["id"])["review_id"])
        assert score(study, page) == then
    assert reviews.resume_at(study) == page["id"]
    with pytest.raises(NotFoundError):
        reviews.withdraw_review(study, page["id"], page["model_score_id"])


def test_every_kind_of_label_can_be_withdrawn(study, stroke):
    labels.add_blind_rating(study, stroke, "AB", 3)
    labels.add_rating(study, stroke, "AB", 4)
    labels.settle_stroke(study, stroke, "CD", 5)
    for then in [(4, "AB"), (3, "AB"), (make.VERTICAL, None)]:
        labels.withdraw_label(study, stroke, labels.list_labels(study, stroke)[-1]["id"])
        assert label(study, stroke) == then
    assert list_cases(study, "scribbles") == []


def test_a_new_crop_retires_every_tick_and_refuses_the_page_that_showed_the_old(study, page):
    make.review(study, page, 14)
    make.review(study, page, 3, rater="CD", mode="blind")
    make.review(study, page, 5, rater="EF", done=False)
    frame_picture(study, page["id"], 0, (0.5, 0, 1, 1))
    assert score(study, page) == (None, None)
    assert sheets.open_sheet(study, get_drawing(study, page["id"]), "EF").answers == {}
    assert reviews.list_retired(study, page["id"]) == ["AB", "CD", "EF"]
    assert list_cases(study, "figures") == []
    with pytest.raises(InputError, match="has changed since"):
        make.review(study, page, 14, revision=page["revision"])
    make.review(study, page, 6)
    frame_picture(study, page["id"], 90, (0.5, 0, 1, 1))
    assert score(study, page) == (6, "AB")


@pytest.mark.parametrize("doubt", [{"figure_class": "unsure"}, {"unsure": ["7a"]}])
def test_a_score_stops_counting_when_its_rater_becomes_unsure(study, page, doubt):
    make.review(study, page, 14, mode="blind")
    make.review(study, page, 14, mode="blind", **doubt)
    assert score(study, page) == (10, None)
    make.review(study, page, 15, mode="blind")
    assert score(study, page) == (15, "AB")


def test_an_open_answer_is_no_side_in_a_disagreement(study, page, stroke):
    make.review(study, page, 14, mode="blind")
    make.review(study, page, 20, rater="CD")
    labels.add_blind_rating(study, stroke, "AB", 3)
    labels.add_rating(study, stroke, "CD", 4)
    for task in ("figures", "scribbles"):
        assert [(list(c.blind), c.disputed) for c in list_cases(study, task)] == [(["AB"], False)]


def test_no_one_rates_blind_what_they_answered_in_the_open(study, page, stroke):
    make.review(study, page, 14, rater="Émilie", done=False)
    labels.add_rating(study, stroke, "Émilie", 4)
    with pytest.raises(InputError, match="has seen other answers"):
        make.review(study, page, 14, rater="ÉMILIE", mode="blind")
    with pytest.raises(InputError, match="has seen other answers"):
        labels.add_blind_rating(study, stroke, "e\u0301milie", 4)


def test_a_disagreement_is_withheld_from_whoever_could_still_rate_it(study, stroke):
    sampling.draw_sample(study, "scribbles", 1)
    labels.add_blind_rating(study, stroke, "AB", 3)
    labels.add_blind_rating(study, stroke, "CD", 4)
    for viewer, shown in [("AB", 1), ("EF", 0), ("", 0)]:
        found = list_disputes(study, "scribbles", viewer)
        counts = len(found.unsettled), len(found.revealed), len(found.withheld)
        assert counts == (shown, shown, 1 - shown)


def test_a_name_is_one_person_whatever_its_case_or_form(study, stroke):
    for number, name in enumerate(["Émilie Weiß", "émilie weiss", "E\u0301MILIE WEISS", "Emilie"]):
        labels.add_blind_rating(study, stroke, name, number)
    [case] = list_cases(study, "scribbles")
    assert {n: a.values for n, a in case.blind.items()} == {"Émilie Weiß": (2,), "Emilie": (3,)}


def test_a_rater_is_renamed_everywhere_but_never_onto_another(study, page, stroke):
    make.review(study, page, 14, rater="Emlie")
    labels.add_blind_rating(study, stroke, "CD", 3)
    labels.settle_stroke(study, stroke, "Emlie", 4)
    with pytest.raises(InputError, match="already a rater called CD"):
        raters.rename_rater(study, "Emlie", "cd")
    raters.rename_rater(study, "emlie", "émilie")
    raters.rename_rater(study, "émilie", "Émilie")
    assert (score(study, page), label(study, stroke)) == ((14, "Émilie"), (4, "Émilie"))
    assert raters.list_raters(study) == [raters.Rater("CD", 1, 0), raters.Rater("Émilie", 1, 1)]


def test_merging_keeps_the_later_answer_and_only_true_blindness(study, page, stroke):
    labels.add_blind_rating(study, stroke, "AB", 3)
    labels.add_blind_rating(study, stroke, "A.B.", None)
    study.run("UPDATE labels SET created_at = '2020-01-01T00:00:00Z'")
    note_seen(study, "AB", [list_cases(study, "scribbles")[0].subject])
    note_seen(study, "AB", [Subject("figures", page["id"])])
    make.review(study, page, 14, rater="A.B.", mode="blind")
    raters.merge_raters(study, "A.B.", "AB")
    assert [list(case.blind) for case in list_cases(study, "scribbles")] == [["AB"]]
    assert label(study, stroke) == (make.VERTICAL, None)
    assert (list_cases(study, "figures"), score(study, page)) == ([], (14, "AB"))
    assert raters.list_raters(study) == [raters.Rater("AB", 1, 1)]


def test_removing_a_rater_brings_back_the_answers_before_theirs(study, page, stroke):
    make.review(study, page, 12)
    make.review(study, page, 14, rater="Test")
    labels.add_rating(study, stroke, "Test", 4)
    raters.remove_rater(study, "test")
    assert (score(study, page), label(study, stroke)) == ((12, "AB"), (make.VERTICAL, None))
    assert [person.name for person in raters.list_raters(study)] == ["AB"]


def test_the_methods_give_each_draws_own_population_and_the_true_counts(study):
    child = make.add_child(study)
    ids = make.stroke_ids(study, make.record(study, child, *[make.DOT] * 6))
    sampling.draw_sample(study, "scribbles", 6)
    later = make.record(study, child, *[make.DOT] * 4)
    sampling.draw_sample(study, "scribbles", 2, after=1)
    exclude_drawing(study, later["id"], "Adult's")
    for rater, given in {"AB": [1, 2, 1, 1, None, 1], "CD": [1, 1, 2, 1]}.items():
        for stroke, class_id in zip(ids, given, strict=False):
            labels.add_blind_rating(study, stroke, rater, class_id)
    labels.add_rating(study, ids[0], "EF", 9)
    labels.settle_stroke(study, ids[1], "EF", 1)
    labels.settle_stroke(study, ids[3], "EF", 1)
    labels.withdraw_label(study, ids[5], labels.blind_answer(study, ids[5], "AB")["id"])
    methods = make.methods(study)
    for words in (
        "Of the 6 strokes then in the study, 6 were drawn",
        "when there were 10, a further 2",
        "2 were later excluded or deleted",
        "now holds 6 strokes",
        "2 raters rated 5 of the sample blind (4 by two or more)",
        "One further blind answer was withdrawn",
        "unsure in 3 cases (1 settled, 2 not)",
        "One other case was also given a settled answer",
    ):
        assert words in methods
