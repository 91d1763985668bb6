import io

import orjson
import pytest

from scribblescope import InputError, ReadOptions, import_drawings, undo_import
from scribblescope.export.writing import export_study
from scribblescope.study.importing import running, storing
from scribblescope.study.importing.history import describe_imports, list_imports
from scribblescope.study.records.drawings import list_all_drawings, refile_drawing
from scribblescope.study.records.erasure import erase_child
from scribblescope.study.records.labels import add_rating
from scribblescope.study.records.own_columns import read_own_values
from scribblescope.study.records.strokes import list_strokes
from scribblescope.study.roster.reading import Roster
from scribblescope.study.roster.saving import import_roster
from tests.ink.making import zipped
from tests.study import making as make
from tests.study.fixtures import codes
from tests.study.importing.making import ink, write

CHILDREN = "child,round,age_months,sex\nN1,1,50,f\nN1,2,56,f\nN2,1,61,m\n"
TABLES = (
    "children visits drawings events labels rounds enrolments child_values given_visits imports"
)


@pytest.fixture
def load(study, tmp_path):
    def run(files=None, children=None, **options):
        folder = write(tmp_path / "data", files or {})
        table = children and write(tmp_path, {"children.csv": children}) / "children.csv"
        return import_drawings(study.path, folder, children=table, score=False, **options)

    return run


def filed(study, *keys):
    return [tuple(row[key] for key in keys) for row in list_all_drawings(study)]


def fates(report):
    return {each.file.partition("/")[2]: each.status for each in report.placements}


def everything(study):
    return {table: study.rows(f"SELECT * FROM {table}") for table in TABLES.split()}


def png(page):
    page.save(stream := io.BytesIO(), "PNG")
    return stream.getvalue()


def test_names_and_a_table_give_each_drawing_its_child_round_task_and_age(study, load):
    files = {
        "N1/t1/free.csv": ink(make.VERTICAL, make.HORIZONTAL),
        "sub-N1_ses-02_task-Free.csv": ink(),
        "zips.zip": zipped({"n02.png": png(make.person_page())}),
        "README.txt": "Our data",
    }
    assert not load(files, CHILDREN).left_out
    assert filed(study, "code", "round_name", "task", "age_months", "scoring") == [
        ("N1", "1", "free", 50, None),
        ("N1", "2", "free", 56, None),
        ("N2", "1", None, 61, "waiting"),
    ]
    assert [s["class_id"] for s in list_strokes(study, 1)] == [make.VERTICAL, make.HORIZONTAL]
    assert read_own_values(study).of(2, 1) == {"sex": "m"}
    assert "3 drawings were imported" in describe_imports(study)[0]


def test_what_matches_no_child_or_two_is_listed_and_left_out(study, load):
    table = "code,name,round\nN1,Ada Obi,1\nN1,Ada Obi,2\nN2,Bo Wu,1\nN3,Bo Wu,1\n"
    files = {name: ink() for name in ("N9.csv", "N2_N3.csv", "bo wu.csv", "N1.csv", "free.csv")}
    files |= {"N2.csv": ink(child="N3"), "N3.csv": "x,y\n1,two\n", "N3_b.csv": ink()}
    report = load(files, table)
    assert fates(report) == {
        **dict.fromkeys(("N9.csv", "free.csv"), "unmatched"),
        **dict.fromkeys(("N2_N3.csv", "bo wu.csv", "N1.csv", "N2.csv"), "ambiguous"),
        "N3.csv": "refused",
        "N3_b.csv": "new",
    }
    assert filed(study, "code") == [("N3",)]
    assert fates(load())["N9.csv"] == "unmatched"  # the study keeps a list by now
    assert fates(load(add_children=True))["N9.csv"] == "new"


def test_columns_a_manifest_and_a_pattern_say_whose_a_drawing_is(study, load):
    first, second = ink(child="A", wave=1, task="x"), ink(child="B", wave=1, task="x")
    line = {"participant": "C", "task": "y", "drawing": [[[0, 0], [0, 90]]]}
    files = {
        "all.csv": first + second.partition("\n")[2],
        "lines.ndjson": orjson.dumps(line),
        "list.csv": "file;child;date;device\nscans\\N5.csv;D;2024-05-03;pen\ngone.csv;E;\n",
        "scans/N5.csv": ink(),
        "spring/tree by eve.csv": ink(),
    }
    report = load(files, pattern="{round}/{task} by {child}", device="pad")
    assert filed(study, "code", "round_name", "task", "date") == [
        ("A", "1", "x", None),
        ("B", "1", "x", None),
        ("C", None, "y", None),
        ("D", "May 2024", None, "2024-05-03"),
        ("eve", "spring", "tree", None),
    ]
    assert [device for (device,) in filed(study, "device")] == [*["pad"] * 3, "pen", "pad"]
    assert any("gone.csv" in note for note in report.notes)


def test_a_manifest_speaks_only_of_its_own_folder_and_never_of_two_files(load):
    files = {f"{folder}/a.csv": ink() for folder in ("one", "two", "three")}
    files |= {
        "one/list.csv": "file,child\na.csv,A\n",
        "list.csv": "file,child\na.csv,B\nC:/x/two/a,C",
    }
    assert [(each.child, each.status) for each in load(files).placements] == [
        *(("A", "new"), (None, "unmatched"), ("C", "new"))
    ]


def test_one_table_may_be_the_manifest_and_the_table_of_children(study, load):
    table = "file,child,task,age_months\na.csv,N1,x,50\nb.csv,N1,y,50\n"
    load({"a.csv": ink(), "b.csv": ink()}, table)
    assert filed(study, "code", "task", "age_months") == [("N1", "x", 50), ("N1", "y", 50)]


def test_samples_under_odd_headings_are_no_table_of_children(study, load):
    odd = ink(make.SPIRAL, make.LOOPS, child="N1", age=5).replace("x,y", "across,along")
    load({"all.csv": odd}, options=ReadOptions(columns={"x": "across", "y": "along"}))
    assert filed(study, "code", "strokes") == [("N1", 2)]


def test_folders_are_tasks_only_if_they_share_a_child(load):
    def tasks(*names):
        return [p.task for p in load({name: ink() for name in names}, dry_run=True).placements]

    assert tasks("north/N1.csv", "south/N2.csv") == [None, None]
    assert tasks("south/N1.csv") == ["north", "south", "south"]


def test_a_printed_mark_tells_the_child_and_must_agree_with_the_name(study, load):
    ada, _ = make.add_child(study, "N1"), make.add_child(study, "N2")
    sheet = make.marked_sheet(study.value("SELECT mark FROM children WHERE id = ?", ada))
    report = load({"IMG_2.png": png(sheet), "N2.png": png(sheet.crop((0, 0, 800, 900)))})
    assert fates(report) == {"IMG_2.png": "new", "N2.png": "ambiguous"}
    assert filed(study, "code") == [("N1",)]


def test_a_dry_run_changes_nothing_and_says_what_the_import_does(study, load, tmp_path):
    files, before = {"N1_t1.csv": ink(), "N7.csv": ink()}, study.path.read_bytes()
    planned = load(files, CHILDREN, dry_run=True)
    assert study.path.read_bytes() == before
    import_drawings(tmp_path / "new.study", tmp_path / "data", dry_run=True)
    assert not (tmp_path / "new.study").exists()
    assert load(None, CHILDREN).placements == planned.placements


def test_importing_again_adds_only_what_is_new(study, load, tmp_path):
    files = {"N1.csv": ink(), "N2.csv": ink()}
    load(files)
    refile_drawing(study, 1, child_id=2)
    assert set(fates(load()).values()) == {"repeat"}
    assert len(list_imports(study)) == 1
    more = {"again/N2.csv": files["N2.csv"], "N2.csv": ink(), "N3.csv": ink()}
    assert fates(load(more)) == {
        "again/N2.csv": "repeat",
        "N1.csv": "repeat",
        "N2.csv": "refused",
        "N3.csv": "new",
    }
    erase_child(study, 3)
    assert "deleted" in load().left_out[-1].reason
    assert codes(study) == ["N1", "N2"]


def test_a_studys_own_export_adds_nothing(study, tmp_path):
    make.record(study, make.add_child(study), make.SPIRAL)
    export_study(study, tmp_path / "all.json", identifying=True)
    assert fates(import_drawings(study.path, tmp_path / "all.json")) == {"all.json": "repeat"}


def test_an_interrupted_import_resumes_and_is_undone_as_one(study, load, monkeypatch):
    import_roster(study, Roster(b"code,class,age_months,sex\nN1,Oak,49,x\n"))
    make.record(study, 1, make.DOT)
    before, write_batch = everything(study), storing.Writer.write
    table = "code,class,age_months,sex,site\nN1,Elm,50,f,A\nN2,Elm,61,m,B\n"

    def fail_later(*arguments):
        monkeypatch.setattr(storing.Writer, "write", lambda *_: 1 / 0)
        write_batch(*arguments)

    monkeypatch.setattr(running, "BATCH_STROKES", 1)
    monkeypatch.setattr(storing.Writer, "write", fail_later)
    with pytest.raises(ZeroDivisionError):
        load({"N1_t1.csv": ink(), "N1_t2.csv": ink(), "N2_t1.csv": ink()}, table)
    assert [(row["drawings"], row["finished"]) for row in list_imports(study)] == [(1, 0)]
    monkeypatch.undo()
    assert list(fates(load(None, table)).values()) == ["repeat", "new", "new"]
    assert [(row["drawings"], row["finished"]) for row in list_imports(study)] == [(3, 1)]
    assert undo_import(study.path) == (3, 1)
    assert everything(study) == before


def test_undoing_spares_peoples_work(study, load):
    load({"N1.csv": ink(), "N2.csv": ink()})
    make.record(study, 1, make.DOT)
    add_rating(study, list_strokes(study, 2)[0]["stroke_id"], "AB", make.DOT)
    with pytest.raises(InputError, match="rated or reviewed"):
        undo_import(study.path)
    assert undo_import(study.path, force=True) == (2, 1)
    assert filed(study, "code", "kind") == [("N1", "recorded")]


def test_two_imports_do_not_run_at_once(study, load):
    with running.importing_alone(study), pytest.raises(InputError, match="Another import"):
        load({"N1.csv": ink()})


def test_a_pictures_task_makes_it_a_free_drawing(study, load):
    tasks = ("free", "house", "person")
    files = {f"N1/t1/{task}.png": png(make.person_page(n)) for n, task in enumerate(tasks)}
    report = load(files, free="House, tree")
    assert filed(study, "staging", "scoring") == [("waiting", None)] * 2 + [(None, "waiting")]
    assert "2 are free drawings, and get a stage." in report.describe()
    assert any(note.endswith("free drawing: tree") for note in report.notes)

    make.rate_stage(study, {"id": 1}, 2)
    with pytest.raises(InputError):
        undo_import(study.path)


def test_a_child_coded_na_gets_their_drawings_and_a_made_up_code_is_named(study, load):
    files = {"a.csv": "x,y\n0,0\n9,9\n", "manifest.csv": "file,child\na.csv,NA\n"}
    report = load(files, children="code,name\nNA,Nadia Ali\n,Bo Kim\n")
    assert filed(study, "code") == [("NA",)]
    made = study.value("SELECT code FROM children WHERE name = 'Bo Kim'")
    assert f"One child had no code, and gets one: Bo Kim = {made}" in report.notes
