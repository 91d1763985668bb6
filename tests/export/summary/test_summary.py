import csv
import re
from xml.etree import ElementTree

import numpy as np
import orjson
import pandas as pd
import pytest
from typer.testing import CliRunner

from scribblescope import InputError, summarise
from scribblescope.cli.app import app
from scribblescope.core.errors import OutputError
from scribblescope.export.summary.result import Summary
from scribblescope.study.records.drawings import exclude_drawing
from scribblescope.study.records.own_columns import GivenVisit, save_given_visit
from scribblescope.study.records.rounds import choose_attempt, set_attendance
from tests.export.summary.conftest import add_ink
from tests.study import making as make
from tests.study.fixtures import STORED

CIRCLE = 20


def run(*arguments):
    return CliRunner().invoke(app, ["summary", *map(str, arguments)], catch_exceptions=False)


def add_aged(study, number, months):
    child = make.add_child(study, f"C{number}")
    save_given_visit(study, child, GivenVisit(months=months))
    return child


def row_of(table, measure):
    [row] = [row for row in table.records() if row["measure"] == measure]
    return row


def test_a_change_of_task_or_of_other_strokes_is_not_taken_for_a_change_with_age(study):
    """Everyone draws one circle. Older children get the task that takes five lines, not one."""
    rng = np.random.default_rng(0)
    for number in range(12):
        task, lines = ("house", 5) if number > 5 else ("ball", 1)
        classes = [CIRCLE, *[make.VERTICAL] * lines]
        add_ink(study, add_aged(study, number, 48 + 6 * number), classes, rng, task=task)
    trends = summarise(study.path)["trends"]
    lines = row_of(trends, "lines_per_drawing")
    assert lines["unadjusted_change_per_year"] > 1
    assert lines["change_per_year"] == pytest.approx(0)
    assert row_of(trends, "circles_share")["unadjusted_change_per_year"] < -0.05
    assert row_of(trends, "circles_per_drawing")["unadjusted_change_per_year"] == pytest.approx(0)


def test_a_child_with_many_strokes_weighs_no_more_and_three_children_get_no_interval(study):
    rng = np.random.default_rng(0)
    for number, classes in enumerate([[CIRCLE] * 40, [make.VERTICAL], [make.VERTICAL]]):
        add_ink(study, add_aged(study, number, 50), classes, rng)
    band = row_of(summarise(study.path)["by_age"], "lines_share")
    assert [band[name] for name in ("children", "low", "high")] == [3, None, None]
    assert band["mean"] == pytest.approx(2 / 3)


def test_what_is_no_childs_own_counted_work_is_left_out_and_told(study):
    child, other = make.add_child(study), make.add_child(study, "C2")
    make.record(study, child, make.DOT)
    make.record(study, child, make.SPIRAL, kind="collected")
    exclude_drawing(study, make.record(study, child, make.SPIRAL)["id"], "an adult helped")
    set_attendance(study, make.record(study, other, make.SPIRAL)["round_id"], other, "opted_out")
    make.scored_elsewhere(study, None)
    found = summarise(study.path)
    assert (found.children, found.drawings, list(found.examples)) == (1, 1, [make.DOT])
    assert sum("left out" in note for note in found.notes) == 4


def test_scores_are_those_that_count_and_paper_is_not_pooled_with_screens(study):
    def score(child, points, **medium):
        return make.review(study, make.scored_elsewhere(study, child, **medium), points)

    twice, retaken, doubted, mixed = (make.add_child(study, code) for code in "ABCD")
    for child in (twice, retaken, mixed):
        score(child, 10)
    score(twice, 15)
    choose_attempt(study, score(retaken, 20)["id"])
    score(mixed, 4, on_paper=False)
    make.score_by_model(study, make.photograph(study, doubted), 30, "review")
    found = summarise(study.path)
    rows = list(found["children"].records())
    assert [row["score"] for row in rows] == [12.5, 20, None, None]
    assert [rows[0][name] for name in ("reviewed_share", "items_checked", "strokes")] == [
        1,
        51,
        None,
    ]
    bands = [row for row in found["by_age"].records() if row["measure"] == "score"]
    assert {row["on_paper"]: row["mean"] for row in bands} == pytest.approx({0: 4, 1: 42.5 / 3})


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"by": "site"}, "no column “site”.*task, round.*Sex_m_f"),
        ({"where": {"task": "fre"}}, "“fre” as its task.*copy, free"),
        ({"min_size": 5}, r"different units \(mm, px\)"),
        ({"min_size": float("nan")}, "0 or more"),
        ({"band_months": 0}, "from 1 to"),
    ],
)
def test_mistakes_are_explained(lab, options, cause):
    with pytest.raises(InputError, match=cause):
        summarise(lab, **options)


def test_the_command_writes_files_that_are_as_the_data_package_says(tmp_path):
    study = STORED / "release-0.1.0.study"
    before = study.read_bytes()
    assert run(study, "-o", tmp_path).exit_code == 0
    assert study.read_bytes() == before
    package = orjson.loads((tmp_path / "datapackage.json").read_bytes())
    codebook = pd.read_csv(tmp_path / "codebook.csv").dropna(subset="column")
    casts = {"string": str, "integer": int, "number": float}
    for resource in package["resources"]:
        with (tmp_path / resource["path"]).open(encoding="utf-8-sig", newline="") as stream:
            names, *rows = csv.reader(stream)
        fields = resource["schema"]["fields"]
        assert names == [field["name"] for field in fields]
        assert names == list(codebook.column[codebook.table == resource["name"]])
        assert len(set(names)) == len(names)
        assert rows
        assert all(re.fullmatch("[a-z][a-z0-9_]{0,63}", name) for name in names)
        for row in rows:
            cells = [casts[f["type"]](cell) for f, cell in zip(fields, row, strict=True) if cell]
            assert all(cell == cell for cell in cells)
    assert list(pd.read_csv(tmp_path / "children.csv"))[:3] == ["child", "age_months", "strokes"]
    figures = {file.stem: ElementTree.parse(file) for file in tmp_path.rglob("*.svg")}
    assert {"classes_by_age", "kinds_by_age", "gallery", "lines", "score"} <= figures.keys()
    assert "Goodenough score" in "".join(figures["score"].getroot().itertext())
    assert "jackknife" in (tmp_path / "methods.txt").read_text("utf-8")


def test_a_figure_has_each_child_as_a_point_and_joins_their_rounds(lab):
    summary = summarise(lab)
    children = summary["children"].to_pandas().dropna(subset="age_months")
    counts, shares = summary.plot("lines").axes
    for axes, measure in ((counts, "lines_per_drawing"), (shares, "lines_share")):
        points, joined = (line.get_xydata() for line in axes.lines[:2])
        right = np.c_[children.age_months.astype(float) / 12, children[measure]]
        assert points[~np.isnan(points[:, 0])] == pytest.approx(right)
        assert (~np.isnan(np.diff(joined[:, 0]))).sum() == children.child.duplicated().sum()


def test_only_an_unchanged_earlier_summary_is_replaced(lab, tmp_path, monkeypatch):
    monkeypatch.setattr(Summary, "figures", ["gallery", "dots"])
    (own := tmp_path / "notes.txt").write_text("mine")
    run(lab, "-o", tmp_path)
    monkeypatch.setattr(Summary, "figures", ["gallery"])
    run(lab, "-o", tmp_path, "--by", "task", "--where", "device=ipad", "--task", "free")
    assert set(pd.read_csv(tmp_path / "by_age.csv").task) == {"free"}
    assert ([f.name for f in tmp_path.rglob("*.svg")], own.read_text()) == (["gallery.svg"], "mine")
    (tmp_path / "children.csv").write_text("child,age_months\nN1,40\n")
    with pytest.raises(OutputError, match=r"children\.csv is not an earlier result"):
        run(lab, "-o", tmp_path)
    assert run(lab, "-o", tmp_path, "--overwrite").exit_code == 0
    assert run(lab, "-o", tmp_path, "--where", "ipad").exit_code == 2
