"""A list's columns and rows, from all of its sheets, and what each column is taken to be."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import islice

from scribblescope.core.errors import InputError
from scribblescope.core.wording import text
from scribblescope.study.records.fields import MAX_TEXT, one_line, read_date
from scribblescope.study.roster.cells import NA, guess_age_role, is_missing, tidy_number
from scribblescope.study.roster.headings import (
    Meaning,
    Role,
    names_group,
    read_heading,
    round_number,
)
from scribblescope.tables.numbers import is_number
from scribblescope.tables.reading import MAX_TITLE_ROWS, Line, Table, column_key

MAX_ROWS = 100_000
MAX_COLUMNS = 1000
SHEET = "#sheet"  # the column that holds each row's sheet's name

IDENTIFYING: tuple[Role, ...] = ("code", "name", "first_name", "last_name")
JOINED: tuple[Role, ...] = ("first_name", "last_name", "group_name")
"""Several columns may have these roles, as two surnames do."""

_SHARED = ("last_name", "skip")
_UNNAMED_SHEET = re.compile(r"(?i)(sheet|hoja|folha|planilha|plan|feuil(le)?|p[aá]gina|table) ?\d*")


@dataclass(frozen=True)
class Row:
    """`cells` has the filled ones, by column, and `na` the columns that say NA.

    A `title` stands above the headings.
    """

    sheet: str | None
    line: int
    cells: dict[str, str]
    title: bool = False
    overlong: bool = False
    na: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Layout:
    """A column goes by its heading, or without one by "#" and its number.

    `headed` says whether a line was taken for headings, and `sure` that some of them were known.
    """

    columns: dict[str, list[str]] = field(default_factory=dict)
    rows: list[Row] = field(default_factory=list)
    other_sheets: list[str] = field(default_factory=list)
    headed: bool = True
    sure: bool = True


def lay_out(tables: Iterable[Table], headed: bool | None = None) -> Layout:
    """Put the sheets that list children one below another, with like headings in one column.

    Where no heading is known, `headed` says whether the first full line holds headings.
    """
    sheets = [(table.sheet, list(islice(table.rows, MAX_ROWS + 1))) for table in tables]
    sheets = [(name, lines) for name, lines in sheets if lines]
    if sum(len(lines) for _, lines in sheets) > MAX_ROWS:
        raise InputError(text("roster.too_many_rows", limit=MAX_ROWS))
    if not sheets:
        raise InputError(text("roster.empty"))
    found = [(name, lines, _find_headings(lines)) for name, lines in sheets]
    lists = [(name, lines, at) for name, lines, at in found if at is not None]
    if sure := bool(lists):
        headed = True
    else:
        lists = [(name, lines, _first_full(lines)) for name, lines in sheets]
        first = lists[0][1][lists[0][2]][1]
        if headed is None:
            headed = len(first) > 1 and not any(is_number(c) or read_date(c) for c in first)
    others = [name or "" for name, _, at in found if sure and at is None]
    layout, spellings = Layout(other_sheets=others, headed=headed, sure=sure), dict[str, str]()
    for name, lines, at in lists:
        header = lines[at][1] if headed else [""] * max(len(cells) for _, cells in lines)
        keys = _name_columns(header, spellings)
        for key in keys:
            layout.columns.setdefault(key, [])
        for number, cells in lines[:at]:
            title = one_line(" ".join(cells))
            layout.rows.append(Row(name, number, {"": title}, title=True))
        _add_rows(layout, name, header, keys, lines[at + headed :])
    for key in {key for row in layout.rows for key in row.na if not layout.columns[key]}:
        if (found_as := read_heading(key)) and found_as[1] in ("code", "who"):
            layout.columns[key].append(NA)  # it may be the one code there is
    if len(lists) > 1:
        layout.columns[SHEET] = [name or "" for name, _, _ in lists]
    if len(layout.columns) > MAX_COLUMNS:
        raise InputError(text("roster.too_many_columns", limit=MAX_COLUMNS))
    return layout


def assign_roles(layout: Layout, chosen: Mapping[str, Role]) -> dict[str, Role | None]:
    """Give each column's role: the chosen one, or else what its heading and cells suggest.

    A column is chosen by its heading or its number from 1. None is an age in doubtful units.
    """
    roles: dict[str, Role | None] = {_locate(layout, key): role for key, role in chosen.items()}
    meanings = {key: read_heading(key) for key in layout.columns if not key.startswith("#")}
    known = sorted((found, at, key) for at, (key, found) in enumerate(meanings.items()) if found)
    lists_files = any(meaning == "file" for (_, meaning), _, _ in known)
    for (_, meaning), _, key in known:
        if key not in roles and layout.columns[key]:
            role = _settle(meaning, layout.columns[key], set(roles.values()), lists_files)
            roles[key] = "own" if role in roles.values() and role not in _SHARED else role
    if SHEET in layout.columns and SHEET not in roles:
        roles[SHEET] = _role_of_sheets(layout.columns[SHEET], set(roles.values()))
    return {
        key: roles.get(key, "skip" if key.startswith("#") else "own")
        for key, cells in layout.columns.items()
        if cells
    }


def _settle(
    meaning: Meaning, cells: list[str], taken: set[Role | None], files: bool
) -> Role | None:
    match meaning:
        case "who" if "code" not in taken and (taken & {*IDENTIFYING} or _are_codes(cells)):
            return "code"
        case "who":
            return "own" if taken & {*IDENTIFYING} else "name"
        case "serial":  # it starts again in each class, so it is a code only for want of a name
            return "own" if taken & {*IDENTIFYING} else "code"
        case "age":
            return "own" if taken & {"age_years", "age_months"} else guess_age_role(cells)
        case "file" | "task":
            return "skip" if files else "own"
        case "device":
            return "own"
    return meaning


def _are_codes(cells: list[str]) -> bool:
    named = [cell for cell in cells if " " in cell and not re.search(r"\d", cell)]
    return 2 * len(named) < len(cells)


def _role_of_sheets(names: list[str], taken: set[Role | None]) -> Role:
    if any(map(_UNNAMED_SHEET.fullmatch, names)):
        return "skip"
    if all(round_number(name) is not None and not name.isdecimal() for name in names):
        return "skip" if "round" in taken else "round"
    return "skip" if "group_name" in taken else "group_name"


def _locate(layout: Layout, name: str) -> str:
    keys = list(layout.columns)
    alike = [key for key in keys if column_key(key) == column_key(name)]
    if name in keys or alike:
        return name if name in keys else alike[0]
    if name.isdecimal() and 0 < int(name[:9]) <= len(keys):
        return keys[int(name) - 1]
    raise InputError(text("roster.no_such_column", heading=name, headings=", ".join(keys[:30])))


def _find_headings(lines: list[Line]) -> int | None:
    """A title such as "Subject, Art" has a heading in it too, but fewer than the real ones."""
    scores = []
    for at, (_, cells) in enumerate(lines[:MAX_TITLE_ROWS]):
        meanings = {found[1] for cell in cells[:MAX_COLUMNS] if (found := read_heading(cell))}
        beside_a_class = any(names_group(cell) and re.search(r"\d", cell) for cell in cells)
        if meanings & {*IDENTIFYING, "who", "file"} or (len(meanings) > 1 and not beside_a_class):
            scores.append((len(meanings), sum(map(bool, cells)), -at))
    return -max(scores)[2] if scores else None


def _first_full(lines: list[Line]) -> int:
    filled = [sum(map(bool, cells)) for _, cells in lines[:MAX_TITLE_ROWS]]
    return next(at for at, count in enumerate(filled) if 2 * count > max(filled))


def _name_columns(header: list[str], spellings: dict[str, str]) -> list[str]:
    keys: list[str] = []
    for number, cell in enumerate(header[: MAX_COLUMNS + 1], 1):
        heading = one_line(cell)[:MAX_TEXT].replace("#", "No. ").strip()
        key = spellings.setdefault(column_key(heading), heading) if heading else f"#{number}"
        if key in keys:
            if (found := read_heading(key)) and found[1] in ("code", "birth_date"):
                raise InputError(text("roster.twice", heading=key))
            key = f"{heading} {number}"
        keys.append(key)
    return keys


def _add_rows(
    layout: Layout, sheet: str | None, header: list[str], keys: list[str], lines: list[Line]
) -> None:
    for number, cells in lines:
        # Headings recur at the top of each printed page, and a ruled line is no child.
        repeated = sum(a == b != "" for a, b in zip(cells, header, strict=False))
        if 2 * repeated > sum(map(bool, cells)) or not any(map(str.isalnum, "".join(cells))):
            continue
        filled = list(zip(keys, cells, strict=False))
        own = {key: tidy_number(one_line(cell)) for key, cell in filled if not is_missing(cell)}
        for key, cell in own.items():
            layout.columns[key].append(cell)
        na = frozenset(key for key, cell in filled if cell == NA)
        layout.rows.append(Row(sheet, number, own, overlong=any(cells[len(header) :]), na=na))
