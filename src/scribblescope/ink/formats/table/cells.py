"""Rows of text into columns of samples, a block at a time."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scribblescope.core.arrays import Floats
from scribblescope.core.errors import InputError
from scribblescope.core.wording import say, sayable
from scribblescope.ink.formats.samples import Notes, epoch_ms, find_changes, plain_label
from scribblescope.ink.formats.table.columns import NAMING, PART, ROLES, SPLITTING, UNUSED, Column
from scribblescope.tables.numbers import choose_decimal_mark, is_number, parse_numbers
from scribblescope.tables.reading import Columns, Line, TextRows

Samples = dict[str, NDArray[Any]]
"""A column for each key of a layout (numbers as floats, labels as text), and each row's `line`."""

CLOCK = "clock"
"""The unit of a column of dates or times of day. It is read as milliseconds."""

UNKNOWN = "?"
"""Starts the key of a column that has no role. Its cells are kept as hashes, 0 where empty."""

_LABELS = (*NAMING, *SPLITTING, PART, "colour")
_BLOCK_ROWS = 5000
_FOOTER_ROWS = 100
_ELAPSED = re.compile(r"(?:(\d{1,6}):)?(\d\d?):(\d\d(?:\.\d+)?)")
_TOTAL = re.compile(
    r"(?i)(grand )?(totals?|totale|totaal|sum|summe|somme|suma|gesamt(ergebnis)?|mean|average"
    r"|mittelwert|moyenne|median|min|max|sd|count):?"
)
_SPOILED_NUMBER = re.compile(r"(?i)#\S*|[-+]?(nan|inf(inity)?|null|none|undefined)")
_FOOTER_NOTE = sayable("the text or totals after the last sample were left out")


@dataclass(frozen=True)
class Layout:
    """`columns` are by role. A further column of a role has the key 'ROLE+INDEX'."""

    columns: Mapping[str, Column]
    width: int
    separator: str | None


def read_blocks(
    rows: Iterator[Line], layout: Layout, notes: Notes, text: TextRows | None = None
) -> Iterator[Samples]:
    """`text` is what `rows` draws from. `rows` may be ahead of it by less than a block."""
    columns = layout.columns
    labels = [key for key in columns if key.partition("+")[0] in _LABELS]
    others = [key for key in columns if key not in labels and not key.startswith(UNKNOWN)]
    numeric = [role for role in others if columns[role].unit != CLOCK]
    mark = None
    for lines, picked in _pick_cells(rows, layout, notes, text):
        cells = dict(zip(columns, picked, strict=True))
        if layout.separator is None:
            cells |= {role: _with_points(cells[role]) for role in numeric}
        # x and y are judged as one column, since they are written alike.
        both = ([*cells["x"], *cells["y"]], [*lines, *lines])
        rest = [(cells[role], lines) for role in numeric if role not in ("x", "y")]
        mark = mark or choose_decimal_mark([both, *rest], layout.separator)
        samples: Samples = {"line": np.array(lines)}
        for key, column in cells.items():
            try:
                if key.startswith(UNKNOWN):
                    samples[key] = np.fromiter(map(hash, column), np.int64, len(column))
                elif key in numeric:
                    samples[key] = parse_numbers(column, lines, key, mark or ".")
                else:
                    samples[key] = _labels(column) if key in labels else _times(column, lines)
            except InputError as error:
                if key in ROLES and key not in ("x", "y"):
                    error.cause = say(
                        "{cause}; --columns {key}={unused} leaves the column out",
                        cause=error.cause,
                        key=key,
                        unused=UNUSED,
                    )
                raise
        yield samples


def join_blocks(blocks: Sequence[Samples]) -> Samples:
    return {role: np.concatenate([block[role] for block in blocks]) for role in blocks[0]}


def _pick_cells(
    rows: Iterator[Line], layout: Layout, notes: Notes, text: TextRows | None
) -> Iterator[Columns]:
    width, pick = layout.width, itemgetter(*(column.index for column in layout.columns.values()))
    block: list[Line] = []
    while block := _take_block(rows, block[-1:], layout, notes):
        fitted = [
            (line, *pick(row if len(row) == width else _fit(row, layout, line)))
            for line, row in block
        ]
        lines, *picked = zip(*fitted, strict=True)
        yield lines, picked
        # A row with a number for x is no remark, header or empty row, so it needs no sifting.
        while text and (plain := text.take_columns(_BLOCK_ROWS, width, layout.columns["x"].index)):
            yield plain[0], pick(plain[1])


def _take_block(
    rows: Iterator[Line], above: list[Line], layout: Layout, notes: Notes
) -> list[Line]:
    """Take some rows, but not those that end the table with text or totals."""
    block = list(islice(rows, _BLOCK_ROWS))
    for _ in range(_FOOTER_ROWS):
        if not (footer := _count_footer(above + block, layout)):
            break
        if (row := next(rows, None)) is None:
            notes[say(_FOOTER_NOTE)] = None
            return block[:-footer]
        block.append(row)
    return block


def _count_footer(block: list[Line], layout: Layout) -> int:
    count = 0
    for (_, cells), (_, above) in zip(block[:-_FOOTER_ROWS:-1], block[-2::-1], strict=False):
        x, y = (cells[layout.columns[axis].index :][:1] for axis in "xy")
        words = [cell for cell in cells if re.search(r"[^\W\d_]{3}", cell) and cell not in above]
        placed = any(map(is_number, x)) and (any(map(is_number, y)) or len(cells) == layout.width)
        short = len(cells) < layout.width and not is_number(cells[0]) and cells[0] not in above
        remark = not placed and (words or short) and not any(map(_SPOILED_NUMBER.fullmatch, x + y))
        if not remark and not any(map(_TOTAL.fullmatch, {*cells} - {*above})):
            break
        count += 1
    return count


def _fit(cells: list[str], layout: Layout, line: int) -> list[str]:
    # Between spaces, an empty cell leaves no trace, so the others cannot be placed.
    if any(cells[layout.width :]) or layout.separator == " ":
        cause = say(
            "this row has {found} cells, not {wanted}", found=len(cells), wanted=layout.width
        )
        if layout.separator == ",":
            cause = say("{cause}; with decimal commas, separate by semicolons", cause=cause)
        raise InputError(cause, line=line)
    return (cells + [""] * layout.width)[: layout.width]


def _with_points(cells: Sequence[str]) -> Sequence[str]:
    """A workbook's numbers have points, but those pasted in as text may have decimal commas."""
    text = "\0".join(cells)
    if "," not in text or not re.search(r"\d,(\d\d?|\d{4,})(?![\d.,])", text):
        return cells
    return [cell.replace(".", "").replace(",", ".") if "," in cell else cell for cell in cells]


def _labels(cells: Sequence[str]) -> NDArray[Any]:
    """A run of equal labels shares one string, which keeps a long table small."""
    labels = np.array(cells, dtype=object)
    changes = find_changes(labels)
    plain = [plain_label(label) for label in labels[changes]]
    shared: NDArray[Any] = np.array(plain, dtype=object)[np.cumsum(changes) - 1]
    return shared


def _times(cells: Sequence[str], lines: Sequence[int]) -> Floats:
    return np.array([_time(*pair) for pair in zip(cells, lines, strict=True)])


def _time(cell: str, line: int) -> float:
    if elapsed := _ELAPSED.fullmatch(cell.replace(",", ".")):
        hours, minutes, seconds = map(float, elapsed.groups("0"))
        return ((hours * 60 + minutes) * 60 + seconds) * 1000
    try:
        moment = datetime.fromisoformat(cell)
    except ValueError:
        cause = say(
            "t is {cell!r}, which is not a time such as 2024-05-31 14:05:09.250", cell=cell[:40]
        )
        raise InputError(cause, line=line) from None
    return epoch_ms(moment)
