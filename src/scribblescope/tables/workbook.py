"""Tables out, as the sheets of one Excel workbook."""

from collections.abc import Iterable, Sequence
from itertools import chain, count, islice
from pathlib import Path

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from scribblescope.tables.writing import Row

SHEET_ROWS = 1_048_575  # Excel's limit, less the header


def write_workbook(path: Path, tables: Iterable[tuple[str, Sequence[str], Iterable[Row]]]) -> None:
    """Write each (name, columns, rows) as a sheet; a table too long for one continues on the next.

    Text is always written as text, so nothing that a user typed becomes a formula or a link.
    """
    book = xlsxwriter.Workbook(path, {"constant_memory": True, "use_zip64": True})
    bold = book.add_format({"bold": True})
    for name, columns, rows in tables:
        remaining = iter(rows)
        for part in count(1):
            sheet = book.add_worksheet(name if part == 1 else f"{name} {part}")
            sheet.freeze_panes(1, 0)
            for index, column in enumerate(columns):
                sheet.set_column(index, index, max(12, len(column) + 2))
                sheet.write_string(0, index, column, bold)
            for line, row in enumerate(islice(remaining, SHEET_ROWS), 1):
                for index, cell in enumerate(row):
                    if isinstance(cell, str):
                        sheet.write_string(line, index, _plain(cell))
                    elif cell is not None:
                        sheet.write_number(line, index, cell)
            if (following := next(remaining, None)) is None:
                break
            remaining = chain([following], remaining)
    try:
        book.close()
    except FileCreateError as error:
        raise error.args[0] from None  # the OSError that XlsxWriter wrapped


def _plain(text: str) -> str:
    """Some XlsxWriter releases copy text between <r> and </r> into the file unescaped."""
    return f"{text} " if text.startswith("<r>") and text.endswith("</r>") else text
