from datetime import date

import pytest

from scribblescope.core.errors import InputError
from scribblescope.study.records.children import list_children
from scribblescope.study.records.erasure import erase_child
from scribblescope.study.records.own_columns import read_own_values
from scribblescope.study.records.rounds import list_enrolled, list_rounds, open_round
from scribblescope.study.records.visits import Visit, list_visits, open_visit
from scribblescope.study.roster.codes import NamesakesError
from scribblescope.study.roster.reading import Roster, RosterOptions
from scribblescope.study.roster.saving import import_roster, plan_roster
from tests.study import making as make


def load(study, rows, ages_on=None, **choices):
    roster = Roster(rows.encode(), RosterOptions(ages_on=ages_on))
    changes = [step.change for step in plan_roster(study, roster, **choices)]
    import_roster(study, roster, **choices)
    return changes


def listed(study, *keys):
    return sorted(tuple(child[key] for key in keys) for child in list_children(study))


def test_importing_fills_gaps_and_corrects_only_when_told_to(study):
    make.add_child(study, "b2")
    assert load(study, "code,name\n007,Zoë Roy\nB2,Li Na\n") == ["new", "updated"]
    assert load(study, "code,name\n007,ROY Zoe\n") == ["unchanged"]
    other = "code,name\nNEW,Ada\nB2,Lee Nah\n"
    with pytest.raises(InputError, match=r"line 3.*already has B2"):
        import_roster(study, Roster(other.encode()))
    assert listed(study, "code", "name") == [("007", "Zoë Roy"), ("b2", "Li Na")]
    load(study, other, correct=True)
    assert ("b2", "Lee Nah") in listed(study, "code", "name")


def test_children_without_codes_are_known_again_and_namesakes_kept_apart(study):
    rows = "No.,name,class\n1,Ana Paz,1A\n2,Ana Paz,1A\n1,Ana Paz,1B\n3,Bo Wu,1A\n"
    assert load(study, rows) == ["new"] * 4
    assert load(study, rows) == ["unchanged"] * 4
    with pytest.raises(InputError, match="nothing tells them apart"):
        load(study, "name,class\nAna Paz,1A\n")
    with pytest.raises(NamesakesError, match="Bo Wu"):
        load(study, "name,class\nBo Wu,2A\n")
    assert load(study, "name,class\nBo Wu,2A\n", moved=True) == ["updated"]
    assert load(study, "name,class\nBo Wu,5C\n", moved=False) == ["new"]


def test_a_birth_date_settles_who_is_who(study):
    load(study, "name,dob,class\nBo Wu,2019-01-01,1A\n")
    rows = "name,dob,class\nBo Wu,2020-01-01,1A\nBo Wu,2019-01-01,2A\n"
    assert load(study, rows) == ["new", "updated"]


def test_an_erased_child_who_had_no_code_is_not_brought_back(study):
    load(study, "name\nAna Paz\n")
    erase_child(study, 1)
    assert load(study, "name\nBo Wu\nAna Paz\n") == ["new", "erased"]
    assert listed(study, "name") == [("Bo Wu",)]


def test_a_row_for_each_child_and_round(study):
    second = open_round(study, "t2")
    rows = "id,wave,age_months,class,Dose\nN1,1,50,Red,0\nN1,2,57,Blue,5\nN2,1,44,Red,0\n"
    assert load(study, rows) == ["new", "new"]
    assert load(study, rows.replace("Dose", "DOSE").replace(",2,57", ",2.0,5.7E+01")) == [
        "unchanged",
        "unchanged",
    ]
    assert [each["name"] for each in list_rounds(study)] == ["1", "t2"]
    assert [child["group_name"] for child in list_enrolled(study, second)] == ["Blue"]
    open_visit(study, 1, Visit(round_id=second))
    assert list_visits(study, 1)[0]["age_months"] == 57
    assert read_own_values(study).of(1, second) == {"Dose": 5}


def test_next_years_ages_leave_this_years_as_they_were(study):
    load(study, "code,age\nA,6\n", date(2024, 5, 1))
    open_visit(study, 1, Visit(date="2024-05-02"))
    assert load(study, "code,age\nA,7\n", date(2025, 2, 1)) == ["unchanged"]
    assert list_visits(study, 1)[0]["age_months"] == 78
    assert load(study, "code,age\nA,7\n", date(2024, 5, 1)) == ["updated"]
    assert list_visits(study, 1)[0]["age_months"] == 90
