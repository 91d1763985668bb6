"""The cell NA. R writes it for nothing, but it is also a child's initials, a surname or a class."""

import re
from collections.abc import Mapping
from dataclasses import replace

from scribblescope.core.wording import text
from scribblescope.study.roster.cells import NA
from scribblescope.study.roster.headings import Role
from scribblescope.study.roster.layout import IDENTIFYING, Layout, Row


def settle_na(layout: Layout, roles: Mapping[str, Role | None]) -> tuple[list[Row], list[str]]:
    """Give the rows with NA put back where it is meant as text, and a note on each such column.

    It is a code if just one child has it, a name among names mostly in capitals, and a group
    among groups of two capitals. In any other column it is nothing, and needs no note.
    """
    rows, notes = layout.rows, []
    for key, role in roles.items():
        holders = [row for row in rows if key in row.na and (row.cells or len(row.na) == 1)]
        if not holders or role not in (*IDENTIFYING, "group_name"):
            continue
        if role == "code":
            names = [other for other, its in roles.items() if its in IDENTIFYING and other != key]
            meant = len({tuple(map(row.cells.get, names)) for row in holders}) == 1
        elif role == "group_name":
            meant = any(re.fullmatch("[A-Z]{2}", cell) for cell in layout.columns[key])
        else:
            meant = 2 * sum(map(str.isupper, layout.columns[key])) > len(layout.columns[key])
        if meant:
            held = set(map(id, holders))
            rows = [replace(r, cells=r.cells | {key: NA}) if id(r) in held else r for r in rows]
        notes.append(text("roster.na_kept" if meant else "roster.na_empty", heading=key))
    return rows, notes
