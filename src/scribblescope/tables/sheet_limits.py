"""How large a zipped workbook would be in memory, found before it is opened.

A small file can be vast: by compression, by one cell in a far corner, since sheets are read as
full grids, or by naming one long text or one cell many times over.
"""

import io
import re
import zipfile
from functools import cache
from typing import NoReturn
from xml.parsers import expat

from scribblescope.core.errors import InputError
from scribblescope.core.wording import say

MAX_UNPACKED_BYTES = 300_000_000
MAX_CELLS = 8_000_000

_SHARED_TEXT = re.compile(rb"<(?:\w+:)?si[\s>/]")


def check_archive(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        _check_bytes(sum(part.file_size for part in parts))
        if any(part.filename.lower().endswith("workbook.bin") for part in parts):
            raise InputError(say("binary .xlsb workbooks are not read; save it as .xlsx"))
        size = _Size()
        # The shared texts come first, since the sheets refer to them.
        for part in sorted(parts, key=lambda part: "sharedstrings" not in part.filename.lower()):
            with archive.open(part) as stream:
                xml = stream.read(part.file_size)
            if part.filename.lower().endswith("sharedstrings.xml"):
                size.add_shared_texts(xml)
            elif b"sheetData" in xml or part.filename.lower().endswith("content.xml"):
                size.add_sheets(xml)


def _check_bytes(count: int) -> None:
    if count > MAX_UNPACKED_BYTES:
        raise InputError(
            say("the workbook unpacks to over {limit} MB", limit=MAX_UNPACKED_BYTES // 10**6)
        )


def check_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise InputError(
            say("the workbook's sheets span over {limit:,} cells; save it as CSV", limit=MAX_CELLS)
        )


def _refuse_entity(*_: object) -> NoReturn:
    raise InputError(say("XML that declares entities is not read"))


@cache
def column_number(letters: str) -> int:
    """Give 1 for column A, and 27 for AA."""
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(letters.upper()[::-1]))


class _Size:
    """Follows the cells of Excel's and OpenDocument's sheets. Those with no value cost nothing."""

    def __init__(self) -> None:
        self._shared: list[int] = []
        self._cells = self._characters = self._height = self._width = 0
        self._row = self._column = 0
        self._row_copies = self._copies = 1
        self._is_shared = False

    def add_shared_texts(self, xml: bytes) -> None:
        for count in re.findall(rb"""uniqueCount\s*=\s*["'](\d+)""", xml):
            check_cells(int(count))
        start = None
        for found in _SHARED_TEXT.finditer(xml + b"<si>"):
            if start is not None:
                self._shared.append(found.start() - start)
                check_cells(len(self._shared))
            start = found.end()

    def add_sheets(self, xml: bytes) -> None:
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.EntityDeclHandler = _refuse_entity
        parser.StartElementHandler, parser.CharacterDataHandler = self._start, self._text
        parser.Parse(xml, True)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if tag == "c":
            self._is_shared = attributes.get("t") == "s"
            place = attributes.get("r", "")
            if letters := place.rstrip("0123456789"):
                self._column, self._row = column_number(letters[:8]), int(place[len(letters) :])
            else:
                self._column += 1
        elif tag in ("v", "is", "f", "p"):
            self._fill()
        elif tag == "row":
            self._row, self._column = int(attributes.get("r", self._row + 1)), 0
        elif tag == "table-row":
            self._row_copies = abs(int(attributes.get("table:number-rows-repeated", 1)))
            self._row, self._column = self._row + self._row_copies, 0
        elif tag in ("table-cell", "covered-table-cell"):
            across = abs(int(attributes.get("table:number-columns-repeated", 1)))
            self._column, self._copies = self._column + across, across * self._row_copies
            if any(name.endswith(("value", "value-type", "formula")) for name in attributes):
                self._fill()
                self._add(len(attributes.get("office:string-value", "")))
        elif tag == "s":  # OpenDocument's run of spaces
            self._add(abs(int(attributes.get("text:c", 1))))
        elif tag in ("sheetData", "table"):
            self._cells += self._height * self._width
            self._height = self._width = self._row = self._column = 0
            self._row_copies = self._copies = 1

    def _fill(self) -> None:
        if self._row > self._height or self._column > self._width:
            self._height, self._width = max(self._height, self._row), max(self._width, self._column)
            check_cells(self._cells + self._height * self._width)

    def _text(self, text: str) -> None:
        if self._is_shared and text.isdecimal() and int(text) < len(self._shared):
            self._add(self._shared[int(text)])
        elif self._copies > 1:
            self._add(len(text.strip()))

    def _add(self, characters: int) -> None:
        self._characters += characters * self._copies
        _check_bytes(self._characters)
