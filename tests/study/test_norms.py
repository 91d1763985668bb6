"""A child's place among the study's own children."""

from datetime import date

import pytest

from scribblescope.study.norms import Norms
from scribblescope.study.records.drawings import exclude_drawing, get_drawing
from scribblescope.study.records.rounds import note_circumstance
from tests.study import making as make

NOVEMBER = date(2024, 11, 12)


def pupil(study, code, score, born="2018-01-01", **options):
    child = make.add_child(study, code, birth_date=born)
    return make.review(study, make.scored_elsewhere(study, child, **options), score)


def test_places_need_twenty_like_children_with_a_fair_paper_drawing(study):
    own = pupil(study, "own", 15)
    for score in range(10, 28):
        pupil(study, f"P{score}", score)
    pupil(study, "older", 5, born="2016-12-01")
    pupil(study, "screen", 5, on_paper=False)
    exclude_drawing(study, pupil(study, "excluded", 5)["id"], "Helped")
    note_circumstance(study, hurt := pupil(study, "hurt", 5)["id"], "A hurt hand")
    make.scored_elsewhere(study, pupil(study, "undecided", 5)["child_id"])
    sheet = make.photograph(study, make.add_child(study, "away", birth_date="2018-01-01"))
    blank = make.score_by_model(study, sheet, 0, "blank")["id"]
    confirmed = {"status": "reviewed", "score": 0, "figure_class": "A0", "items": "{}"}
    study.insert("scores", drawing_id=blank, author_id=study.author("rater", "AB"), **confirmed)
    assert Norms(study).rank(own).share is None
    assert [Norms(study).rank(get_drawing(study, n)) for n in (hurt, blank)] == [None, None]
    pupil(study, "twentieth", 28, born="2017-01-01")
    assert sorted(Norms(study).rank(own).others) == list(range(10, 29))


def test_ties_are_not_lower_and_a_retest_moves_no_earlier_place(study):
    may = [pupil(study, f"P{n}", score) for n, score in enumerate([8] * 15 + [12] * 3 + [20] * 7)]
    rank = Norms(study).rank(may[15])
    assert (rank.lower, rank.equal, len(rank.others)) == (15, 2, 24)
    assert rank.share == pytest.approx(15 / 24)
    assert 0.3 < rank.low < 15 / 24 < 17 / 24 < rank.high < 0.9
    pages = [make.scored_elsewhere(study, row["child_id"], day=NOVEMBER) for row in may[1:]]
    november = [make.review(study, page, 25) for page in pages]
    assert Norms(study).rank(may[15]) == rank
    assert sorted(Norms(study).rank(november[0]).others) == [8] + [25] * 23
