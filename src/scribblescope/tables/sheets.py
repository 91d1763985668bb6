"""The cells of a spreadsheet workbook, as text."""

import io
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from datetime import date, time
from typing import Any
from xml.parsers.expat import ExpatError

from scribblescope.core.errors import InputError
from scribblescope.core.wording import say
from scribblescope.tables.sheet_limits import check_archive, check_cells
from scribblescope.tables.sheet_looks import Looks, read_looks

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_DAMAGED = (EOFError, ExpatError, LookupError, OSError, OverflowError, RuntimeError, ValueError)

Rows = Iterator[tuple[int, list[str]]]


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLE))


def read_sheets(data: bytes, *, as_shown: bool = False) -> list[tuple[str, Rows]]:
    """Each visible sheet of an .xlsx, .xls or .ods workbook, with its numbered, filled rows.

    `as_shown` keeps the zeros that a format puts before a number, and repeats a merged cell in
    each of its rows. That is slower, and meant for lists of people.
    """
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if data.startswith(_ZIP):
            check_archive(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        looks = read_looks(data) if as_shown and data.startswith(_ZIP) else {}
        merged = as_shown and b"content.xml" not in data  # calamine has none for OpenDocument
        opened = [book.get_sheet_by_name(name, load_merged_cells=merged) for name in shown]
        # An .xls file cannot be sized until it is open.
        check_cells(sum((s.end[0] + 1) * (s.end[1] + 1) for s in opened if s.end))
        sheets: list[tuple[str, list[Any]]] = []
        for sheet in opened:
            own = looks.get(sheet.name, Looks())
            own.merged += sheet.merged_cell_ranges if merged else []
            sheets.append((sheet.name, sheet.to_python(skip_empty_area=False)))
            own.apply(sheets[-1][1])
    except InputError:
        raise
    except BaseException as error:
        damaged = isinstance(error, (CalamineError, zipfile.BadZipFile, zlib.error, *_DAMAGED))
        # A panic in calamine's Rust arrives as a class that cannot be imported.
        if not damaged and type(error).__name__ != "PanicException":
            raise
        raise InputError(
            say("not a workbook, or a damaged or locked one ({cause})", cause=error)
        ) from None
    return [(name, _filled(rows)) for name, rows in sheets]


def _filled(rows: Iterable[Iterable[object]]) -> Rows:
    for number, row in enumerate(rows, 1):
        if any(cells := [*map(_as_text, row)]):
            yield number, cells


def _as_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return cell.isoformat() if isinstance(cell, date | time) else str(cell).strip()
