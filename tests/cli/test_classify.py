import csv
import io
import json
import os
import subprocess
import sys

import pytest
from PIL import Image

COLUMNS = "file drawing stroke class_id class_name confidence second_class_id second_confidence"


@pytest.fixture
def ink(tmp_path, make_strokes, write_ndjson):
    strokes, _ = make_strokes([2, 1, 15], 1)
    return write_ndjson(tmp_path / "in" / "page2.ndjson", [strokes, strokes[:1]])


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_a_row_a_stroke_in_order_and_bad_files_do_not_stop_the_rest(command, ink):
    (ink.parent / "page10.csv").write_text("10,10\n200,12\n")
    (ink.parent / "page3.csv").write_text("x,y\n1,2\n3,NaN\n")
    (ink.parent / "page4.csv").touch()
    (ink.parent / ".DS_Store").write_bytes(b"\0\0")
    done = command("classify", ink.parent, "gone.csv", "--format", "csv")
    rows = rows_of(done.stdout)
    assert list(rows[0]) == [*COLUMNS.split(), "unsure", "child", "visit"]
    assert [(row["drawing"], row["stroke"], row["class_id"]) for row in rows] == [
        *(("1", "1", "2"), ("1", "2", "1"), ("1", "3", "15"), ("2", "1", "2"), ("1", "1", "3"))
    ]
    assert done.returncode == 1
    refusals = [line for line in done.stderr.splitlines() if not line.startswith("Note")]
    for line, cause in zip(refusals, ("page3.csv, line 3", "empty", "gone.csv"), strict=True):
        assert cause in line


def test_the_table_marks_doubt_and_ends_with_counts(command, ink):
    (ink.parent / "slant.csv").write_text("0,0\n184.8,76.5\n")
    done = command("classify", ink.parent, "--plot", ink.parent.parent / "plots")
    assert (done.returncode, done.stdout.count("not validated on toddlers")) == (0, 1)
    assert done.stdout.count("unsure: or") == 1
    assert done.stdout.splitlines()[-1].split() == ["Total", "5", "1"]
    plots = sorted((ink.parent.parent / "plots").iterdir())
    assert [plot.name for plot in plots] == ["page2-1.png", "page2-2.png", "slant-1.png"]
    assert all(Image.open(plot).convert("L").getextrema()[0] < 100 for plot in plots)


def test_every_format_holds_the_same_rows(command, ink, tmp_path):
    from pyarrow import parquet

    for suffix in ("csv", "json", "parquet"):
        done = command("classify", ink, "--segments", "-o", tmp_path / f"out.{suffix}")
        assert (done.returncode, done.stdout) == (0, "")
    records = json.loads((tmp_path / "out.json").read_text("utf-8"))
    assert list(records[0]) == [
        *COLUMNS.split(),
        "segment",
        "start",
        "end",
        "unsure",
        "child",
        "visit",
    ]
    assert parquet.read_table(tmp_path / "out.parquet").to_pylist() == records
    as_text = [
        {name: "" if value is None else str(value) for name, value in record.items()}
        for record in records
    ]
    assert rows_of((tmp_path / "out.csv").read_text("utf-8-sig")) == as_text
    assert not list(tmp_path.glob(".*"))


def test_names_stay_text(command, tmp_path):
    (tmp_path / "Jürgen 李.csv").write_text("drawing,x,y\n=1+1,0,0\n=1+1,90,0\n\x1b[2J,5,5\n")
    narrow = os.environ | {"PYTHONIOENCODING": "cp437"}
    row, _ = rows_of(
        command("classify", tmp_path, "--format", "csv", "--y-axis", "down", env=narrow).stdout
    )
    assert row["drawing"] == "'=1+1"
    assert row["file"].endswith("Jürgen 李.csv")
    assert "\x1b" not in command("classify", tmp_path).stdout


@pytest.mark.parametrize(
    "arguments", [["--format", "xml"], ["-o", "out.docx"], ["--format", "parquet"]]
)
def test_wrong_usage_exits_with_2(command, ink, arguments):
    assert command("classify", ink, *arguments, cwd=ink.parent).returncode == 2


def test_nothing_is_overwritten_by_mistake(command, tmp_path):
    (source := tmp_path / "ink.csv").write_text("0,0\n90,0\n")
    assert command("classify", tmp_path, "-o", source).returncode == 2
    assert command("classify", tmp_path / "gone.csv", "-o", source).returncode == 2
    assert source.read_text() == "0,0\n90,0\n"


def test_classifying_imports_nothing_heavy(ink):
    line = [sys.executable, "-X", "importtime", "-m", "scribblescope", "classify", str(ink)]
    report = subprocess.run(line, capture_output=True, text=True, check=True).stderr
    loaded = {entry.rpartition("|")[2].strip() for entry in report.splitlines()}
    assert "onnxruntime" in loaded
    assert not loaded & {"torch", "sklearn", "numba", "scipy", "matplotlib", "fastapi", "cv2"}
