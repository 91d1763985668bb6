import csv
import zipfile

import orjson
import pytest
from python_calamine import CalamineWorkbook
from typer.testing import CliRunner

from scribblescope.cli.app import app
from scribblescope.core.errors import InputError, OutputError
from scribblescope.evaluation.datasets import figure_data, stroke_data
from scribblescope.export.tables import TABLES
from scribblescope.ink.reading import read_ink
from scribblescope.study.records import labels, strokes
from scribblescope.study.records.picture_import import add_pictures
from scribblescope.study.records.visits import Visit
from scribblescope.study.store.database import Study
from scribblescope.tables import workbook
from tests.study import making as make

FORMULA = "=1+1"
PRIVATE = ("Zebedee", "2018-03-27", "IMG_private")
EVERYTHING = [f"--part={part}" for part in ("tables", "drawings", "reports", "classes")]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    with Study(tmp_path_factory.mktemp("export") / "a.study", create=True) as study:
        child = make.add_child(study, "../C1", name="Zebedee", birth_date="2018-03-27")
        make.add_child(study, "CON", group_name=FORMULA)
        page = make.record(study, child, make.VERTICAL, make.DOT, make.SPIRAL, make.LOOPS)
        strokes.exclude_stroke(study, page["id"], 4, "Adult's demonstration")
        labels.add_rating(study, make.stroke_ids(study, page)[2], "AB", make.SPIRAL)
        make.record(study, child, make.ZIGZAG, kind="collected")
        labels.add_prompt(study, study.value("SELECT max(id) FROM strokes"), make.ZIGZAG)
        added = add_pictures(
            study,
            make.class_pdf(2),
            "IMG_private.pdf",
            Visit(date=make.DAY),
            child_id=child,
            on_paper=True,
        )
        for number in added.ids:
            make.score_by_model(study, {"id": number}, 10)
        make.review(study, {"id": added.ids[0]}, 12)
    return study.path


def export(*arguments):
    return CliRunner().invoke(app, ["export", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture(scope="module")
def folder(path):
    export(path, "-o", path.parent / "out", *EVERYTHING)
    return path.parent / "out"


def sheets(path):
    with CalamineWorkbook.from_path(path) as book:
        opened = (book.get_sheet_by_name(n, load_merged_cells=False) for n in book.sheet_names)
        return {sheet.name: sheet.to_python() for sheet in opened}


def table(folder, name):
    with (folder / "tables" / f"{name}.csv").open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def test_tables_say_which_answer_counts_and_keep_the_others(folder):
    rows = table(folder, "strokes")
    assert [row["author_kind"] for row in rows] == ["model", "model", "rater", "prompt"]
    assert [(r["author_kind"], r["counts"]) for r in table(folder, "labels")[2:4]] == [
        ("model", "0"),
        ("rater", "1"),
    ]
    assert [row["left_out_reason"] for row in table(folder, "left_out")] == [
        "Adult's demonstration"
    ]
    shown = ("score", "reviewed", "author_kind", "model_score", "age_equivalent_months")
    assert [[row[name] for name in shown] for row in table(folder, "drawings")[2:]] == [
        ["12", "1", "rater", "10", "72"],
        ["10", "0", "model", "10", ""],
    ]


def test_movement_is_measured_and_left_empty_where_it_cannot_be(folder):
    line, dot, *_ = table(folder, "strokes")
    assert float(line["length_units"]) == pytest.approx(168, rel=0.01)
    assert float(line["mean_speed_units_per_s"]) == pytest.approx(168 / 1.095, rel=0.02)
    assert (line["units"], line["pressure_mean"], dot["normalised_jerk"]) == ("px", "", "")
    assert table(folder, "segments")[0]["end"] == "220"


def test_the_codebook_describes_every_column_and_the_workbook_matches(folder):
    codebook = {(r["table"], r["column"]) for r in table(folder, "codebook") if r["description"]}
    book = sheets(folder / "tables.xlsx")
    for name in TABLES:
        header, *rows = book[name]
        assert {(name, column) for column in ["", *header]} <= codebook
        assert len(rows) == len(table(folder, name))


def test_typed_text_never_becomes_a_formula_or_a_path(folder):
    assert table(folder, "children")[1]["group"] == f"'{FORMULA}"
    with zipfile.ZipFile(folder / "tables.xlsx") as book:
        sheet = book.read("xl/worksheets/sheet1.xml").decode()
    assert FORMULA in sheet
    assert "<f>" not in sheet
    assert sorted(file.name for file in (folder / "recordings").iterdir()) == [
        "C1-1.json",
        "C1-2.json",
    ]


def test_identifying_details_go_out_only_when_asked_for(path, folder, tmp_path):
    def found(contents):
        return [trace for trace in PRIVATE if any(trace.encode() in each for each in contents)]

    plain = [file.read_bytes() for file in folder.rglob("*.*")]
    with zipfile.ZipFile(folder / "tables.xlsx") as book:
        plain += map(book.read, book.namelist())
    assert found(plain) == []
    assert b"27 Mar 2018" not in b"".join(plain)
    export(path, "-o", tmp_path / "all.zip", "--identifying", *EVERYTHING)
    with zipfile.ZipFile(tmp_path / "all.zip") as archive:
        assert found([archive.read(name) for name in archive.namelist()]) == list(PRIVATE)


def test_classify_reads_the_recordings_back_to_the_same_answers(path, folder, tmp_path, command):
    assert command("export", path, "-o", tmp_path / "all.json").returncode == 0
    read = orjson.loads(command("classify", tmp_path / "all.json", "--format", "json").stdout)
    stored = [row for row in table(folder, "labels") if row["author_kind"] == "model"]
    assert [row["class_id"] for row in read] == [int(row["class_id"]) for row in stored]
    expected = [float(row["confidence"]) for row in stored]
    assert [row["confidence"] for row in read] == pytest.approx(expected, abs=1e-3)


def test_training_reads_peoples_labels_from_class_folders_and_from_the_study(path, folder):
    files = sorted(folder.glob("classes/*/*.json"))
    assert [(f.parent.name, len(read_ink(f)[0].strokes)) for f in files] == [("12", 1), ("15", 1)]
    assert [example.label for example in stroke_data.from_study(path)] == [15, 12]
    assert [example.label for example in figure_data.from_study(path)] == [6]


def test_every_form_of_export_carries_its_versions(path, folder, tmp_path):
    version = table(folder, "strokes")[0]["author"]
    export(path, "-o", tmp_path / "s.csv", "--table", "strokes")
    export(path, "-o", tmp_path / "r.json")
    export(path, "-o", tmp_path / "t.xlsx")
    assert (tmp_path / "s.csv").read_bytes() == (folder / "tables" / "strokes.csv").read_bytes()
    sheet = sheets(tmp_path / "t.xlsx")["about"]
    for methods in (
        (folder / "methods.txt").read_text("utf-8"),
        (tmp_path / "s.methods.txt").read_text("utf-8"),
        orjson.loads((tmp_path / "r.json").read_bytes())["about"]["methods"],
        dict(map(tuple, sheet))["methods"],
    ):
        assert f"{version} (run by scribblescope" in methods
        assert "model-1" in methods


def test_a_backup_is_a_study_and_must_be_asked_for_as_identifying(path, tmp_path):
    with pytest.raises(InputError, match="--identifying"):
        export(path, "-o", tmp_path / "b.study")
    export(path, "-o", tmp_path / "b.study", "--identifying")
    with Study(tmp_path / "b.study") as copy:
        assert copy.value("SELECT name FROM children") == "Zebedee"
    with pytest.raises(InputError, match="never replaces"):
        export(path, "-o", tmp_path / "b.study", "--identifying")


def test_mistakes_are_refused_and_overwrite_nothing(path, folder, tmp_path):
    for study, output, cause in [
        (path, path, "the study file itself"),
        (path, folder, "not an empty folder"),
        (tmp_path / "typo.study", tmp_path / "out", "no such study"),
    ]:
        with pytest.raises((InputError, OutputError), match=cause):
            export(study, "-o", output)
    assert export(path, "-o", tmp_path / "a.csv", "--table", "nope").exit_code == 2
    assert export(path, "-o", tmp_path / "a.xlsx", "--part", "reports").exit_code == 2
    assert list(tmp_path.iterdir()) == []


def test_a_table_too_long_for_a_sheet_goes_on_to_the_next(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "SHEET_ROWS", 2)
    workbook.write_workbook(tmp_path / "w.xlsx", [("t", ["n"], [[1], [2], [3]])])
    assert sheets(tmp_path / "w.xlsx") == {"t": [["n"], [1], [2]], "t 2": [["n"], [3]]}


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx", "a.json", "a.zip"])
def test_only_an_earlier_export_is_replaced_unasked(path, tmp_path, name):
    for _ in range(2):
        assert export(path, "-o", tmp_path / name).exit_code == 0
    (own := tmp_path / f"roster-{name}").write_text("child,group\nA1,Owls\n")
    with pytest.raises(OutputError, match="not an earlier result"):
        export(path, "-o", own)
    assert own.read_text() == "child,group\nA1,Owls\n"
    assert export(path, "-o", own, "--overwrite").exit_code == 0
