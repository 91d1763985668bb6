"""Real change and very low places, and the follow-up list that they lead to."""

from datetime import date, timedelta

import pytest

from benchmarks.change import simulate
from scribblescope.study import follow_up
from scribblescope.study.change import Comparisons, is_very_low, measure_noise
from scribblescope.study.records.drawings import get_drawing
from scribblescope.study.records.rounds import choose_attempt, note_circumstance
from scribblescope.study.tally import Tally
from tests.study import making as make
from tests.study.school_year import MAY, NOVEMBER, USUAL, draw, enrol, sit, two_tests


def compare(study, drawing):
    return Comparisons(study).of(get_drawing(study, drawing["id"]))


def test_the_index_agrees_with_a_calculation_by_hand():
    # SD 5.9161; standard error of measurement 5.9161 x root(0.32) = 3.3466; of a difference
    # root(2 x 3.3466^2) = 4.7329; t(19) from a table is 2.093, which makes 9.906 points.
    noise = measure_noise(Tally(USUAL))
    assert (noise.spread, noise.error) == pytest.approx((5.9161, 4.7329), abs=1e-4)
    assert [noise.judge(points) for points in (-10, -9, 0, 9, 10)] == [
        *("fall", "steady", "steady", "steady", "rise")
    ]


def test_noise_needs_enough_children_who_differ_and_takes_the_wider_group():
    assert measure_noise(Tally(USUAL[:18])) is None
    assert measure_noise(Tally(USUAL[:19])).children == 19
    assert measure_noise(Tally([12] * 29 + [13])) is None
    assert measure_noise(*map(Tally, (USUAL, range(0, 40, 2), [0, 50]))).limit == 19


@pytest.mark.parametrize("size", [20, 30])
def test_false_alarms_are_rare_among_children_who_did_not_change(size):
    falls, lows = simulate(0.68, 0, 0, classes=3000, children=size)
    assert 0.008 < falls < 0.025
    assert 0.015 < lows < 0.05
    assert simulate(0.68, 0, 15, classes=500, children=size)[0] > 0.7


def test_being_last_or_youngest_is_not_being_very_low():
    usual = Tally(USUAL)
    assert not is_very_low(14, usual)
    assert is_very_low(12, usual)
    assert not is_very_low(12, usual, months_younger=6)
    assert not is_very_low(14, usual, months_younger=-12)
    assert not is_very_low(0, Tally(USUAL[:18]))
    assert is_very_low(1, Tally([0, *range(22, 42)]))  # one low score does not hide another


def test_a_fall_waits_until_every_item_of_both_drawings_is_checked(study):
    child = two_tests(study)
    first, second = (
        draw(study, child, MAY, 34, checked=9),
        draw(study, child, NOVEMBER, 17, checked=9),
    )
    for unchecked, score in (([second, first], 17), ([first], 34)):
        found = compare(study, second)
        assert (found.change.verdict, found.needs_follow_up) == ("unchecked", False)
        assert [d["id"] for d in found.to_check] == [d["id"] for d in unchecked]
        waiting = follow_up.list_follow_ups(study)
        assert (waiting.open, len(waiting.to_check)) == ([], len(unchecked))
        make.review(study, unchecked[0], score)
    found = compare(study, second)
    assert (found.fell, found.very_low, found.change.points) == (True, False, -17)
    assert [entry.child["id"] for entry in follow_up.list_follow_ups(study).open] == [child]

    note_circumstance(study, second["id"], "A hurt hand")
    assert compare(study, second).change is None
    assert follow_up.count_open(study) == 0
    later = draw(study, child, date(2025, 2, 1), 33)
    assert compare(study, later).change.earlier["id"] == first["id"]


def test_a_small_class_gets_no_verdict(study):
    children = enrol(study, 8)
    sit(study, children, MAY, USUAL[-8:])
    fallen, *_ = sit(study, children, NOVEMBER, [2, *USUAL[-7:]])
    found = compare(study, fallen)
    assert (found.change.verdict, found.needs_follow_up, found.to_check) == ("unknown", False, [])


def test_a_very_low_place_is_followed_from_its_check_to_the_second_attempt(study):
    child = two_tests(study)
    low = draw(study, child, MAY, 4, checked=4)
    assert (compare(study, low).rank, compare(study, low).very_low) == (None, False)
    assert follow_up.count_open(study) == 1
    make.review(study, low, 4)
    assert compare(study, low).very_low

    again = draw(study, child, MAY + timedelta(7), 22)
    [entry] = follow_up.list_follow_ups(study).open
    assert (entry.concerns[0].drawing["id"], entry.again[0]["id"]) == (low["id"], again["id"])
    choose_attempt(study, again["id"])
    assert follow_up.count_open(study) == 0


def test_a_closed_entry_keeps_its_notes_and_opens_for_a_new_cause(study):
    child = two_tests(study)
    low = draw(study, child, MAY, 4)
    follow_up.add_note(study, follow_up.Note(child_id=child, note_date=MAY, note="Was tired"))
    follow_up.close_follow_up(study, child, [low["id"]])
    found = follow_up.list_follow_ups(study)
    assert (found.open, found.closed[0].notes[0]["note"]) == ([], "Was tired")
    draw(study, child, NOVEMBER, 5)
    [entry] = follow_up.list_follow_ups(study).open
    assert (len(entry.concerns), entry.closed_on) == (2, None)
