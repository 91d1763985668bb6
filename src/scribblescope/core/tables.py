"""Tables as people save them: CSV with any usual separator, or a workbook, with a title or not."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from scribblescope.core.errors import InputError
from scribblescope.core.sheets import is_workbook, read_sheets
from scribblescope.core.text import decode_text

Line = tuple[int, list[str]]
"""A row's cells, after its line number in the file."""

MAX_TITLE_ROWS = 100
MAX_CELL_CHARACTERS = 50_000_000  # jsPsych keeps a whole drawing in one cell


@dataclass(frozen=True)
class Table:
    """The rows that are not empty, to be walked once.

    `separator` is None for a workbook, whose numbers and dates arrive in ISO form.
    """

    rows: Iterator[Line]
    separator: str | None
    sheet: str | None = None


def read_tables(data: bytes) -> list[Table]:
    """Read delimited text as one table, or a workbook as one table for each sheet."""
    if is_workbook(data):
        return [Table(_filled(enumerate(rows, 1)), None, name) for name, rows in read_sheets(data)]
    text = decode_text(data)
    declared = re.match(r'"?sep=([^\r\n"])"?(?=[\r\n])', text)
    separator = declared[1] if declared else _choose_separator(text)
    return [Table(_filled(_split(text[declared.end() if declared else 0 :], separator)), separator)]


def column_key(name: str) -> str:
    """Reduce a column's name to lower-case letters and digits: 'Birth date' gives 'birthdate'."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))


def find_header(
    table: Table, is_header: Callable[[list[str]], bool]
) -> tuple[Line | None, Iterator[Line]]:
    """Return the header and the rows below it, or None and every row if no row is one."""
    top = list(islice(table.rows, MAX_TITLE_ROWS))
    for index, line in enumerate(top):
        if is_header(line[1]):
            return line, chain(top[index + 1 :], table.rows)
    return None, chain(top, table.rows)


def _choose_separator(text: str) -> str:
    """Pick the separator that splits most lines. A comma comes last: it may be a decimal mark."""
    unquoted = re.sub(r'"[^"]*("|$)', "", text[:200_000])
    lines = [line.strip(" ") for line in unquoted.splitlines()[:500] if line.strip()]
    counts = {mark: sum(mark in line.strip("\t") for line in lines) for mark in "\t;|,"}
    spaced = sum(bool(re.fullmatch(r"[-+\d.,eE]*\d +[-+.\d][-+\d.,eE ]*", line)) for line in lines)
    most = max(counts.values())
    if 2 * spaced >= len(lines) > 0 and spaced >= most:
        return " "
    return next((mark for mark, count in counts.items() if count and 2 * count >= most), ",")


def _split(text: str, separator: str) -> Iterator[Line]:
    csv.field_size_limit(MAX_CELL_CHARACTERS)
    lines: Iterator[str] = io.StringIO(text, newline="")
    if separator == " ":
        lines = (line.strip() for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    number = 0
    try:
        for cells in reader:
            yield number + 1, cells
            number = reader.line_num
    except csv.Error as error:
        raise InputError(f"a quoted cell is damaged ({error})", line=number + 1) from None


def _filled(lines: Iterator[Line]) -> Iterator[Line]:
    for number, cells in lines:
        cells = list(map(str.strip, cells))
        if any(cells):
            yield number, cells
