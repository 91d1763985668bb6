"""A child's place among the study's own children."""

import sys
from datetime import date, timedelta

import numpy as np
import pytest

from scribblescope.study.follow_up import count_open
from scribblescope.study.norms import Norms
from scribblescope.study.records.drawings import exclude_drawing, get_drawing
from scribblescope.study.records.rounds import note_circumstance
from scribblescope.study.records.scores import list_reviewed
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


def fill(study, numbers, ages):
    """Children of so many ages, a month apart, most of whom sit two tests."""
    rng = np.random.default_rng(numbers[0])
    with study.transaction():
        for number in numbers:
            born = date(2016, 1, 1) + timedelta(days=31 * (number % ages))
            first = pupil(study, f"P{number}", int(rng.integers(5, 30)), born=born)
            if number % 5:
                page = make.scored_elsewhere(study, first["child_id"], day=NOVEMBER)
                make.review(study, page, int(rng.integers(5, 30)))


def test_each_place_is_what_going_through_the_other_children_gives(study):
    fill(study, range(70), ages=35)
    norms, drawings = Norms(study), list_reviewed(study)
    for own in drawings:
        latest = {
            other["child_id"]: other
            for other in drawings
            if other["date"] <= own["date"] and other["child_id"] != own["child_id"]
            if abs(other["age_months"] - own["age_months"]) <= 12
        }
        scores, ages = np.array([(d["reviewed_score"], d["age_months"]) for d in latest.values()]).T
        rank = norms.rank(own)
        assert list(rank.others) == sorted(scores)
        assert rank.lower == sum(scores < own["reviewed_score"])
        assert rank.equal == sum(scores == own["reviewed_score"])
        assert rank.others.median == np.median(scores)
        assert rank.others.spread == pytest.approx(scores.std(ddof=1))
        assert rank.median_age == (round(np.median(ages)) if len(ages) >= 19 else None)


def test_judging_everyone_takes_work_in_step_with_their_number(study):
    def count_lines():
        lines, before = [], sys.gettrace()
        sys.settrace(trace := lambda *_: lines.append(1) or trace)
        try:
            count_open(study)
        finally:
            sys.settrace(before)
        return len(lines)

    fill(study, range(40), ages=4)
    count_open(study)  # whatever is imported on first use
    few = count_lines()
    fill(study, range(40, 200), ages=4)
    assert few < count_lines() < 5.5 * few
