"""`train`, `compare` and `audit`, as a researcher runs them."""

import csv
import json
import re
import shutil
import zipfile

from PIL import Image


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def test_a_trained_model_says_what_it_is_and_classifies(command, class_folders, tmp_path):
    model = tmp_path / "mine.model"
    done = command("train", "scribbles", class_folders, "--method", "knn-dtw-aligned", "-o", model)
    assert done.returncode == 0
    assert "contains its training samples" in done.stderr
    description = json.loads(zipfile.Path(model, "model.json").read_text())
    assert (description["method"], description["data"]["children"]) == ("knn-dtw-aligned", 4)
    assert "c0" not in json.dumps(description)
    done = command("classify", class_folders / "class_15", "--model", model, "--format", "json")
    assert {row["class_id"] for row in json.loads(done.stdout)} == {15}


def test_training_overwrites_nothing_but_a_model(command, class_folders):
    file = class_folders / "3/c0/0.ndjson"
    before = file.read_bytes()
    assert (
        command("train", "scribbles", class_folders, "--method", "svm", "-o", file).returncode == 2
    )
    assert file.read_bytes() == before


def test_the_comparison_is_one_page_with_its_tables(command, class_folders, tmp_path):
    methods = ["knn-dtw-aligned", "knn-dtw:per_class=0", "svm"]
    chosen = [part for name in methods for part in ("--method", name)]
    done = command("compare", "scribbles", class_folders, *chosen, "--search", "-o", tmp_path / "r")
    assert done.returncode == 0
    summary = read_csv(tmp_path / "r/summary.csv")
    assert [row["method"] for row in summary] == [*methods, "majority class"]
    assert float(summary[0]["accuracy_low"]) > float(summary[-1]["accuracy_high"])
    assert len(read_csv(tmp_path / "r/search.csv")) == 12
    assert {row["method"] for row in read_csv(tmp_path / "r/accuracy_by_k.csv")} == {*methods[:2]}
    page = (tmp_path / "r/report.html").read_text("utf-8")
    sources = re.findall(r'(?:src|href)="(.{10})', page)
    assert sources == ["data:image"] * 9


def test_the_audit_shows_a_misfiled_stroke_first(command, class_folders, tmp_path):
    shutil.move(class_folders / "class_15/c1/0.ndjson", class_folders / "3/c1/a&b.ndjson")
    assert command("audit", "scribbles", class_folders, "-o", tmp_path / "r").returncode == 0
    first = read_csv(tmp_path / "r/audit.csv")[0]
    assert (first["sample"], first["suggestion"]) == ("3/c1/a&b.ndjson", "15 Spiral line")
    assert "1. 3/c1/a&amp;b.ndjson" in (tmp_path / "r/audit.html").read_text("utf-8")


def test_figures_are_compared_and_trained_from_class_folders(command, examples, tmp_path):
    for folder, name in (("4-5", "photo.jpg"), ("10-11 years", "scan.png")):
        (tmp_path / "data" / folder).mkdir(parents=True)
        for turn in range(4):
            page = (
                Image.open(examples / "figures" / name)
                .convert("RGB")
                .rotate(turn, fillcolor="white")
            )
            page.save(tmp_path / "data" / folder / f"{turn}.jpg")
    chosen = ["--method", "ckp:words=30", "--method", "hog-svm", "--folds", "2"]
    assert command("compare", "figures", tmp_path / "data", *chosen, "-o", tmp_path).returncode == 0
    assert [row["class"] for row in read_csv(tmp_path / "ckp_counts_1.csv")] == [
        "4-5 years",
        "10-11 years",
    ]
    model = tmp_path / "mine.model"
    command("train", "figures", tmp_path / "data", "--method", "hog-svm", "-o", model)
    assert json.loads(zipfile.Path(model, "model.json").read_text())["classes"] == [4, 10]
