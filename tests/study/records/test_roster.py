from datetime import date

import pytest
import xlsxwriter

from scribblescope.core.errors import InputError
from scribblescope.study.records.children import Child, list_children, save_child
from scribblescope.study.records.roster import AmbiguousDatesError, import_roster, read_roster
from scribblescope.study.store.schema import age_months
from tests.study import making as make

CHILDREN = [
    Child(code="007", name="Zoë Müller", birth_date="2019-03-28", group_name="1A"),
    Child(code="B2", name="Li Na", birth_date="2018-12-25"),
]
CLEAN = "code,name,birth date,group\n007,Zoë Müller,2019-03-28,1A\nB2,Li Na,2018-12-25,\n"


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace(",", ";").encode(),
        f"Class list, autumn\n\n{CLEAN}\n,,,\n---\n".encode(),
        "Pupil ID;First name;Surname;DOB (dd/mm/yyyy);CLASS\n007;Zoë;Müller;28.03.2019;1A\n"
        "B2;Li;Na;25/12/2018;\n".encode(),
        'ID,Name,Born,Room\n007,Zoë Müller,"March 28th, 2019",1A\nB2,Li Na,25-Dec-2018\n'.encode(),
        CLEAN.replace("2019-03-28", "3/28/2019 12:00 AM")
        .replace("2018-12-25", "20181225")
        .encode(),
    ],
)
def test_a_roster_reads_the_same_however_it_was_saved(data):
    assert read_roster(data).children == CHILDREN


def test_an_excel_roster_with_real_dates_and_numbers(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "r.xlsx", {"default_date_format": "dd/mm/yy"}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Year 1"])
        sheet.write_row(2, 0, ["Code", "Date of birth", "Phone"])
        sheet.write_row(3, 0, [12, date(2019, 3, 4), "555"])
    roster = read_roster((tmp_path / "r.xlsx").read_bytes())
    assert roster.children == [Child(code="12", birth_date="2019-03-04")]
    assert roster.ignored == ["Phone"]


def test_an_ambiguous_date_is_asked_about_and_never_guessed():
    data = b"code,dob\nA,03/04/2019\nB,2019-05-06\n"
    with pytest.raises(AmbiguousDatesError) as doubt:
        read_roster(data)
    assert doubt.value.meanings == {"dmy": date(2019, 4, 3), "mdy": date(2019, 3, 4)}
    for order, day in doubt.value.meanings.items():
        born = [child.birth_date for child in read_roster(data, order).children]
        assert born == [day, date(2019, 5, 6)]
    with pytest.raises(InputError, match=r"line 4.*mix two orders"):
        read_roster(data + b"C,12/25/2019\n", "dmy")


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("name,dob\nAda,2019-01-01", "No column is headed"),
        ("code,name", "no children"),
        ("code,name\nA,Ada\na,Ben", "line 3.*already used"),
        ("code,name\nA,Lovelace, Ada", "line 2.*more cells"),
        ("code,dob\nA,43552", "line 2.*not a whole date"),
        ("code,dob\nA,2019-02-30", "not a whole date"),
        ("code,dob\nA,2999-01-01", "must be in the past"),
        ("code,name\n,Ada", "line 2.*code"),
    ],
)
def test_a_faulty_roster_is_refused_by_its_cause(rows, cause):
    with pytest.raises(InputError, match=cause):
        read_roster(rows.encode())


def test_importing_fills_gaps_and_refuses_whole_on_a_conflict(study):
    make.add_child(study, "b2")
    import_roster(study, read_roster(CLEAN.encode()))
    assert [(c["code"], c["name"]) for c in list_children(study)] == [
        ("007", "Zoë Müller"),
        ("b2", "Li Na"),
    ]
    with pytest.raises(InputError, match="already has B2"):
        import_roster(study, read_roster(b"code,name\nNEW,Ada\nB2,Someone Else\n"))
    assert len(list_children(study)) == 2


@pytest.mark.parametrize(
    ("born", "day", "months"),
    [
        ("2020-03-15", "2021-03-14", 11),
        ("2020-03-15", "2021-03-15", 12),
        ("2020-02-29", "2021-03-01", 12),
        ("2020-03-15", "2020-03-14", None),
        (None, "2020-03-14", None),
    ],
)
def test_age_is_in_completed_months(born, day, months):
    assert age_months(born, day) == months


def test_no_drawing_can_come_before_its_childs_birth(study):
    child = make.add_child(study, birth_date="2020-01-01")
    assert make.record(study, child)["age_months"] == 53
    with pytest.raises(InputError, match="before their birth"):
        make.record(study, child, date="2019-12-31")
    with pytest.raises(InputError, match="before their birth"):
        save_child(study, Child(code="C1", birth_date="2024-07-01"), child)
    assert list_children(study)[0]["birth_date"] == "2020-01-01"
