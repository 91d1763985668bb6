from datetime import date

import pytest

from scribblescope import InputError
from scribblescope.tables import sheet_limits
from scribblescope.tables.sheets import read_sheets
from tests.ink.making import ods, ods_row, workbook, xls, xlsx, zipped


def cells(data):
    return {name: list(rows) for name, rows in read_sheets(data)}


def test_cells_arrive_as_text_under_their_row_numbers():
    data = workbook(one=[[], [None, " A1 ", 3, 2.5, date(2020, 2, 1), True]], hidden=[["old"]])
    assert cells(data) == {"one": [(2, ["", "A1", "3", "2.5", "2020-02-01", "True"])]}


def test_libreoffice_pads_a_sheet_with_empty_cells():
    padding = ods_row(None, down=1_048_000, across=16_384)
    data = ods(ods_row("x", "y") + ods_row(1.5, 2, down=2) + padding)
    assert cells(data) == {"ink": [(1, ["x", "y"]), (2, ["1.5", "2"]), (3, ["1.5", "2"])]}


def test_an_excel_97_workbook_and_its_limit(monkeypatch):
    assert cells(xls({(1, 0): 1.5, (1, 1): 2})) == {"ink": [(2, ["1.5", "2"])]}
    monkeypatch.setattr(sheet_limits, "MAX_CELLS", 1000)
    with pytest.raises(InputError, match="span over 1,000 cells"):
        read_sheets(xls({(999, 1): 1}))


def test_a_far_cell_that_is_only_coloured_costs_nothing():
    far = '<row r="1048576"><c r="XFD1048576" s="0"/></row>'
    assert cells(xlsx(f'<row r="1"><c r="A1"><v>1</v></c></row>{far}')) == {"ink": [(1, ["1"])]}


def test_the_unpacked_size_is_limited(monkeypatch):
    monkeypatch.setattr(sheet_limits, "MAX_UNPACKED_BYTES", 1_000_000)
    with pytest.raises(InputError, match="unpacks to over 1 MB"):
        read_sheets(xlsx(" " * 1_000_000))


@pytest.mark.parametrize(
    "data",
    [
        workbook(one=[[1]])[:900],
        zipped({"notes.txt": "hello"}),
        b"\xd0\xcf\x11\xe0" + bytes(600),
        xlsx("<row><c><v>1</v></row>"),
        xlsx('<row><c t="s"><v>7</v></c></row>'),
    ],
    ids=["cut short", "another zip", "old and damaged", "bad XML", "missing text"],
)
def test_a_damaged_workbook_is_refused(data):
    with pytest.raises(InputError, match="not a workbook, or a damaged"):
        read_sheets(data)
