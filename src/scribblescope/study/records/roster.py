"""Rosters as people save them: any usual column names, in CSV or Excel, with any usual dates."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from itertools import islice

from pydantic import ValidationError

from scribblescope.core.errors import InputError
from scribblescope.core.wording import text
from scribblescope.study.records.children import Child, find_child, save_child
from scribblescope.study.records.erasure import was_erased
from scribblescope.study.records.fields import Order, explain, read_date
from scribblescope.study.store.database import Record, Study
from scribblescope.tables.children import (
    CODE_HEADINGS,
    FIRST_NAME_HEADINGS,
    LAST_NAME_HEADINGS,
    NAME_HEADINGS,
)
from scribblescope.tables.reading import Line, column_key, find_header, read_tables

MAX_CHILDREN = 20_000
MAX_ROSTER_BYTES = 10_000_000

_HEADINGS = {  # each role's usual headings, the most telling first
    "code": CODE_HEADINGS,
    "name": NAME_HEADINGS,
    "first_name": FIRST_NAME_HEADINGS,
    "last_name": LAST_NAME_HEADINGS,
    "birth_date": ("birthdate", "dateofbirth", "dob", "birthday", "born", "birth"),
    "group_name": ("group", "groupname", "class", "classname", "classroom", "cohort", "room"),
}
_UNKNOWN = {"", "na", "null", "none", "unknown", "nan"}


class AmbiguousDatesError(InputError):
    """A birth date can be read in several ways; `meanings` has them, by order."""

    def __init__(self, typed: str, line: int, meanings: dict[Order, date]) -> None:
        super().__init__(text("roster.ambiguous", typed=typed), line=line)
        self.typed = typed
        self.meanings = meanings


@dataclass(frozen=True)
class Roster:
    """The children in a file, and the headings of the columns that were not used."""

    children: list[Child]
    ignored: list[str]


def read_roster(data: bytes, order: Order | None = None) -> Roster:
    """Read every sheet that has a column of codes. Any fault refuses the whole file."""
    if len(data) > MAX_ROSTER_BYTES:
        raise InputError(text("error.too_large", megabytes=MAX_ROSTER_BYTES // 10**6))
    children: dict[str, Child] = {}
    ignored: list[str] = []
    found = False
    for table in read_tables(data):
        header, rows = find_header(table, _is_header)
        if header is None:
            ignored += [table.sheet] if table.sheet and next(rows, None) else []
            continue
        found = True
        roles = _find_roles(header)
        ignored += [name for at, name in enumerate(header[1]) if name and at not in roles.values()]
        try:
            for line, child in islice(_read_rows(header, rows, roles, order), MAX_CHILDREN + 1):
                if children.setdefault(child.code.casefold(), child) != child:
                    raise InputError(text("roster.repeated", code=child.code), line=line)
        except InputError as error:
            raise error.at(table.sheet) from None
        if len(children) > MAX_CHILDREN:
            raise InputError(text("roster.too_many", limit=MAX_CHILDREN))
    if not children:
        raise InputError(text("roster.empty" if found else "roster.no_codes"))
    return Roster(list(children.values()), list(dict.fromkeys(ignored)))


def plan_roster(study: Study, roster: Roster) -> list[tuple[int | None, Child, str]]:
    """Give each child's id if known, their details after the import, and what it would do.

    A roster adds children and fills gaps. It changes a known child's group, but a different name
    or birth date more likely means a code used twice, and is refused. A child who was erased
    from the study is neither new nor updated, but "erased".
    """
    plan: list[tuple[int | None, Child, str]] = []
    for child in roster.children:
        if not (found := find_child(study, child.code)):
            plan.append((None, child, "erased" if was_erased(study, child.code) else "new"))
            continue
        known: Record = dict(found)
        given = {k: v for k, v in child.columns().items() if v is not None and k != "code"}
        for name in ("name", "birth_date"):
            if name in given and known[name] and known[name].casefold() != given[name].casefold():
                values = {"code": child.code, "old": known[name], "new": given[name]}
                raise InputError(text("roster.conflict", **values))
        change = "unchanged" if known | given == known else "updated"
        plan.append((known["id"], Child.model_validate(known | given), change))
    return plan


def import_roster(study: Study, roster: Roster, *, revive: bool = False) -> None:
    """Save a roster's children. Those who were erased are added again only with `revive`."""
    with study.transaction():
        for child_id, child, change in plan_roster(study, roster):
            if revive or change != "erased":
                save_child(study, child, child_id)


def _key(heading: str) -> str:
    return column_key(heading.partition("(")[0])


def _is_header(cells: list[str]) -> bool:
    """A line such as "Subject, Art" above the table is a title, not its header."""
    keys = {_key(cell) for cell in cells if cell}
    known = {key for key in keys if any(key in names for names in _HEADINGS.values())}
    codes = keys & set(_HEADINGS["code"])
    return bool(codes) and (len(known) > 1 or len(keys) == 1 or codes != {"subject"})


def _find_roles(header: Line) -> dict[str, int]:
    keys = [_key(cell) for cell in header[1]]
    roles: dict[str, int] = {}
    for role, names in _HEADINGS.items():
        free = (name for name in names if name in keys and keys.index(name) not in roles.values())
        if name := next(free, None):
            if keys.count(name) > 1:
                heading = header[1][keys.index(name)]
                raise InputError(text("roster.twice", heading=heading), line=header[0])
            roles[role] = keys.index(name)
    return roles


def _read_rows(
    header: Line, rows: Iterator[Line], roles: dict[str, int], order: Order | None
) -> Iterator[tuple[int, Child]]:
    for line, cells in rows:
        # Headings recur at the top of each printed page, and a ruled line is no child.
        if cells == header[1] or not any(map(str.isalnum, "".join(cells))):
            continue
        if any(cells[len(header[1]) :]):
            raise InputError(text("roster.extra_cells"), line=line)
        typed = {role: cells[at] if at < len(cells) else "" for role, at in roles.items()}
        first = typed.get("first_name") or typed.get("name", "")
        whole = "first_name" in typed and typed.get("name")
        fields = {
            "code": typed["code"],
            "name": whole or f"{first} {typed.get('last_name', '')}",
            "birth_date": _read_birth_date(typed.get("birth_date", ""), line, order),
            "group_name": typed.get("group_name"),
        }
        try:
            yield line, Child.model_validate(fields)
        except ValidationError as error:
            raise InputError(explain(error), line=line) from None


def _read_birth_date(typed: str, line: int, order: Order | None) -> date | None:
    if column_key(typed) in _UNKNOWN:
        return None
    meanings = read_date(typed)
    if not meanings:
        raise InputError(text("roster.bad_date", typed=typed[:40]), line=line)
    if order in meanings:
        return meanings[order]
    # Digits that fit only the other order show that the column is mixed, or the answer wrong.
    spelled = re.match(r"\d{4}|.*[A-Za-z]{3}", typed)
    if len(set(meanings.values())) == 1 and (order is None or spelled):
        return next(iter(meanings.values()))
    if order is None:
        raise AmbiguousDatesError(typed, line, meanings)
    raise InputError(text("roster.other_order", typed=typed), line=line)
