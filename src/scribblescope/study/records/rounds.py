"""Rounds: each time that the children are tested, such as "May 2027" or a lab's "t2".

A round keeps its own list of children, each with the group that they were in at the time, so
nothing that happens later changes it.
"""

from datetime import date
from typing import Annotated, Literal

from pydantic import Field

from scribblescope.core.errors import InputError
from scribblescope.core.wording import spell_month, text
from scribblescope.study.records.fields import Form, Line
from scribblescope.study.store.database import Study
from scribblescope.study.store.rows import EnrolledChild, ListedRound, RoundRow
from scribblescope.tables.children import fold_name

WITHIN_DAYS = 30  # of a round's date, for a drawing that names no round to join it

Attendance = Literal["absent", "opted_out"]
_RoundDay = Annotated[date, Field(ge=date(1900, 1, 1))]  # a test may be planned ahead


class Round(Form):
    """Without a `date`, as when each child comes on another day, its first visit dates it."""

    name: Line
    date: _RoundDay | None = None


def list_rounds(study: Study) -> list[RoundRow]:
    """Give the rounds, earliest first. Undated ones come last, with "t2" before "t10"."""
    return study.select(RoundRow, "SELECT * FROM round_details ORDER BY position")


def list_tests(study: Study) -> list[RoundRow]:
    """Give the rounds, less those that hold nothing but free drawings."""
    return [row for row in list_rounds(study) if not row["free_only"]]


def summarise_rounds(study: Study) -> list[ListedRound]:
    """Give the tests, earliest first, with how many children are listed and drawings count."""
    return study.select(
        ListedRound,
        "SELECT *, (SELECT count(*) FROM enrolments WHERE round_id = r.id AND tested) AS children,"
        " (SELECT count(*) FROM visits v JOIN drawn d ON d.visit_id = v.id"
        " WHERE v.round_id = r.id AND d.excluded IS NULL AND NOT d.free_picture) AS drawings"
        " FROM round_details r WHERE NOT free_only ORDER BY position",
    )


def get_round(study: Study, round_id: int) -> RoundRow:
    return study.one(RoundRow, "SELECT * FROM round_details WHERE id = ?", round_id)


def find_round(study: Study, name: str) -> int | None:
    """Give the id of the round with this name, in any letter case."""
    found: int | None = study.value("SELECT id FROM rounds WHERE folded_name = ?", fold_name(name))
    return found


def open_round(study: Study, name: str, day: date | None = None) -> int:
    """Give the id of the round with this name, adding it if there is none.

    Example: `open_visit(study, child_id, Visit(round_id=open_round(study, "ses-2")))`.
    """
    with study.transaction():
        return find_round(study, name) or save_round(study, Round(name=name, date=day))


def save_round(study: Study, details: Round, round_id: int | None = None) -> int:
    """Add a round, or change the one with `round_id`."""
    columns = details.columns() | {"folded_name": fold_name(details.name), "automatic": False}
    with study.transaction():
        if find_round(study, details.name) not in (None, round_id):
            raise InputError(text("round.name_taken", name=details.name))
        if round_id is None:
            return study.insert("rounds", **columns)
        study.update("rounds", round_id, **columns)
    return round_id


def delete_round(study: Study, round_id: int) -> None:
    """Remove a round that holds no drawing."""
    with study.transaction():
        if study.value("SELECT 1 FROM visits WHERE round_id = ?", round_id):
            raise InputError(text("round.not_empty"))
        study.run("DELETE FROM rounds WHERE id = ?", round_id)


def round_near(study: Study, day: date) -> int:
    """Give the round whose date is nearest, or if none is near, a new one named for the month."""
    nearest = (
        "SELECT id FROM (SELECT id, abs(julianday(date) - julianday(?)) AS gap FROM rounds)"
        " WHERE gap <= ? ORDER BY gap, id"
    )
    name = spell_month(day)
    with study.transaction():
        found = study.value(nearest, day.isoformat(), WITHIN_DAYS) or find_round(study, name)
        if not found:
            found = save_round(study, Round(name=name, date=day))
            study.update("rounds", found, automatic=True)
    return int(found)


def drop_unused_rounds(study: Study) -> None:
    """Remove the rounds that only a date gave rise to, once they hold nothing."""
    study.run(
        "DELETE FROM rounds WHERE automatic"
        " AND NOT EXISTS (SELECT 1 FROM visits WHERE round_id = rounds.id)"
    )


def enrol(
    study: Study,
    round_id: int,
    child_id: int,
    group_name: str | None = None,
    *,
    tested: bool = True,
) -> None:
    """Put a child on a round's list, in their present group. `group_name` sets another there.

    A family that opted out of the child's last round has opted out of this one. A child who is
    not `tested` only drew freely in the round, and is on no list of its test.
    """
    study.run(
        "INSERT INTO enrolments (round_id, child_id, tested, group_name, attendance)"
        " SELECT ?1, id, ?4, coalesce(?2, group_name), (SELECT nullif(attendance, 'absent')"
        " FROM enrolments WHERE child_id = c.id ORDER BY tested DESC, round_id DESC LIMIT 1)"
        " FROM children c WHERE id = ?3 ON CONFLICT (round_id, child_id)"
        " DO UPDATE SET group_name = coalesce(?2, group_name), tested = max(tested, ?4)"
        " WHERE ?2 NOT NULL OR ?4 > tested",
        *(round_id, group_name, child_id, tested),
    )


def list_enrolled(study: Study, round_id: int | None = None) -> list[EnrolledChild]:
    """Give the children on one test's list, or all who are in any round, with their group then."""
    return study.select(
        EnrolledChild,
        "SELECT e.round_id, e.group_name, e.attendance, c.id, c.code, c.name, c.birth_date, c.mark"
        " FROM enrolments e JOIN children c ON c.id = e.child_id"
        " WHERE ? IS NULL OR (e.round_id = ? AND e.tested) ORDER BY c.folded_code, e.round_id",
        *(round_id, round_id),
    )


def set_attendance(
    study: Study, round_id: int, child_id: int, attendance: Attendance | None
) -> None:
    """Say that a child was absent or opted out, or with None take that back.

    Any drawing of theirs in the round is excluded for as long as they have opted out.
    """
    with study.transaction():
        get_round(study, round_id)
        enrol(study, round_id, child_id)
        study.run(
            "UPDATE enrolments SET attendance = ? WHERE round_id = ? AND child_id = ?",
            *(attendance, round_id, child_id),
        )
        study.run(  # which sets off the trigger `refiled_consent`
            "UPDATE drawings SET visit_id = visit_id"
            " WHERE visit_id IN (SELECT id FROM visits WHERE round_id = ? AND child_id = ?)",
            *(round_id, child_id),
        )


def choose_attempt(study: Study, drawing_id: int) -> None:
    """Say which of a child's scored drawings in a round is the one that counts."""
    if not study.run(
        "UPDATE enrolments SET chosen_id = ? WHERE (round_id, child_id) IN"
        " (SELECT round_id, child_id FROM attempts WHERE id = ?)",
        *(drawing_id, drawing_id),
    ):
        raise InputError(text("round.no_attempt"))


def note_circumstance(study: Study, drawing_id: int, circumstance: str | None) -> None:
    """Keep a score out of comparisons, for a reason such as "rushed". None lets it back in."""
    study.update("drawings", drawing_id, circumstance=circumstance)
