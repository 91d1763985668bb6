"""Numbers as spreadsheets write them, with a decimal point or comma and thousands marks."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from scribblescope.core.arrays import Floats
from scribblescope.core.errors import InputError

_TIDY = str.maketrans({"\N{MINUS SIGN}": "-", "\N{RIGHT SINGLE QUOTATION MARK}": "'"})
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


def choose_decimal_mark(cells: Iterable[tuple[int, str]], separator: str | None) -> str:
    """Tell from (line, cell) pairs whether a point or a comma marks decimals."""
    if separator is None:
        return "."
    undecided, whole = None, False
    for line, cell in cells:
        fits = [mark for mark, pattern in _NUMBER.items() if pattern.fullmatch(_tidy(cell))]
        if len(fits) == 1:
            return fits[0]
        if _EITHER.fullmatch(_tidy(cell)):
            undecided = undecided or (line, cell)
        elif fits:
            whole = True
    if undecided is None:
        return "."
    line, cell = undecided
    mark = "," if "," in cell else "."
    if not whole or (mark == "." and separator != ";"):
        return mark
    raise InputError(
        f"{cell} could have a decimal mark or a thousands mark; "
        "save the table without thousands marks, or as an Excel workbook",
        line=line,
    )


def parse_numbers(cells: Sequence[str], lines: Sequence[int], name: str, mark: str) -> Floats:
    """Read a column. An empty cell gives NaN; any other that is no number is refused."""
    if mark == "." and "_" not in "".join(cells):
        try:
            values = np.array(cells, dtype=np.float64)
            if np.isfinite(values).all():
                return values
        except ValueError:
            pass  # the slower reading below finds the line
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
        raise InputError(f"{name} is {cell!r}, but other numbers use {mark!r} decimals", line=line)
    raise InputError(f"{name} is {cell[:40]!r}, which is not a number", line=line)


def _tidy(cell: str) -> str:
    return cell.translate(_TIDY).removeprefix("'")
