"""Tables out, as the sheets of one Excel workbook.

XlsxWriter lays out the book and each sheet's header. The rows are added to its XML here, since it
would take longer over them than all the rest of an export.
"""

import io
import re
import shutil
import zipfile
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from functools import lru_cache
from itertools import chain, count, islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO
from xml.sax.saxutils import escape

import xlsxwriter
from xlsxwriter.utility import xl_col_to_name

from scribblescope.tables.writing import Row

SHEET_ROWS = 1_048_575  # Excel's limit, less the header
_CELL_CHARACTERS = 32_767
# What XML cannot hold is written as _xHHHH_, and so is an underscore that would start such a code.
_CODED = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def write_workbook(path: Path, tables: Iterable[tuple[str, Sequence[str], Iterable[Row]]]) -> None:
    """Write each (name, columns, rows) as a sheet; a table too long for one continues on the next.

    Text is always written as text, so nothing that a user typed becomes a formula or a link.
    """
    book = xlsxwriter.Workbook(frame := io.BytesIO(), {"in_memory": True})
    bold = book.add_format({"bold": True})
    bodies: dict[str, tuple[IO[bytes], str]] = {}
    with ExitStack() as files:
        for name, columns, rows in tables:
            remaining = iter(rows)
            for part in count(1):
                sheet = book.add_worksheet(name if part == 1 else f"{name} {part}")
                sheet.freeze_panes(1, 0)
                for index, column in enumerate(columns):
                    sheet.set_column(index, index, max(12, len(column) + 2))
                    sheet.write_string(0, index, column, bold)
                body = files.enter_context(TemporaryFile())
                corner = _write_rows(body, len(columns), islice(remaining, SHEET_ROWS))
                bodies[f"xl/worksheets/sheet{len(bodies) + 1}.xml"] = body, corner
                if (following := next(remaining, None)) is None:
                    break
                remaining = chain([following], remaining)
        book.close()
        _fill_sheets(frame, bodies, path)


def _write_rows(body: IO[bytes], width: int, rows: Iterable[Row]) -> str:
    """Write the rows below the header, and give the name of the last cell."""
    letters, line = [xl_col_to_name(index) for index in range(width)], "1"
    for line, row in zip(map(str, count(2)), rows, strict=False):
        cells = [
            f'<c r="{letter}{line}" t="inlineStr">{_as_text(cell)}</c>'
            if isinstance(cell, str)
            else f'<c r="{letter}{line}"><v>{cell + 0}</v></c>'  # adding 0 makes a number of a bool
            for letter, cell in zip(letters, row, strict=True)
            if cell is not None
        ]
        body.write(f'<row r="{line}">{"".join(cells)}</row>'.encode())
    return f"{letters[-1]}{line}"


@lru_cache(maxsize=1024)
def _as_text(cell: str) -> str:
    coded = _CODED.sub(lambda found: f"_x{ord(found[0]):04X}_", cell[:_CELL_CHARACTERS])
    space = "" if cell == cell.strip() else ' xml:space="preserve"'
    return f"<is><t{space}>{escape(coded)}</t></is>"


def _fill_sheets(frame: IO[bytes], bodies: dict[str, tuple[IO[bytes], str]], path: Path) -> None:
    with (
        zipfile.ZipFile(frame) as empty,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as full,
    ):
        for name in empty.namelist():
            if name not in bodies:
                full.writestr(name, empty.read(name))
                continue
            body, corner = bodies[name]
            head, *tail = empty.read(name).decode().partition("</sheetData>")
            head = re.sub('<dimension ref="[^"]*"', f'<dimension ref="A1:{corner}"', head)
            with full.open(name, "w", force_zip64=body.tell() > 2e9) as sheet:
                body.seek(0)
                sheet.write(head.encode())
                shutil.copyfileobj(body, sheet)
                sheet.write("".join(tail).encode())
