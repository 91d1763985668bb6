"""The rows of a list that are no children: the name of a class above its pupils, a total below."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import groupby

from scribblescope.study.roster.headings import Role, names_group, names_total
from scribblescope.study.roster.layout import IDENTIFYING, SHEET, Row

SECTION = "#section"  # the cell that holds the name of the class above a row

_LABEL = re.compile(r"^\w+ ?: ?")  # as in "Class: 1A"


def sift_rows(rows: list[Row], roles: Mapping[str, Role | None]) -> tuple[list[Row], list[Row]]:
    """Give the children's rows, each with its sheet and section, and those that were left out."""
    who = [key for key, role in roles.items() if role in IDENTIFYING]
    children: list[Row] = []
    others: list[Row] = []
    for sheet, together in groupby(rows, lambda row: row.sheet):
        around, waiting = {SHEET: sheet} if sheet else {}, list[Row]()
        for row, kind in _tell_kinds(list(together), who):
            if kind == "child":
                children.append(replace(row, cells=row.cells | around))
                waiting = []
            elif kind == "section" and not (row.title and "group_name" in roles.values()):
                around[SECTION] = _LABEL.sub("", next(iter(row.cells.values())))
                waiting.append(row)
            elif not row.title:
                others.append(row)
        others += [row for row in waiting if not row.title]  # with no child below, a footnote
    return children, others


def looks_merged(rows: list[Row], key: str) -> bool:
    """Whether a column names each class once, beside its first child, as merged cells are saved."""
    filled = [row.cells[key] for row in rows if key in row.cells]
    return bool(rows) and key in rows[0].cells and len(set(filled)) == len(filled) < len(rows) / 2


def fill_down(rows: list[Row], key: str) -> Iterator[Row]:
    above: dict[str | None, dict[str, str]] = {}
    for row in rows:
        if key in row.cells:
            above[row.sheet] = {key: row.cells[key]}
        yield replace(row, cells=above.get(row.sheet, {}) | row.cells)


def _tell_kinds(rows: list[Row], who: list[str]) -> Iterator[tuple[Row, str]]:
    body = [row for row in rows if not row.title and row.cells]
    full = [row for row in body if len(row.cells) > 1]
    usual = {(key, _shape(row.cells[key])) for row in full for key in who if key in row.cells}
    sectioned = bool(full) and len(body[0].cells) == 1
    for row in rows:
        if not row.cells:
            continue
        key, first = next(iter(row.cells.items()))
        if row.title:
            yield row, "section" if names_group(first) else "other"
        elif _is_total(row, who):
            yield row, "other"
        elif len(row.cells) > 1:
            yield row, "child"
        elif key not in who:
            yield row, "section" if sectioned or names_group(first) else "other"
        elif (key, _shape(first)) in usual and not (" " in first and names_group(first)):
            yield row, "child"
        elif (names_group(first) and (bool(full) or " " in first)) or sectioned:
            yield row, "section"
        else:
            yield row, "other" if full and " " in first else "child"


def _is_total(row: Row, who: list[str]) -> bool:
    """A child may be called Mean, but then has a code or another name beside it."""
    label = next((key for key, cell in row.cells.items() if re.search(r"[^\W\d]", cell)), None)
    if label is None or not names_total(row.cells[label]):
        return False
    named = [row.cells[key] for key in who if key in row.cells and key != label]
    return not named or row.cells[label].lower().startswith(("tot", "grand", "sub"))


def _shape(cell: str) -> str:
    """C12 and K7 have one shape, and so have any two names."""
    if not re.search(r"\d", cell):
        return "a"
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d]+", "a", cell))
