"""Tables as people save them: CSV with any usual separator, or a workbook, with a title or not."""

import csv
import io
import re
import unicodedata
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, repeat
from statistics import mode
from typing import IO

from scribblescope.core.errors import InputError
from scribblescope.core.text import stream_text
from scribblescope.core.wording import say
from scribblescope.tables.sheets import is_workbook, read_sheets

Line = tuple[int, list[str]]
"""A row's cells, after its line number in the file."""

Columns = tuple[Sequence[int], Sequence[Sequence[str]]]
"""Some rows' line numbers, and their cells by column."""

MAX_TITLE_ROWS = 100
MAX_COLUMNS = 16_384  # as in Excel
MAX_LINE_CHARACTERS = 20_000_000  # jsPsych keeps a whole drawing in one cell
_DECIMAL_COMMA = re.compile(r"(?<![\d.,])\d+,\d+(?![\d.,])")
_SPACED = r"[-+\d.,eE]*\d +[-+.\d][-+\d.,eE ]*"


class TextRows:
    """The rows of delimited text, one by one or, far faster where they are plain, by column."""

    def __init__(self, lines: Iterator[str], separator: str) -> None:
        self._lines = map(str.strip, lines) if separator == " " else lines
        self._separator = separator
        self._ahead: deque[str] = deque()
        self._taken = self._read = 0

    def __iter__(self) -> Iterator[Line]:
        csv.field_size_limit(MAX_LINE_CHARACTERS)
        lines = self._feed()
        reader = csv.reader(lines, delimiter=self._separator, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                number, self._read = self._read + self._taken + 1, reader.line_num
                if len(cells) > MAX_COLUMNS:
                    raise InputError(
                        say("the row has over {limit:,} cells", limit=MAX_COLUMNS), line=number
                    )
                if any(cells := [*map(str.strip, cells)]):
                    yield number, cells
        except csv.Error as error:
            number = self._read + self._taken + 1
            raise InputError(
                say("a quoted cell is damaged ({cause})", cause=error), line=number
            ) from None

    def take_columns(self, count: int, width: int, numeric: int) -> Columns | None:
        """Take the next `count` rows if they are plain, and so are two more after them.

        Plain rows have `width` cells, no quotes, and a bare number in the column `numeric`.
        """
        separator, ahead = self._separator, self._ahead
        ahead.extend(islice(self._lines, max(count + 2 - len(ahead), 0)))
        if len(ahead) != count + 2 or separator == " " or '"' in (text := "".join(ahead)):
            return None
        if set(map(str.count, ahead, repeat(separator))) != {width - 1}:
            return None
        text = text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n")
        cells = text.replace("\n", separator).split(separator)
        if not text.isascii() or any(space in text for space in {" ", "\t"} - {separator}):
            cells = [*map(str.strip, cells)]
        numbers = cells[numeric::width]
        if not all(numbers) or "".join(numbers).encode().translate(None, b"0123456789+-.,eE"):
            return None
        kept = [ahead.pop(), ahead.pop()]
        ahead.clear()
        ahead.extendleft(kept)
        first, self._taken = self._read + self._taken + 1, self._taken + count
        return range(first, first + count), [
            cells[at : count * width : width] for at in range(width)
        ]

    def _feed(self) -> Iterator[str]:
        while (
            line := self._ahead.popleft() if self._ahead else next(self._lines, None)
        ) is not None:
            yield line


@dataclass(frozen=True)
class Table:
    """The rows that are not empty, to be walked once.

    `separator` is None for a workbook, whose numbers and dates arrive in ISO form.
    """

    rows: Iterator[Line]
    separator: str | None
    sheet: str | None = None
    text: TextRows | None = None
    """What `rows` draws from, for delimited text."""


def read_tables(data: bytes, *, as_shown: bool = False) -> list[Table]:
    """Read delimited text as one table, or a workbook as one for each sheet: see `read_sheets`."""
    if is_workbook(data):
        return [Table(rows, None, name) for name, rows in read_sheets(data, as_shown=as_shown)]
    return [stream_table(io.BytesIO(data))]


def stream_table(stream: IO[bytes]) -> Table:
    """Read delimited text of any length, holding only a little of it at a time."""
    chunks = stream_text(stream)
    head = next(chunks, "")
    declared = re.match(r'"?sep=([^\r\n"])"?(?=[\r\n])', head)
    separator = declared[1] if declared else _choose_separator(head)
    lines = split_lines(chain([head[declared.end() if declared else 0 :]], chunks))
    text = TextRows(lines, separator)
    return Table(iter(text), separator, text=text)


def split_lines(chunks: Iterable[str]) -> Iterator[str]:
    """Cut text at Unix, Windows or old Mac line ends, which the lines keep."""
    rest = ""
    for chunk in filter(None, chunks):
        *lines, rest = io.StringIO(rest + chunk, newline="")
        if max(len(rest), len(lines[0]) if lines else 0) > MAX_LINE_CHARACTERS:
            raise InputError(
                say("a line is over {limit:,} characters long", limit=MAX_LINE_CHARACTERS)
            )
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
    mark = next((mark for mark, count in counts.items() if count and 2 * count >= most), ",")
    return "," if _is_text_between_commas(mark, lines) else mark


def _is_text_between_commas(mark: str, lines: list[str]) -> bool:
    """Whether commas give the header and every row one width, while some of them lack `mark`."""
    widths = [line.count(",") for line in lines]
    width = mode(widths or [0])
    if not width:
        return False
    rows = lines[widths.index(width) :]
    marked = [line for line in rows if mark in line]
    return (
        all(line.count(",") == width for line in rows)
        and len(marked) < len(rows)
        and any("," in _DECIMAL_COMMA.sub("", line) for line in marked)
    )
