import csv
import json
import os
import shutil
import subprocess
import sys

import pytest
from PIL import Image

from scribblescope.figures.goodenough import CODES
from scribblescope.pages.download import FOLDER_VARIABLE
from tests.ink.making import zipped
from tests.study.making import class_pdf


@pytest.fixture
def offline(tmp_path):
    """A computer with no network, on which nothing was ever downloaded."""
    empty = {"HF_HOME": str(tmp_path / "hub"), "HF_HUB_OFFLINE": "1", FOLDER_VARIABLE: ""}
    return {**os.environ, **empty}


def test_a_folder_gives_a_row_a_page_and_goes_on_past_bad_files(
    command, backbone, examples, tmp_path
):
    folder = shutil.copytree(examples / "figures", tmp_path / "class")
    (folder / "cut.jpg").write_bytes((folder / "photo.jpg").read_bytes()[:9000])
    (folder / "ink.csv").write_text("x,y\n0,0\n50,5\n100,0\n")
    done = command("score", folder, "-o", tmp_path / "scores.csv")
    assert done.returncode == 1
    assert "cut.jpg: the picture is truncated" in done.stderr
    with (tmp_path / "scores.csv").open(newline="", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert list(rows[0]) == [
        *("file", "page", "status", "reason", "score", "score_low", "score_high"),
        *("age_equivalent_months", *(f"item_{code}" for code in CODES), "items_to_check"),
    ]
    assert [(row["file"][len(str(folder)) + 1 :], row["page"], row["status"]) for row in rows] == [
        ("class.pdf", "1", "scored"),
        ("class.pdf", "2", "scored"),
        ("class.pdf", "3", "not_a_person"),
        ("class.pdf", "4", "blank"),
        ("ink.csv", "1", "not_a_person"),
        ("photo.jpg", "1", "scored"),
        ("scan.png", "1", "scored"),
    ]
    for row in rows:
        assert bool(row["age_equivalent_months"]) == row["file"].endswith("photo.jpg")
        assert bool(row["score"]) == bool(row["item_18b"]) == (row["status"] != "blank")


def test_the_table_and_the_plots(command, backbone, examples, tmp_path):
    name = shutil.copy(examples / "figures" / "class.pdf", tmp_path / "$^_$ 画.pdf")
    done = command("score", name, "--paper", "--plot", tmp_path / "plots")
    assert done.returncode == 0
    assert "Warning" not in done.stderr
    with_age = [line for line in done.stdout.splitlines() if " y " in line]
    assert len(with_age) == 2
    assert all(" m to " in line and "1926 norms, unreviewed" in line for line in with_age)
    assert "not an IQ" in done.stdout
    assert "a person should look at" in " ".join(done.stdout.split())
    plots = [Image.open(path).tobytes() for path in (tmp_path / "plots").iterdir()]
    assert len(set(plots)) == 4


def test_offline_it_says_what_to_do_and_a_named_folder_works(command, backbone, examples, offline):
    scan = examples / "figures" / "scan.png"
    failed = command("score", scan, env=offline)
    assert (failed.returncode, failed.stdout) == (1, "")
    assert "88 MB" in failed.stderr
    assert "--backbone" in failed.stderr
    done = command("score", scan, "--backbone", backbone, "--format", "json", env=offline)
    assert [row["status"] for row in json.loads(done.stdout)] == ["scored"]


def test_nothing_is_downloaded_for_input_that_is_refused(command, tmp_path, offline):
    done = command("score", tmp_path / "lost.png", env=offline)
    assert done.returncode == 1
    assert "lost.png: " in done.stderr
    assert "88 MB" not in done.stderr


def test_scoring_needs_no_pytorch(backbone, examples):
    code = "import sys, scribblescope; scribblescope.score(sys.argv[1]); print(*sys.modules)"
    line = [sys.executable, "-c", code, examples / "figures" / "scan.png"]
    modules = subprocess.run(line, capture_output=True, text=True, check=True).stdout.split()
    assert "onnxruntime" in modules
    assert not {"torch", "sklearn", "matplotlib"} & set(modules)


def test_the_rows_do_not_depend_on_the_number_of_threads(command, backbone, examples):
    """A cluster's workers have one thread each, and must give what a local run gives."""
    line = ["score", examples / "figures/scan.png", "--format", "csv"]
    one, two = (command(*line, env=os.environ | {"OPENBLAS_NUM_THREADS": n}) for n in "12")
    assert one.stdout == two.stdout != ""


def test_what_an_ink_reader_assumed_is_said_and_its_options_apply(command, backbone, tmp_path):
    (ink := tmp_path / "ink.csv").write_text("a,b,mood\n0,0,1\n50,5,2\n100,0,3\n")
    done = command("score", ink, "--columns", "x=a,y=b")
    assert (done.returncode, "Note on" in done.stderr) == (0, True)


def test_a_zip_gives_the_rows_of_its_files_and_goes_on_past_a_bad_one(
    command, backbone, examples, tmp_path
):
    photo = examples / "figures/photo.jpg"
    files = {
        "10.jpg": photo.read_bytes(),
        "2.jpg": photo.read_bytes()[:9000],
        "3.pdf": class_pdf(2),
        "ink/1.csv": "x,y\n0,0\n50,5\n100,0\n",
        "__MACOSX/._10.jpg": b"\0\5\26\7",
    }
    (archive := tmp_path / "class.zip").write_bytes(zipped(files))
    done = command("score", archive, photo, "--format", "csv")
    assert done.returncode == 1
    assert "class.zip/2.jpg: the picture is truncated" in done.stderr
    *rows, alone = csv.DictReader(done.stdout.splitlines())
    assert [(row["file"].removeprefix(f"{archive}/"), row["page"]) for row in rows] == [
        *(("3.pdf", "1"), ("3.pdf", "2"), ("10.jpg", "1"), ("ink/1.csv", "1"))
    ]
    assert rows[2] | {"file": alone["file"]} == alone
