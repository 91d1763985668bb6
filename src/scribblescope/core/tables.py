"""Tables as people save them: CSV with any usual separator, or a workbook, with a title or not."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import IO

from scribblescope.core.errors import InputError
from scribblescope.core.sheets import is_workbook, read_sheets
from scribblescope.core.text import stream_text

Line = tuple[int, list[str]]
"""A row's cells, after its line number in the file."""

MAX_TITLE_ROWS = 100
MAX_COLUMNS = 16_384  # as in Excel
MAX_LINE_CHARACTERS = 20_000_000  # jsPsych keeps a whole drawing in one cell
_SPACED = r"[-+\d.,eE]*\d +[-+.\d][-+\d.,eE ]*"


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
        return [Table(rows, None, name) for name, rows in read_sheets(data)]
    return [stream_table(io.BytesIO(data))]


def stream_table(stream: IO[bytes]) -> Table:
    """Read delimited text of any length, holding only a little of it at a time."""
    chunks = stream_text(stream)
    head = next(chunks, "")
    declared = re.match(r'"?sep=([^\r\n"])"?(?=[\r\n])', head)
    separator = declared[1] if declared else _choose_separator(head)
    lines = split_lines(chain([head[declared.end() if declared else 0 :]], chunks))
    return Table(_split(lines, separator), separator)


def split_lines(chunks: Iterable[str]) -> Iterator[str]:
    """Cut text at Unix, Windows or old Mac line ends, which the lines keep."""
    rest = ""
    for chunk in filter(None, chunks):
        *lines, rest = io.StringIO(rest + chunk, newline="")
        if max(len(rest), len(lines[0]) if lines else 0) > MAX_LINE_CHARACTERS:
            raise InputError(f"a line is over {MAX_LINE_CHARACTERS:,} characters long")
        yield from lines
    yield rest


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
    unquoted = re.sub(r'"[^"]*("|$)', "_", text[:200_000])
    lines = [line.strip(" ") for line in unquoted.splitlines()[:500] if line.strip()]
    counts = {mark: sum(mark in line.strip("\t") for line in lines) for mark in "\t;|,"}
    spaced = sum(bool(re.fullmatch(_SPACED, line[:200])) for line in lines)
    most = max(counts.values())
    if 2 * spaced >= len(lines) > 0 and spaced >= most:
        return " "
    return next((mark for mark, count in counts.items() if count and 2 * count >= most), ",")


def _split(lines: Iterator[str], separator: str) -> Iterator[Line]:
    csv.field_size_limit(MAX_LINE_CHARACTERS)
    if separator == " ":
        lines = map(str.strip, lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    number = 1
    try:
        for cells in reader:
            if len(cells) > MAX_COLUMNS:
                raise InputError(f"the row has over {MAX_COLUMNS:,} cells", line=number)
            if any(cells := [*map(str.strip, cells)]):
                yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"a quoted cell is damaged ({error})", line=number) from None
