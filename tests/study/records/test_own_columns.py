from scribblescope.study.records.own_columns import (
    GivenVisit,
    OwnColumn,
    read_own_values,
    save_given_visit,
    save_own_values,
)
from scribblescope.study.records.rounds import open_round
from scribblescope.study.records.visits import Visit, list_visits, open_visit
from tests.study import making as make


def ages(study, child, *visits):
    ids = [open_visit(study, child, Visit(**visit)) for visit in visits]
    found = {visit["id"]: visit["age_months"] for visit in list_visits(study, child)}
    return [found[number] for number in ids]


def test_own_columns_are_typed_and_a_rounds_value_comes_first(study):
    ada, ben, later = make.add_child(study, "A"), make.add_child(study, "B"), open_round(study, "2")
    save_own_values(study, ada, {"site": "007", "dose": "1", "siblings": "2"})
    save_own_values(study, ada, {"dose": "2.5"}, later)
    save_own_values(study, ben, {"site": "12", "siblings": "1"})
    save_own_values(study, ben, {"siblings": "0"})
    values = read_own_values(study)
    kinds = {"site": "string", "dose": "number", "siblings": "integer"}
    assert values.columns == [OwnColumn(*pair) for pair in kinds.items()]
    assert values.of(ada) == {"site": "007", "dose": 1.0, "siblings": 2}
    assert values.of(ada, later)["dose"] == 2.5
    assert values.of(ben, later) == {"site": "12", "siblings": 0}


def test_one_age_is_that_of_the_first_round_and_grows_with_the_dates(study):
    child = make.add_child(study)
    save_given_visit(study, child, GivenVisit(months=50))
    days = ("2024-11-02", "2024-05-01", "2024-05-20")
    assert ages(study, child, *({"date": day} for day in days)) == [56, 50, 50]


def test_an_age_is_not_lent_to_an_undated_round(study):
    child = make.add_child(study)
    t10, t2, t3 = (open_round(study, name) for name in ("t10", "t2", "t3"))
    save_given_visit(study, child, GivenVisit(months=50))
    save_given_visit(study, child, GivenVisit(months=70), t10)
    assert ages(study, child, *({"round_id": n} for n in (t10, t2, t3))) == [70, 50, None]


def test_an_age_on_a_day_reaches_back_and_a_birth_date_outranks_it(study):
    child, born = make.add_child(study), make.add_child(study, "B", birth_date="2020-01-01")
    for each in (child, born):
        save_given_visit(study, each, GivenVisit(months=78, in_years=True, age_on="2025-01-01"))
    assert ages(study, child, {"date": "2024-01-01"}, {"date": "2025-07-01"}) == [66, 84]
    assert ages(study, born, {"date": "2024-01-01"}) == [48]
    assert [list_visits(study, each)[0]["age_in_years"] for each in (child, born)] == [1, 0]
