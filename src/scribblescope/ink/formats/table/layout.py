"""Where a table's samples are: its header if it has one, its columns, and the rows below."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain, dropwhile, islice, pairwise

from scribblescope.core.errors import InputError
from scribblescope.ink.formats.table.cells import CLOCK, Layout
from scribblescope.ink.formats.table.columns import UNUSED, Column, match_columns
from scribblescope.ink.formats.table.pen_states import SPLITTING, is_event
from scribblescope.tables.numbers import is_number
from scribblescope.tables.reading import Line, Table, find_header

_THESIS_COLUMNS = ("x", "y", "pressure", "dt")
_SAMPLE_ROWS = 100
_TOTAL = re.compile(
    r"(?i)(grand )?(totals?|totale|totaal|sum|summe|somme|suma|gesamt(ergebnis)?|mean|average"
    r"|mittelwert|moyenne|median|min|max|sd|count):?"
)


class NotInkError(InputError):
    """The table has no coordinates, as a workbook's sheet of notes has none."""


@dataclass(frozen=True)
class Body:
    rows: Iterator[Line]
    layout: Layout
    one_stroke: bool = False
    notes: tuple[str, ...] = ()
    unknown_columns: bool = False


def find_body(table: Table, chosen: Mapping[str, str]) -> Body:
    """`chosen` are the columns that the user named."""

    def is_header(cells: list[str]) -> bool:
        named = not any(map(is_number, cells[:2])) or not chosen
        return named and {"x", "y"} <= match_columns(cells, chosen).keys()

    header, rows = find_header(table, is_header)
    rows = _sample_rows(rows, header[1] if header else None)
    top = list(islice(rows, _SAMPLE_ROWS))
    if header:
        body = _under_header(header[1], top, chosen, table.separator)
    else:
        body = _without_header(top, chosen, table.separator)
    for role, name in chosen.items():
        if role not in body.layout.columns and name != UNUSED:
            raise InputError(f"the table has no column {name!r}")
    return replace(body, rows=chain(body.rows, rows))


def _sample_rows(rows: Iterator[Line], header: list[str] | None) -> Iterator[Line]:
    """Pass over remarks, and over the header where joined files repeat it."""
    above = last = (0, [""])
    for row in rows:
        cells = row[1]
        if cells != header and not (cells[0].startswith(("!", "#", "```")) and _is_remark(cells)):
            above, last = last, row
            yield row
    for cell in last[1]:
        if above[0] and _TOTAL.fullmatch(cell) and cell not in above[1]:
            raise InputError(f"the last row, {cell!r}, is a summary; delete it", line=last[0])


def _is_remark(cells: list[str]) -> bool:
    """OpenHandWrite starts its remarks with '!', and others with '#', unlike Excel's errors."""
    excel_error = cells[0].startswith("#") and cells[0].isupper() and " " not in cells[0]
    return not excel_error and not any(map(is_number, cells[1:]))


def _under_header(
    names: list[str], top: list[Line], chosen: Mapping[str, str], separator: str | None
) -> Body:
    if separator == " " and names[0] == "#":  # as NumPy writes a header
        names = names[1:]
    columns = match_columns(names, chosen)
    if top and _is_units(top[0][1], columns):
        units = chain(top.pop(0)[1], [""] * len(names))
        named = [f"{name} ({unit.strip('()[]')})" for name, unit in zip(names, units, strict=False)]
        places = {role: str(column.index + 1) for role, column in columns.items()}
        with_units = match_columns(named, places)
        columns = {r: replace(c, unit=c.unit or with_units[r].unit) for r, c in columns.items()}
    if "stroke" in columns and "stroke" not in chosen and _counts_rows(top, columns["stroke"]):
        del columns["stroke"]
    if "event" in columns and "event" not in chosen:
        events = any(map(is_event, _cells(top, columns["event"])))
        if not events or len(columns.keys() & SPLITTING) > 1:
            del columns["event"]
    if "t" in columns and any(":" in cell for cell in _cells(top, columns["t"])):
        columns["t"] = replace(columns["t"], unit=CLOCK)
    unknown = sum(map(bool, names)) > len(columns)
    return Body(iter(top), Layout(columns, len(names), separator), unknown_columns=unknown)


def _is_units(cells: list[str], columns: Mapping[str, Column]) -> bool:
    unit = r"(?i)[(\[]?(-|px|pixels?|mm|cm|in|units?|counts?|a\.u\.)[)\]]?"
    coordinates = [cell for role in "xy" for cell in _cells([(0, cells)], columns[role])]
    return not any(map(is_number, cells)) and any(re.fullmatch(unit, c) for c in coordinates)


def _counts_rows(top: list[Line], column: Column) -> bool:
    """Wacom numbers strokes under `idx`, but others number their rows or points under it."""
    steps = [a != b for a, b in pairwise(_cells(top, column))]
    return "stroke" not in column.name.lower() and all(steps)


def _cells(rows: list[Line], column: Column) -> list[str]:
    return [cells[column.index] for _, cells in rows if column.index < len(cells)]


def _without_header(top: list[Line], chosen: Mapping[str, str], separator: str | None) -> Body:
    top = list(dropwhile(lambda row: _is_title(row[1]), top))
    if not top or not any(map(is_number, top[0][1])):
        seen = f" (it has {', '.join(filter(None, top[0][1][:8]))[:120]})" if top else ""
        raise NotInkError(
            f"unknown format, or a table with no x and y columns{seen}; --columns names them",
            line=top[0][0] if top else None,
        )
    width, notes = len(top[0][1]), []
    filled = sorted({at for _, cells in top for at, cell in enumerate(cells[:width]) if cell})
    columns = match_columns([""] * width, chosen)
    if not chosen and filled[-1] - filled[0] < len(_THESIS_COLUMNS):
        places = zip(range(filled[0], filled[-1] + 1), _THESIS_COLUMNS, strict=False)
        columns = {role: Column(at, role, "ms" if role == "dt" else None) for at, role in places}
        if "dt" in columns and _keeps_rising(_cells(top, columns["dt"])):
            columns["t"] = Column(columns.pop("dt").index, "t")
        if len(columns) > 2:
            read = ", ".join(columns).replace("dt", "ms since the last point")
            notes = [f"with no header, the columns were read as {read}; --columns says otherwise"]
    if not {"x", "y"} <= columns.keys():
        raise NotInkError(
            "with no header, the columns must be x, y, and optionally pressure and ms since the "
            "last point; or number them, as in --columns x=2,y=3",
            line=top[0][0],
        )
    return Body(iter(top), Layout(columns, width, separator), not chosen, tuple(notes))


def _is_title(cells: list[str]) -> bool:
    return sum(map(bool, cells)) == 1 and not is_number("".join(cells).lstrip("+-.")[:1])


def _keeps_rising(cells: list[str]) -> bool:
    """Whether a column is a clock. The time from one point to the next does not keep rising."""
    try:
        steps = [b - a for a, b in pairwise(float(cell.replace(",", ".")) for cell in cells)]
    except ValueError:
        return False
    return len(steps) >= 8 and min(steps) >= 0 and 2 * steps.count(0) < len(steps)
