"""Numbers as spreadsheets write them, with a decimal point or comma and thousands marks."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np

from scribblescope.core.arrays import Floats
from scribblescope.core.errors import InputError
from scribblescope.core.wording import say

_TIDY = str.maketrans({"\N{MINUS SIGN}": "-", "\N{RIGHT SINGLE QUOTATION MARK}": "'"})
_TIDY |= {code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}  # full-width forms
_EITHER = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_NUMBER = {
    mark: re.compile(
        rf"[-+]?(?=[{mark}]?\d)(\d*|[1-9]\d{{0,2}}([{group}'\s]\d{{3}})+)"
        rf"([{mark}]\d*)?([eE][-+]?\d+)?"
    )
    for mark, group in (".,", ",.")
}


def is_number(cell: str) -> bool:
    return any(pattern.fullmatch(_tidy(cell)) for pattern in _NUMBER.values())


def choose_decimal_mark(
    columns: Iterable[tuple[Sequence[str], Sequence[int]]], separator: str | None
) -> str | None:
    """Tell from columns of (cells, lines) whether a point or a comma marks decimals.

    None means that no cell has either. A number such as 1,234 is read as a decimal only if
    nothing suggests thousands: a column with fixed decimals would hold no whole numbers.
    """
    if separator is None:
        return "."
    undecided, mixed, any_whole = None, False, False
    for cells, lines in columns:
        text = "".join(cells)
        if "." not in text and "," not in text:
            any_whole = any_whole or bool(text)
            continue
        either = whole = False
        for cell, line in zip(map(_tidy, cells), lines, strict=True):
            if _EITHER.fullmatch(cell):
                either, undecided = True, undecided or (cell, line)
                continue
            fits = [mark for mark, pattern in _NUMBER.items() if pattern.fullmatch(cell)]
            if len(fits) == 1:
                return fits[0]
            whole = whole or bool(fits)
        mixed, any_whole = mixed or (either and whole), any_whole or whole
    if undecided is None:
        return None
    cell, line = undecided
    mark = "," if "," in cell else "."
    unusual = (separator, mark) in ((";", "."), (",", ","))
    if (separator, mark) == (",", ".") or not (mixed or (unusual and any_whole)):
        return mark
    raise InputError(
        say(
            "{cell} could have a decimal mark or a thousands mark; save the table without "
            "thousands marks, or as an Excel workbook",
            cell=cell,
        ),
        line=line,
    )


def parse_numbers(cells: Sequence[str], lines: Sequence[int], name: str, mark: str) -> Floats:
    """Read a column. An empty cell gives NaN; any other that is no number is refused."""
    text = "\0".join(cells)
    # Python would also take nan, inf and 1_000.
    if not any(odd in text for odd in "nN_" + "." * (mark == ",")):
        plain = text.replace(",", ".").split("\0") if mark == "," else cells
        with suppress(ValueError):  # the slower reading below finds the line
            values = np.array(
                plain if all(plain) else [c or "nan" for c in plain], dtype=np.float64
            )
            if len(values) == len(cells) and not np.isinf(values).any():
                return values
    return np.array([_parse(*pair, name, mark) for pair in zip(cells, lines, strict=True)])


def _parse(cell: str, line: int, name: str, mark: str) -> float:
    if cell in ("", "NA", "null"):
        return np.nan
    text = _tidy(cell)
    if _NUMBER[mark].fullmatch(text):
        value = float(re.sub(rf"[^-+\deE{mark}]", "", text).replace(",", "."))
        if np.isfinite(value):
            return value
    elif is_number(cell):
        raise InputError(
            say(
                "{name} is {cell!r}, but other numbers use {mark!r} decimals",
                name=name,
                cell=cell[:40],
                mark=mark,
            ),
            line=line,
        )
    raise InputError(
        say("{name} is {cell!r}, which is not a number", name=name, cell=cell[:40]), line=line
    )


def _tidy(cell: str) -> str:
    return (cell if cell.isascii() else cell.translate(_TIDY)).removeprefix("'")
