"""Rounds, and what stays as it was when later ones come."""

import sqlite3
from contextlib import closing
from datetime import date

import pytest

from scribblescope.core.errors import InputError
from scribblescope.study.records import rounds
from scribblescope.study.records.children import Child, save_child
from scribblescope.study.records.drawings import exclude_drawing, get_drawing, refile_drawing
from scribblescope.study.records.visits import Visit, list_visits, open_visit
from scribblescope.study.store import schema
from scribblescope.study.store.database import Study
from tests.study import making as make

MAY, NOVEMBER = date(2024, 5, 14), date(2024, 11, 12)


def names(study):
    return [row["name"] for row in rounds.list_rounds(study)]


def test_the_first_format_gets_a_round_for_each_cluster_of_days(tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.study")) as old:
        old.executescript(f"""{schema.MIGRATIONS[0]}
        PRAGMA application_id = {schema.APPLICATION_ID}; PRAGMA user_version = 1;
        INSERT INTO children (code, folded_code, group_name) VALUES ('A', 'a', '1A');
        INSERT INTO visits (child_id, date) VALUES (1, '2024-12-31'), (1, '2024-06-27'),
            (1, '2024-05-28'), (NULL, '2024-06-28'), (1, NULL);""")
    with Study(tmp_path / "old.study") as study:
        assert names(study) == ["May 2024", "June 2024", "December 2024"]
        save_child(study, Child(code="A", group_name="2A"), 1)
        assert [(v["round_name"], v["group_name"]) for v in list_visits(study, 1)] == [
            ("May 2024", "1A"),
            ("May 2024", "1A"),
            ("December 2024", "1A"),
            (None, "2A"),
        ]


def test_a_named_round_takes_children_on_any_day(study):
    child = make.add_child(study)
    for name, day in [("t10", None), ("T2", NOVEMBER), ("t9", None), ("t2", MAY)]:
        open_visit(study, child, Visit(round_id=rounds.open_round(study, name), date=day))
    listed = [(row["name"], row["date"]) for row in rounds.list_rounds(study)]
    assert listed == [("T2", "2024-05-14"), ("t9", None), ("t10", None)]


def test_a_corrected_date_leaves_only_a_round_that_the_date_made(study):
    page = make.scored_elsewhere(study, make.add_child(study), day=MAY)
    refile_drawing(study, page["id"], date=NOVEMBER)
    assert names(study) == ["November 2024"]
    refile_drawing(study, page["id"], round_id=rounds.open_round(study, "Autumn", NOVEMBER))
    refile_drawing(study, page["id"], date=MAY)
    assert names(study) == ["Autumn"]


def test_of_two_attempts_none_counts_until_one_is_chosen(study):
    child = make.add_child(study)
    pages = [make.scored_elsewhere(study, child, day=day)["id"] for day in (MAY, MAY, NOVEMBER)]

    def counting():
        return [get_drawing(study, page)["counts"] for page in pages]

    assert counting() == [0, 0, 1]
    rounds.choose_attempt(study, pages[0])
    assert counting() == [1, 0, 1]
    exclude_drawing(study, pages[0], "torn")
    assert counting() == [0, 1, 1]
    with pytest.raises(InputError, match="cannot count"):
        rounds.choose_attempt(study, pages[0])
    rounds.set_attendance(study, rounds.find_round(study, "may 2024"), child, "opted_out")
    assert counting() == [0, 0, 1]
