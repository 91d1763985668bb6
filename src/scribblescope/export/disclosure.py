"""What an export may show of a study. Every table, file and report reads the study through this.

Without identifying details it gives no name, no calendar date, and no picture that a person has
not approved. Dates go because two of them, each with an age in months, can give the day of birth.
"""

import re
import unicodedata
from collections.abc import Mapping
from datetime import date
from functools import cached_property
from typing import Any, TypeVar, cast

from scribblescope.core.tasks import RATED_TASKS
from scribblescope.core.wording import text
from scribblescope.evaluation.validation.findings import Findings
from scribblescope.export.columns import IDENTIFYING, LAYOUTS, WITH_OWN_COLUMNS, Columns
from scribblescope.export.own_columns import DATE, OwnColumns
from scribblescope.export.summary.columns import list_summary_names
from scribblescope.study.records.children import list_children
from scribblescope.study.records.drawings import list_all_drawings
from scribblescope.study.records.measured import Measurements
from scribblescope.study.records.own_columns import read_own_values
from scribblescope.study.records.rounds import list_rounds
from scribblescope.study.records.sharing import approved_picture
from scribblescope.study.records.strokes import list_strokes
from scribblescope.study.records.visits import list_all_visits
from scribblescope.study.store.database import Study
from scribblescope.study.store.rows import ChildRow, DrawingRow, RoundRow, StrokeRow

_Row = TypeVar("_Row", bound=Mapping[str, Any])

_PRIVATE = ("name", "birth_date", "source_name", "source_part")
_TYPED = ("task", "device", "excluded", "reason", "circumstance")
_WORD = re.compile(r"[^\W\d_]+")
_YEAR = re.compile(r"(?<!\d)(19|20)\d\d(?!\d)")  # as in "May 2027", a new test's usual name
_CALENDAR_CLOCK = 1e9  # ms; a clock that reads more than 11 days may count from 1970


class Disclosure:
    """A study as an export sees it. `held_back` gathers the pictures that were not let out."""

    def __init__(self, study: Study, *, identifying: bool) -> None:
        self.study = study
        self.identifying = identifying
        self.held_back: set[int] = set()
        self.findings = {task: Findings(study, task) for task in RATED_TASKS}
        self.measured = Measurements(study)
        children = list_children(study)
        self._names = {word for child in children for word in _words(child["name"])}
        self._unspaced = [word for word in self._names if word == word.upper() and word[1:]]
        self._stand_ins = {c["code"]: f"child-{c['id']}" for c in children if _spells_name(c)}

    def show(self, row: _Row) -> _Row:
        """Give a child, visit, drawing or stroke without the names in it, unless identifying."""
        if self.identifying:
            return row
        shown = dict(row)
        if row.get("round_name"):
            shown["round_name"] = self.rounds[row["round_id"]]["name"]
        shown |= {key: None for key in _PRIVATE if key in row}
        shown |= {key: self._mask(row[key]) for key in _TYPED if row.get(key)}
        if row.get("code") in self._stand_ins:
            shown["code"] = self._stand_ins[row["code"]]
        return cast(_Row, shown)

    def columns(self, table: str) -> Columns:
        """Give those of a table's columns that go out."""
        fixed = tuple(c for c in LAYOUTS[table] if self.identifying or c.name not in IDENTIFYING)
        return fixed + (self.own.columns if table in WITH_OWN_COLUMNS else ())

    @cached_property
    def own(self) -> OwnColumns:
        taken = {column.name for table in WITH_OWN_COLUMNS for column in LAYOUTS[table]}
        mask = None if self.identifying else self._mask
        return OwnColumns(read_own_values(self.study), taken | list_summary_names(), mask)

    @cached_property
    def rounds(self) -> dict[int, RoundRow]:
        """Give the rounds by id. One that is named for its date goes by its number instead."""
        found = {row["id"]: row for row in list_rounds(self.study)}
        for row in () if self.identifying else found.values():
            dated = row["automatic"] or DATE.search(row["name"]) or _YEAR.search(row["name"])
            number = f"round-{row['position']}"
            row["name"] = number if dated or self._mask(row["name"]) != row["name"] else row["name"]
        return found

    @cached_property
    def drawings(self) -> list[DrawingRow]:
        return [self.show(drawing) for drawing in list_all_drawings(self.study)]

    def strokes(self, drawing: DrawingRow) -> list[StrokeRow]:
        """Give all of a drawing's strokes. A clock that could tell the date is set back to 0."""
        strokes = list_strokes(self.study, drawing["id"])
        strokes = [self.show(stroke) if stroke["reason"] else stroke for stroke in strokes]
        clocks = [clock for s in strokes for clock in (s.get("t"), s.get("span")) if clock]
        origin = min((clock[0] for clock in clocks if clock[0] > _CALENDAR_CLOCK), default=0)
        if origin and not self.identifying:
            for clock in clocks:
                clock[:] = [round(time - origin, 3) for time in clock]
        return strokes

    def picture(self, drawing: DrawingRow) -> bytes | None:
        """Give a page's figure, if a person has approved it for an export without names."""
        picture = approved_picture(self.study, drawing)
        if picture is None and not drawing["excluded"]:
            self.held_back.add(drawing["id"])
        return picture

    def study_day(self, child_id: int | None, day: str | None) -> int | None:
        """Count the days from a child's first dated visit."""
        if child_id is None or day is None:
            return None
        return (date.fromisoformat(day) - self._first_days[child_id]).days

    @cached_property
    def _first_days(self) -> dict[int | None, date]:
        latest_first = reversed(list_all_visits(self.study))
        return {v["child_id"]: date.fromisoformat(v["date"]) for v in latest_first if v["date"]}

    def _mask(self, typed: str) -> str:
        def hide(found: re.Match[str]) -> str:
            word = _plain(found[0])
            # "de" and "la" are in names too, and "Bo" is one. Some scripts have no spaces.
            named = word in self._names and (len(word) > 2 or not found[0].islower())
            within = any(name in word for name in self._unspaced)
            return text("export.masked") if within or (named and word[1:]) else found[0]

        return _WORD.sub(hide, typed)


def _plain(word: str) -> str:
    letters = unicodedata.normalize("NFKD", word.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _words(typed: str | None) -> set[str]:
    return set(map(_plain, _WORD.findall(typed or "")))


def _spells_name(child: ChildRow) -> bool:
    """Whether a code is made from the name. "Pupil 7" is no name."""
    name, code = child["name"] or "", _plain(child["code"])
    if any(map(str.isdigit, name)):
        return False
    return any(
        word in code if word[3:] else word[1:] and word in _words(code) for word in _words(name)
    )
