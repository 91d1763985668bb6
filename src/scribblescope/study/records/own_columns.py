"""What a user's own table says of each child: her columns, such as sex or site, and their age.

Each holds for one round, or for the child whatever the round.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from scribblescope.study.records.fields import Day, Form
from scribblescope.study.store.database import Study

MAX_AGE_MONTHS = 120 * 12  # adults draw in comparison groups

Value = str | int | float

# 007 is a code, and so is a number too long to be held exactly.
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,14}")
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?")


class GivenVisit(Form):
    """The day of a test and the age at it, or else the age on the day `age_on`.

    With `in_years`, only whole years were given and `months` is the middle of that year.
    """

    date: Day | None = None
    months: Annotated[int, Field(ge=0, le=MAX_AGE_MONTHS)] | None = None
    in_years: bool = False
    age_on: Day | None = None


@dataclass(frozen=True)
class OwnColumn:
    """`name` is the heading as it was typed. A column is numeric if each of its values is."""

    name: str
    type: Literal["integer", "number", "string"]


@dataclass(frozen=True)
class OwnValues:
    """Every value of the user's own columns, each of its column's type."""

    columns: list[OwnColumn]
    held: Mapping[tuple[int, int | None], dict[str, Value]]

    def of(self, child_id: int | None, round_id: int | None = None) -> dict[str, Value]:
        """Give a child's values in a round, by column. One that is not known is absent."""
        return self.held.get((child_id or 0, None), {}) | self.held.get(
            (child_id or 0, round_id), {}
        )


def list_own_columns(study: Study) -> list[OwnColumn]:
    """Give the user's own columns, in the order in which they came."""
    values = defaultdict(list)
    for row in study.rows("SELECT name, value FROM child_values GROUP BY 1, 2 ORDER BY min(rowid)"):
        values[row["name"]].append(row["value"])
    return [OwnColumn(name, _type_of(own)) for name, own in values.items()]


def read_own_values(study: Study) -> OwnValues:
    """Read the user's own columns for all children at once.

    Example: `read_own_values(study).of(drawing["child_id"], drawing["round_id"])["sex"]`.
    """
    columns = list_own_columns(study)
    casts = {c.name: {"integer": int, "number": float, "string": str}[c.type] for c in columns}
    held: dict[tuple[int, int | None], dict[str, Value]] = defaultdict(dict)
    for row in study.rows("SELECT * FROM child_values ORDER BY rowid"):
        held[row["child_id"], row["round_id"]][row["name"]] = casts[row["name"]](row["value"])
    return OwnValues(columns, dict(held))


def list_own_values(study: Study, child_id: int) -> list[tuple[str | None, str, str]]:
    """Give one child's values as they were typed, each after its round's name and its column's."""
    rows = study.rows(
        "SELECT r.name AS round, v.name, v.value FROM child_values v"
        " LEFT JOIN round_details r ON r.id = v.round_id"
        " WHERE v.child_id = ? ORDER BY r.position, v.rowid",
        child_id,
    )
    return [(row["round"], row["name"], row["value"]) for row in rows]


def save_own_values(
    study: Study, child_id: int, values: Mapping[str, str], round_id: int | None = None
) -> None:
    """Set some of a child's own columns, for one round or for all. The others stay."""
    with study.transaction():
        for name, value in values.items():
            study.run(
                "INSERT INTO child_values VALUES (?, ?, ?, ?)"
                " ON CONFLICT DO UPDATE SET value = excluded.value",
                *(child_id, round_id, name, value),
            )


def drop_own_column(study: Study, name: str) -> None:
    """Remove one of the user's own columns from every child."""
    study.run("DELETE FROM child_values WHERE name = ?", name)
    study.scrub()


def get_given_visit(study: Study, child_id: int, round_id: int | None = None) -> GivenVisit:
    own = "SELECT * FROM given_visits WHERE child_id = ? AND round_id IS ?"
    return GivenVisit.model_validate(next(iter(study.rows(own, child_id, round_id)), {}))


def save_given_visit(
    study: Study, child_id: int, given: GivenVisit, round_id: int | None = None
) -> None:
    """Say when a child was tested in a round, or with none in their first, and at what age.

    The age stands in wherever a birth date or a visit's date is missing.
    """
    with study.transaction():
        own = "DELETE FROM given_visits WHERE child_id = ? AND round_id IS ?"
        study.run(own, child_id, round_id)
        if given != GivenVisit():
            study.insert("given_visits", child_id=child_id, round_id=round_id, **given.columns())


def _type_of(values: list[str]) -> Literal["integer", "number", "string"]:
    if all(map(_INTEGER.fullmatch, values)):
        return "integer"
    return "number" if all(map(_NUMBER.fullmatch, values)) else "string"
