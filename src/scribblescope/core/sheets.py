"""The cells of a spreadsheet workbook, as text."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from datetime import date, time

from scribblescope.core.errors import InputError

MAX_UNPACKED_BYTES = 300_000_000
MAX_CELLS = 12_000_000

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLE))


def read_sheets(data: bytes) -> list[tuple[str, Iterator[list[str]]]]:
    """Return the name and rows of each visible sheet of an .xlsx, .xls or .ods workbook."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if data.startswith(_ZIP):
            _check_size(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [
            (sheet.name, book.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False))
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        ]
    except InputError:
        raise
    except (CalamineError, zipfile.BadZipFile, zlib.error, *_DAMAGED_ZIP) as error:
        raise InputError(f"not a workbook, or a damaged or locked one ({error})") from None
    return [(name, ([_as_text(cell) for cell in row] for row in rows)) for name, rows in sheets]


_DAMAGED_ZIP = (EOFError, OSError, RuntimeError, ValueError)


def _check_size(data: bytes) -> None:
    """Refuse a compressed bomb, and a sheet whose far corner would make a vast empty grid."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(f"the workbook unpacks to over {MAX_UNPACKED_BYTES // 10**6} MB")
        cells = 0
        for part in archive.infolist():
            with archive.open(part) as stream:
                xml = stream.read(part.file_size)
            columns = set(re.findall(rb"""\sr=["']([A-Za-z]+)\d""", xml))
            rows = set(re.findall(rb"""\sr=["'][A-Za-z]*(\d{1,18})""", xml))
            cells += max(map(_column_number, columns), default=0) * max(map(int, rows), default=0)
        if cells > MAX_CELLS:
            raise InputError(f"the workbook's sheets span over {MAX_CELLS:,} cells")


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters.upper()[:-9:-1]))


def _as_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return cell.isoformat() if isinstance(cell, date | time) else str(cell)
