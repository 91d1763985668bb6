"""Reading a list of children as people save it, in CSV or Excel, with whatever columns it has."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

from pydantic import Field, ValidationError

from scribblescope.core.errors import InputError
from scribblescope.core.wording import spell_list, text
from scribblescope.study.records.fields import Day, Form, Line, Order, explain
from scribblescope.study.records.own_columns import GivenVisit
from scribblescope.study.roster import cells
from scribblescope.study.roster.headings import Role
from scribblescope.study.roster.layout import IDENTIFYING, JOINED, SHEET, Row, assign_roles, lay_out
from scribblescope.study.roster.na import settle_na
from scribblescope.study.roster.sections import SECTION, fill_down, looks_merged, sift_rows
from scribblescope.tables.children import fold_name
from scribblescope.tables.encodings import list_readings, to_unicode
from scribblescope.tables.reading import read_tables
from scribblescope.tables.sheets import is_workbook

MAX_CHILDREN = 20_000
MAX_ROSTER_BYTES = 10_000_000
MAX_VALUE = 2000  # characters


@dataclass(frozen=True, kw_only=True)
class RosterOptions:
    """Settles what a list of children leaves open. None leaves it to the reader.

    Example:
        >>> RosterOptions(columns={"Kind": "code", "Alter": "age_months", "Phone": "skip"})
    """

    columns: Mapping[str, Role] = field(default_factory=dict)
    """What a column is, by its heading or its number from 1."""

    encoding: str | None = None
    """Of text that is not Unicode, such as "cp1251". Without one it is read as Western Windows."""

    order: Order | None = None
    """Of the day, month and year in dates such as 03/04/2021: "dmy", "mdy" or "ymd"."""

    headed: bool | None = None
    """Whether the first line holds headings, where none of them is known."""

    fill_groups: bool | None = None
    """Whether an empty cell in the column of groups repeats the one above."""

    ages_on: date | None = None
    """The day on which the children had their ages. Without one, the day of their test."""


class Details(Form):
    code: Line | None = None
    name: Line | None = None
    birth_date: Day | None = None


class Sitting(Form):
    """What one row says besides who the child is."""

    round: Line | None = None
    group_name: Line | None = None
    given: GivenVisit = GivenVisit()
    values: dict[str, str] = Field(default_factory=dict)


@dataclass
class Entry:
    """One child, with a sitting for each of their rounds, or one with no round."""

    details: Details
    sittings: list[Sitting]
    sheet: str | None
    line: int

    @property
    def group_name(self) -> str | None:
        return next((s.group_name for s in reversed(self.sittings) if s.group_name), None)


class Roster:
    """A file, and what each of its columns is taken to be.

    That much is known even if a row is at fault, so that a preview can offer other choices.
    `readings` has some names in each encoding that the file could be in, and `left_out` the rows
    that are no children.
    """

    def __init__(self, data: bytes, options: RosterOptions | None = None) -> None:
        if len(data) > MAX_ROSTER_BYTES:
            raise InputError(text("error.too_large", megabytes=MAX_ROSTER_BYTES // 10**6))
        self.options = options = options or RosterOptions()
        self.readings = list_readings(data)
        self.encoding = options.encoding or next(iter(self.readings), None)
        if self.encoding and (self.readings or options.encoding) and not is_workbook(data):
            data = to_unicode(data, self.encoding)
        self.layout = lay_out(read_tables(data, as_shown=True), options.headed)
        self.roles = assign_roles(self.layout, options.columns)
        rows, self._na_notes = settle_na(self.layout, self.roles)
        self._rows, self.left_out = sift_rows(rows, self.roles)
        groups = self.columns_of("group_name")[:1]
        self.has_gaps = any(key not in row.cells for key in groups for row in self._rows)
        self.fills_groups = self.has_gaps and bool(
            looks_merged(self._rows, *groups)
            if options.fill_groups is None
            else options.fill_groups
        )
        if self.fills_groups:
            self._rows = list(fill_down(self._rows, *groups))

    def columns_of(self, *roles: Role | None) -> list[str]:
        return [key for key, role in self.roles.items() if role in roles]

    @cached_property
    def entries(self) -> list[Entry]:
        """The children, in the file's order. A fault in any row raises `InputError`."""
        self._check_roles()
        reader = _RowReader(self, self._rows)
        found: dict[object, Entry] = {}
        for row in self._rows:
            try:
                details, sitting = reader.read(row)
                key = _identify(details, sitting)
                if key in found:
                    _merge(found[key], details, sitting)
                else:
                    found[key] = Entry(details, [sitting], row.sheet, row.line)
            except ValidationError as error:
                raise InputError(explain(error), row.sheet, row.line) from None
            except InputError as error:
                raise error.at(row.sheet, row.line) from None
            if len(found) > MAX_CHILDREN:
                raise InputError(text("roster.too_many", limit=MAX_CHILDREN))
        return list(found.values())

    def describe_omissions(self) -> list[str]:
        """Say which sheets and lines were taken for no children, and what NA was taken for."""
        notes = [*self._na_notes]
        if sheets := self.layout.other_sheets:
            notes.append(text("roster.other_sheets", count=len(sheets), names=spell_list(sheets)))
        if lines := [" ".join(row.cells.values())[:60] for row in self.left_out]:
            notes.append(text("roster.left_out", count=len(lines), lines="; ".join(lines[:10])))
        return notes

    def list_dates(self) -> dict[str, int]:
        """Give each date as it was typed, with the first line that has it."""
        lines: dict[str, int] = {}
        for key in self.columns_of("birth_date", "date"):
            for row in self._rows:
                lines.setdefault(row.cells.get(key, ""), row.line)
        return lines

    def find_doubtful_date(self) -> cells.AmbiguousDatesError | None:
        """Give a date that only `options.order` settles, if there is one."""
        try:
            cells.read_dates(self.list_dates())
        except InputError as error:
            return error if isinstance(error, cells.AmbiguousDatesError) else None
        return None

    def _check_roles(self) -> None:
        if not self.roles:
            raise InputError(text("roster.empty"))
        if not self.columns_of(*IDENTIFYING):
            raise InputError(text("roster.no_names"))
        if not self._rows:
            raise InputError(text("roster.empty"))
        if doubtful := self.columns_of(None):
            raise InputError(text("roster.age_unit", heading=doubtful[0]))
        for role in {*self.roles.values()} - {*JOINED, "own", "skip"}:
            if len(alike := self.columns_of(role)) > 1:
                raise InputError(text("roster.same_role", first=alike[0], second=alike[1]))


class _RowReader:
    def __init__(self, roster: Roster, rows: list[Row]) -> None:
        self._ages_on = roster.options.ages_on
        self._columns = defaultdict(list)
        for key, role in roster.roles.items():
            self._columns[role].append(key)

        def column(key: str) -> list[str]:
            return [row.cells[key] for row in rows if key in row.cells]

        self._days = cells.read_dates(roster.list_dates(), roster.options.order)
        self._exact = any(cells.has_fractions(column(key)) for key in self._columns["age_years"])
        self._commas = {k for k in self._columns["own"] if cells.has_decimal_commas(column(k))}

    def read(self, row: Row) -> tuple[Details, Sitting]:
        if row.overlong:
            raise InputError(text("roster.extra_cells"))

        def cell(role: Role) -> str:
            return " ".join(row.cells[key] for key in self._columns[role] if key in row.cells)

        name = _join_name(cell("name"), cell("first_name"), cell("last_name"))
        born = self._days.get(cell("birth_date"))
        details = Details(code=cell("code"), name=name, birth_date=born)
        if not (details.code or details.name):
            raise InputError(text("roster.nameless"))
        given = GivenVisit(date=self._days.get(cell("date")))
        if age := cells.read_age(cell("age_years"), cell("age_months"), exact=self._exact):
            day = None if given.date or cell("round") else self._ages_on
            given = GivenVisit(date=given.date, months=age[0], in_years=age[1], age_on=day)
        values = {
            key: row.cells[key].replace(",", ".") if key in self._commas else row.cells[key]
            for key in self._columns["own"]
            if row.cells.get(key)
        }
        if long := next((key for key, value in values.items() if len(value) > MAX_VALUE), None):
            raise InputError(text("roster.long_value", heading=long, limit=MAX_VALUE))
        group = cell("group_name")
        if not group or self._columns["group_name"] == [SHEET]:
            group = row.cells.get(SECTION, group)
        return details, Sitting(round=cell("round"), group_name=group, given=given, values=values)


def _join_name(whole: str, first: str, last: str) -> str:
    """Beside a first name, "Name" is the family name, and beside a family name the first."""
    words = set(fold_name(whole).replace(",", " ").split())
    parts = [part for part in (first, last) if part]
    if not whole or len(parts) == 2:
        return " ".join(parts) if len(words) < 2 else whole
    if not parts or words > set(fold_name(parts[0]).split()):
        return whole
    return f"{first} {whole}" if first else f"{whole} {last}"


def _identify(details: Details, sitting: Sitting) -> object:
    """Without a code, two rows of one name are two children, unless they are of two rounds."""
    if details.code:
        return fold_name(details.code)
    rest = None if sitting.round else sitting.model_dump_json()
    return fold_name(details.name or ""), details.birth_date, rest


def _merge(entry: Entry, details: Details, sitting: Sitting) -> None:
    old, new = (each.model_dump(exclude_none=True) for each in (entry.details, details))
    who = details.code or details.name
    if any(fold_name(str(old[key])) != fold_name(str(new[key])) for key in old.keys() & new.keys()):
        raise InputError(text("roster.repeated", code=who))
    entry.details = Details.model_validate(new | old)
    same = [s for s in entry.sittings if fold_name(s.round or "") == fold_name(sitting.round or "")]
    if not same:
        entry.sittings.append(sitting)
    elif same[0] != sitting:
        raise InputError(text("roster.two_rows", code=who, line=entry.line))
