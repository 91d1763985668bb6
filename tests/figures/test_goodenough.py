import pytest

from scribblescope.figures.evidence import PART_OF_ITEM
from scribblescope.figures.goodenough import (
    CODES,
    ITEMS,
    age_equivalent_months,
    describe_age,
    keep_consistent,
)


def test_51_items_each_after_those_that_it_needs():
    assert len(set(CODES)) == 51
    assert all(set(item.needs) <= set(CODES[:index]) for index, item in enumerate(ITEMS))


def test_only_items_on_the_whole_figure_have_no_part():
    assert set(CODES) - set(PART_OF_ITEM) == {"14a", "14b", "18a", "18b"}


@pytest.mark.parametrize(
    ("score", "months", "words"),
    [
        (0, None, "below the scale"),
        (1, 39, "3 y 3 m"),
        (12, 72, "6 y 0 m"),
        (39, 153, "12 y 9 m"),
        (40, 156, "13 y or above"),
        (51, 156, "13 y or above"),
    ],
)
def test_age_equivalent(score, months, words):
    assert (age_equivalent_months(score), describe_age(score)) == (months, words)


def test_an_item_falls_with_what_it_needs():
    assert keep_consistent({"1", "2", "3", "5a", "5b", "16b"}) == ("1", "2", "3")


def test_the_manual_shows_this_table(examples):
    manual = (examples.parent / "docs" / "scores.md").read_text(encoding="utf-8")
    rows = [f"| {i.code} | {i.name} | {i.description} | {', '.join(i.needs)} |" for i in ITEMS]
    table = "\n".join(rows)
    assert table in manual, f"put this table in docs/scores.md:\n{table}"
