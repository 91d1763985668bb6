import subprocess
import sys

import pytest

from scribblescope import open_study
from scribblescope.export import tables
from scribblescope.study.records import measured
from tests.study import making as make
from tests.study.fixtures import STORED

RELEASED = STORED / "release-0.1.0.study"


def test_every_cell_has_its_columns_type_and_the_file_is_not_changed():
    before = RELEASED.read_bytes()
    with open_study(RELEASED, identifying=True) as study:
        for table in study.values():
            for at, column in enumerate(table.columns):
                allowed = {column.type, type(None), *([int] if column.type is float else [])}
                assert {type(row[at]) for row in table.rows()} <= allowed, column.name
        assert repr(study["children"]) == "<Table children: 4 rows, 4 columns>"
    assert RELEASED.read_bytes() == before


def test_a_table_becomes_a_data_frame():
    frame = open_study(str(RELEASED))["drawings"].to_pandas()
    assert frame.groupby("child")["score"].max().to_dict() == {"A01": 14, "B02": 0, "C03": 15}
    assert (frame["length_units"].dtype, "file" in frame) == ("float64", False)


def test_the_tables_are_of_one_moment(study):
    child = make.add_child(study)
    make.record(study, child, make.DOT)
    opened = open_study(study.path)
    make.record(study, child, make.DOT)
    assert len(opened["drawings"]) == len(opened["strokes"]) == 1


def test_a_page_that_was_never_drawn_on_is_no_visit(study):
    child = make.add_child(study)
    make.record(study, child, date="2024-01-01")
    make.record(study, child, make.DOT)
    assert [row["study_day"] for row in open_study(study.path)["visits"].records()] == [0]


def test_no_stroke_is_measured_for_a_table_without_movement(monkeypatch):
    for name in ("measure_strokes", "measure_drawing", "segment"):
        monkeypatch.delattr(measured, name)
    assert len(open_study(RELEASED)["labels"]) > 20


def test_a_mistyped_table_or_column_is_an_error(monkeypatch):
    with pytest.raises(KeyError, match="one of a study's tables: children, rounds"):
        open_study(RELEASED)["child"]
    monkeypatch.setitem(tables._BUILDERS, "children", lambda _: [{"child": "A", "gruop": "B"}])
    with pytest.raises(KeyError, match="group"):
        open_study(RELEASED)["children"]


def test_exporting_needs_no_web_framework():
    code = "import sys, scribblescope.export.writing; sys.exit('starlette' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
