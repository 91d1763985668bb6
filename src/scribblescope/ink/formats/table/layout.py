"""Where a table's samples are: its header if it has one, its columns, and the rows below."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain, dropwhile, groupby, islice, pairwise

from scribblescope.core.errors import InputError
from scribblescope.core.wording import say, sayable
from scribblescope.ink.formats.samples import Notes
from scribblescope.ink.formats.table.cells import CLOCK, UNKNOWN, Layout
from scribblescope.ink.formats.table.columns import (
    PART,
    ROLES,
    SPLITTING,
    UNUSED,
    Column,
    further_role,
    match_columns,
)
from scribblescope.ink.formats.table.lists import has_lists, spread_lists
from scribblescope.ink.formats.table.pen_states import looks_like_events
from scribblescope.ink.formats.table.unknown import may_be_label
from scribblescope.tables.children import VAGUE_HEADINGS
from scribblescope.tables.numbers import is_number
from scribblescope.tables.reading import Line, Table, TextRows, column_key, find_header

_THESIS_COLUMNS = ("x", "y", "pressure", "dt")
_SAMPLE_ROWS = 100
_PREAMBLE_NOTE = sayable("the lines before the first sample were left out")


class NotInkError(InputError):
    """The table has no coordinates, as a workbook's sheet of notes has none."""


@dataclass(frozen=True)
class Body:
    rows: Iterator[Line]
    layout: Layout
    notes: Notes = field(default_factory=dict)
    text: TextRows | None = None
    """What `rows` draws from, if it can be read by column."""

    labels: frozenset[str] = frozenset()
    """The keys of the unknown columns that could name a stroke or a child."""

    guessed: bool = False
    """Whether the columns' roles were taken from their order."""

    y_up: bool = False
    """Whether the program that writes this layout counts y upwards."""


def find_body(table: Table, chosen: Mapping[str, str]) -> Body:
    """`chosen` are the columns that the user named."""

    def is_header(cells: list[str]) -> bool:
        named = not any(map(is_number, cells[:2])) or not chosen
        return named and {"x", "y"} <= match_columns(cells, chosen).keys()

    header, rows = find_header(table, is_header)
    rows = _sample_rows(rows, header[1] if header else None)
    if not header:
        return replace(_without_header(rows, chosen, table.separator), text=table.text)
    names = header[1]
    if table.separator == " " and names[0] == "#":  # as NumPy writes a header
        names = names[1:]
    top = list(islice(rows, _SAMPLE_ROWS))
    columns = match_columns(names, chosen)
    if not has_lists(top, columns["x"]):
        body = under_header(names, chain(top, rows), chosen, table.separator)
        return replace(body, text=table.text)
    spread = spread_lists(chain(top, rows), len(names), columns)
    body = under_header(names, spread, chosen, None, parts=1)
    return replace(body, y_up=columns["y"].name.lower().endswith(".y"))  # PsychoPy


def under_header(
    names: list[str],
    rows: Iterator[Line],
    chosen: Mapping[str, str],
    separator: str | None,
    *,
    parts: int = 0,
) -> Body:
    """With `parts` of 1, each row ends with one more cell, which says which list it came from.

    With 2, another follows, which says which list of lists that was in.
    """
    top, columns = list(islice(rows, _SAMPLE_ROWS)), match_columns(names, chosen)
    if not {"x", "y"} <= columns.keys():
        raise NotInkError(
            say("there are no x and y columns{seen}; --columns names them", seen=_seen(names))
        )
    if top and _is_units(top[0][1], columns):
        units = chain(top.pop(0)[1], [""] * len(names))
        named = [f"{name} ({unit.strip('()[]')})" for name, unit in zip(names, units, strict=False)]
        places = {role: str(column.index + 1) for role, column in columns.items() if role in ROLES}
        for role, column in match_columns(named, places).items():
            if role in places and not columns[role].unit:
                columns[role] = replace(columns[role], unit=column.unit)
    for role in ("stroke", "event", "child"):
        if role in columns and role not in chosen and not _fits(role, columns, top):
            del columns[role]
    notes: Notes = {}
    child = columns.get("child")
    if child and "child" not in chosen and column_key(child.name) in VAGUE_HEADINGS:
        notes[
            say(
                "column {title} was read as the child; --columns child=- says otherwise",
                title=child.title,
            )
        ] = None
    added = zip((PART, f"drawing+{PART}")[:parts], range(len(names), len(names) + 2), strict=False)
    columns |= {key: Column(at, "") for key, at in added}
    body = _complete(columns, [*names, *[""] * parts], top, chosen, separator)
    return replace(body, rows=chain(top, rows), notes=notes)


def _complete(
    columns: dict[str, Column],
    names: list[str],
    top: list[Line],
    chosen: Mapping[str, str],
    separator: str | None,
) -> Body:
    """Give a key to each column that has no role, unless the user left it out."""
    for role, name in chosen.items():
        if (role not in columns and name != UNUSED) or not {role, UNUSED + role} & {
            *ROLES,
            *columns,
        }:
            raise InputError(
                say("the table has no column {name!r}", name=name if role in ROLES else role)
            )
    if "t" in columns and any(":" in cell for cell in _cells(top, columns["t"])):
        columns["t"] = replace(columns["t"], unit=CLOCK)
    taken, labels = {column.index for column in columns.values()}, set()
    for column in (Column(at, name) for at, name in enumerate(names) if at not in taken):
        cells, further = _cells(top, column), further_role(column.name)
        if further and further not in chosen and _is_steady(cells):
            columns[f"{further}+{column.index}"] = column
        else:
            columns[key := f"{UNKNOWN}{column.index}"] = column
            labels |= {key} if may_be_label(column.name, cells) else set()
    used = {key: column for key, column in columns.items() if not key.startswith(UNUSED)}
    return Body(iter(top), Layout(used, len(names), separator), labels=frozenset(labels))


def _fits(role: str, columns: Mapping[str, Column], top: list[Line]) -> bool:
    """Whether a column whose heading has other meanings too holds what the role needs."""
    key, cells = column_key(columns[role].name), _cells(top, columns[role])
    if role == "stroke":  # Wacom numbers strokes under `idx`, but others number their rows
        return "stroke" in key or not all(a != b for a, b in pairwise(cells))
    if role == "event":
        others = (columns.keys() & SPLITTING) - {"event"}
        return others <= {"stroke"} and looks_like_events(cells, alone=not others)
    if key in ("id", "identifier"):  # as likely a stroke's, unless strokes have their own
        own = "stroke" in columns and cells != _cells(top, columns["stroke"])
        return own and _is_steady(cells) and all(len(cell) < 20 for cell in cells)
    return key not in VAGUE_HEADINGS or _is_steady(cells)


def _is_steady(cells: list[str]) -> bool:
    """Whether values come in runs, as a drawing's do, and none comes back."""
    runs = [value for value, _ in groupby(cell.casefold() for cell in cells if cell)]
    return len(runs) == len(set(runs)) and 2 * len(runs) <= max(len(cells), 2)


def _sample_rows(rows: Iterator[Line], header: list[str] | None) -> Iterator[Line]:
    """Pass over remarks, and over the header where joined files repeat it."""
    for row in rows:
        cells = row[1]
        if cells != header and not (cells[0].startswith(("!", "#", "```")) and _is_remark(cells)):
            yield row


def _is_remark(cells: list[str]) -> bool:
    """OpenHandWrite starts its remarks with '!', and others with '#', unlike Excel's errors."""
    excel_error = cells[0].startswith("#") and cells[0].isupper() and " " not in cells[0]
    return not excel_error and not any(map(is_number, cells[1:]))


def _is_units(cells: list[str], columns: Mapping[str, Column]) -> bool:
    unit = r"(?i)[(\[]?(-|px|pixels?|mm|cm|in|units?|counts?|a\.u\.)[)\]]?"
    coordinates = [cell for role in "xy" for cell in _cells([(0, cells)], columns[role])]
    return not any(map(is_number, cells)) and any(re.fullmatch(unit, c) for c in coordinates)


def _cells(rows: list[Line], column: Column) -> list[str]:
    return [cells[column.index] for _, cells in rows if column.index < len(cells)]


def _seen(names: list[str]) -> str:
    listed = ", ".join(filter(None, names[:8]))[:120]
    return " " + say("(it has {names})", names=listed) if names else ""


def _without_header(rows: Iterator[Line], chosen: Mapping[str, str], separator: str | None) -> Body:
    top = list(dropwhile(lambda row: _is_title(row[1]), islice(rows, _SAMPLE_ROWS)))
    numeric = [len(cells) for _, cells in top if sum(map(is_number, cells)) > 1]
    width = Counter(numeric).most_common(1)[0][0] if numeric else len(top[0][1]) if top else 0
    # Once the user has numbered the columns, what stands above them needs no meaning.
    numbered = all(chosen.get(axis, "").isdecimal() for axis in "xy")
    samples = list(dropwhile(lambda row: _is_preamble(row[1], width, numbered), top))
    notes: Notes = {say(_PREAMBLE_NOTE): None} if len(samples) < len(top) else {}
    if not samples or not any(map(is_number, samples[0][1])) or len(samples[0][1]) != width:
        seen = _seen(top[0][1] if top else [])
        raise NotInkError(
            say(
                "unknown format, or a table with no x and y columns{seen}; --columns names them",
                seen=seen,
            ),
            line=top[0][0] if top else None,
        )
    filled = sorted({at for _, cells in samples for at, cell in enumerate(cells[:width]) if cell})
    columns = match_columns([""] * width, chosen)
    guessed = not {*chosen.values()} - {UNUSED} and filled[-1] - filled[0] < len(_THESIS_COLUMNS)
    if guessed:
        places = zip(range(filled[0], filled[-1] + 1), _THESIS_COLUMNS, strict=False)
        columns |= _guess_columns({role: at for at, role in places}, samples, chosen, columns)
        read = ", ".join(role for role in columns if role in ROLES)
        read = read.replace("dt", say("ms since the last point"))
        notes[
            say(
                "with no header, the columns were read as {read}; --columns says otherwise",
                read=read,
            )
        ] = None
    if not {"x", "y"} <= columns.keys():
        raise NotInkError(
            say(
                "with no header, the columns must be x, y, and optionally pressure and ms since "
                "the last point; or number them, as in --columns x=2,y=3"
            ),
            line=samples[0][0],
        )
    body = _complete(columns, [""] * width, samples, chosen, separator)
    return replace(body, rows=chain(samples, rows), notes=notes, guessed=guessed)


def _guess_columns(
    places: dict[str, int], top: list[Line], chosen: Mapping[str, str], unused: dict[str, Column]
) -> dict[str, Column]:
    columns = {role: Column(at, "", "ms" if role == "dt" else None) for role, at in places.items()}
    clocks = [
        r for r in ("dt", "pressure") if r in columns and _keeps_rising(_cells(top, columns[r]))
    ]
    if clocks:
        columns["t"] = Column(columns.pop(clocks[0]).index, "")
        if "dt" in columns:
            columns["pressure"] = Column(columns.pop("dt").index, "")
        columns = dict(sorted(columns.items(), key=lambda item: item[1].index))
    left_out = {column.index for column in unused.values()}
    return {
        UNUSED + role if role in chosen else role: column
        for role, column in columns.items()
        if column.index not in left_out
    }


def _is_title(cells: list[str]) -> bool:
    return sum(map(bool, cells)) == 1 and not is_number("".join(cells).lstrip("+-.")[:1])


def _is_preamble(cells: list[str], width: int, numbered: bool) -> bool:
    """Whether a row is a count of the samples or, if `numbered`, anything but a sample."""
    if numbered:
        return len(cells) != width or not any(map(is_number, cells))
    return len(cells) == 1 < width and cells[0].isdecimal()


def _keeps_rising(cells: list[str]) -> bool:
    """Whether a column is a clock. Neither pressure nor a time between points keeps rising."""
    try:
        values = [float(cell.replace(",", ".")) for cell in cells]
    except ValueError:
        return False
    steps = [b - a for a, b in pairwise(values)]
    return len(steps) >= 8 and min(steps) >= 0 and 2 * steps.count(0) < len(steps)
