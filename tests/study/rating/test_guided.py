"""A review asks only what is in doubt, and keeps count of what a person checked."""

import pytest

from scribblescope import open_study
from scribblescope.core.errors import InputError
from scribblescope.figures.goodenough import CODES
from scribblescope.study.rating import reviews, sheets
from scribblescope.study.rating.cases import find_case
from scribblescope.study.rating.hints import read_hints
from scribblescope.study.records.drawings import get_drawing
from scribblescope.study.records.scores import standing
from tests.study import making as make

THREE = {"asked": ["7a", "8a", "13"], "items": ["7a"]}


def scored(study, status="scored", **chances):
    page = make.photograph(study, make.add_child(study, status))
    sure = {code: 0.999 if code in CODES[:10] else 0.001 for code in CODES}
    return make.score_by_model(study, page, 10, status, **sure | chances)


def test_a_short_review_counts_what_was_checked_and_its_items_add_up(study):
    page = make.review(study, scored(study, item_7a=0.5, item_8a=0.5), **THREE)
    assert (page["reviewed_score"], page["items_checked"]) == (11, 4)  # no hair, so no full hair
    assert not standing(page).complete
    sheet = sheets.open_sheet(study, page, "CD")
    assert sheet.answers == {"7a": True, "8a": False, "13": False}
    assert sum(sheet.finished.items.values()) == 11
    with open_study(study.path) as tables:
        row = list(tables["scores"].records())[-1]
    assert [row[f"item_{code}"] for code in ("1", "7a", "8b")] == [None, 1, 0]
    assert standing(make.review(study, page, 11)).complete


@pytest.mark.parametrize("mode", ["open", "blind", "settle"])
def test_nothing_is_confirmed_with_no_item_looked_at(study, mode):
    with pytest.raises(InputError, match="not finished"):
        make.review(study, scored(study), mode=mode, asked=[], items=[])


@pytest.mark.parametrize(("status", "mode"), [("review", "open"), ("scored", "blind")])
def test_a_doubtful_page_and_a_blind_rating_need_every_item(study, status, mode):
    with pytest.raises(InputError, match="item 1 has still"):
        make.review(study, scored(study, status), mode=mode, **THREE)


def test_doubt_that_is_left_keeps_a_review_open(study):
    page = scored(study, **dict.fromkeys(CODES[26:35], 0.5))
    with pytest.raises(InputError, match="not finished"):
        make.review(study, page, **THREE)


@pytest.mark.parametrize(
    "ticks", [{"asked": ["4a", "5b"], "items": ["5b"]}, {"asked": ["1"]}, {"asked": [*CODES, "19"]}]
)
def test_answers_that_cannot_all_hold_are_refused(study, ticks):
    with pytest.raises(InputError, match="unknown, or need another"):
        make.review(study, scored(study), done=False, **ticks)


def test_a_blank_sheet_is_passed_over_and_never_scored_zero(study):
    first, blank = scored(study), scored(study, "blank")
    assert reviews.next_unreviewed(study, first["id"]) is None
    with pytest.raises(InputError, match="blank sheet"):
        make.review(study, blank, figure_class="A0")


def test_a_review_with_no_count_keeps_only_its_changes_as_answers(study):
    page = make.review(study, scored(study), 12)
    study.update("scores", page["review_id"], asked=None, items_checked=None)
    page = get_drawing(study, page["id"])
    assert sheets.open_sheet(study, page, "AB").answers == {"7a": True, "7b": True}
    assert (standing(page).score, standing(page).complete) == (12, False)


def test_the_first_releases_model_stands_in_for_no_answer(released_study):
    page = get_drawing(released_study, 6)
    assert (page["model_status"], read_hints(released_study, page).guide) == ("scored", None)


def test_a_settler_is_asked_only_where_the_raters_differ(study):
    page = scored(study)
    make.review(study, page, 10, mode="blind")
    make.review(study, page, 11, mode="blind", rater="CD", unsure=["13"])
    sheet = sheets.settling_sheet(study, find_case(study, "figures", page["id"]), "EF")
    assert set(CODES) - set(sheet.answers) == {"7a", "13"}


def test_only_a_part_that_was_found_has_a_close_up(study):
    assert set(read_hints(study, scored(study)).close_ups) == {"1", "14c", "17a", "17b"}
