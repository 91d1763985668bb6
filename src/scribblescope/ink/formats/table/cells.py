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
from scribblescope.ink.formats.samples import epoch_ms, find_changes
from scribblescope.ink.formats.table.columns import ROLES, UNUSED, Column
from scribblescope.tables.numbers import choose_decimal_mark, parse_numbers
from scribblescope.tables.reading import Columns, Line, TextRows

Samples = dict[str, NDArray[Any]]
"""A column for each role, numbers as floats and labels as text, and each row's `line`."""

CLOCK = "clock"
"""The unit of a column of dates or times of day. It is read as milliseconds."""

_LABELS = ("stroke", "drawing", "session", "child", "colour", "pen_down", "pen_up", "event")
_BLOCK_ROWS = 5000
_ELAPSED = re.compile(r"(?:(\d{1,6}):)?(\d\d?):(\d\d(?:\.\d+)?)")


@dataclass(frozen=True)
class Layout:
    columns: Mapping[str, Column]
    width: int
    separator: str | None


def read_blocks(
    rows: Iterator[Line], layout: Layout, text: TextRows | None = None
) -> Iterator[Samples]:
    """`text` is what `rows` draws from. `rows` may be ahead of it by less than a block."""
    columns = layout.columns
    numeric = [role for role in columns if role not in _LABELS and columns[role].unit != CLOCK]
    mark = None
    for lines, picked in _pick_cells(rows, layout, text):
        cells = dict(zip(columns, picked, strict=True))
        # x and y are judged as one column, since they are written alike.
        both = ([*cells["x"], *cells["y"]], [*lines, *lines])
        others = [(cells[role], lines) for role in numeric if role not in ("x", "y")]
        mark = mark or choose_decimal_mark([both, *others], layout.separator)
        samples: Samples = {"line": np.array(lines)}
        for role, column in cells.items():
            try:
                if role in numeric:
                    samples[role] = parse_numbers(column, lines, role, mark or ".")
                else:
                    samples[role] = _labels(column) if role in _LABELS else _times(column, lines)
            except InputError as error:
                if role in ROLES and role not in ("x", "y"):
                    error.cause += f"; --columns {role}={UNUSED} leaves the column out"
                raise
        yield samples


def join_blocks(blocks: Sequence[Samples]) -> Samples:
    return {role: np.concatenate([block[role] for block in blocks]) for role in blocks[0]}


def _pick_cells(rows: Iterator[Line], layout: Layout, text: TextRows | None) -> Iterator[Columns]:
    width, pick = layout.width, itemgetter(*(column.index for column in layout.columns.values()))
    while block := [
        (line, *pick(row if len(row) == width else _fit(row, layout, line)))
        for line, row in islice(rows, _BLOCK_ROWS)
    ]:
        lines, *picked = zip(*block, strict=True)
        yield lines, picked
        # A row with a number for x is no remark, header or empty row, so it needs no sifting.
        while text and (plain := text.take_columns(_BLOCK_ROWS, width, layout.columns["x"].index)):
            yield plain[0], pick(plain[1])


def _fit(cells: list[str], layout: Layout, line: int) -> list[str]:
    # Between spaces, an empty cell leaves no trace, so the others cannot be placed.
    if any(cells[layout.width :]) or layout.separator == " ":
        hint = "; with decimal commas, separate by semicolons" if layout.separator == "," else ""
        raise InputError(f"this row has {len(cells)} cells, not {layout.width}{hint}", line=line)
    return (cells + [""] * layout.width)[: layout.width]


def _labels(cells: Sequence[str]) -> NDArray[Any]:
    """A run of equal labels shares one string, which keeps a long table small."""
    labels = np.array(cells, dtype=object)
    changes = find_changes(labels)
    shared: NDArray[Any] = labels[changes][np.cumsum(changes) - 1]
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
        cause = f"t is {cell[:40]!r}, which is not a time such as 2024-05-31 14:05:09.250"
        raise InputError(cause, line=line) from None
    return epoch_ms(moment)
