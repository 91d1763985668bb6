"""Visits: one child's drawings on one day, under one set of conditions."""

import re
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from scribblescope.core.alphabet import plain_letters
from scribblescope.core.wording import sayable, text
from scribblescope.study.records.children import check_dates, get_child
from scribblescope.study.records.fields import Day, Form, Line
from scribblescope.study.records.rounds import drop_unused_rounds, enrol, round_near
from scribblescope.study.store.database import Study
from scribblescope.study.store.rows import (
    Setup,
    VisitRow,
)

# The studio's own tasks are stored in English, so that exports do not split them by language.
PERSON_TASK = sayable("Draw a person")
FREE_TASK = sayable("Free drawing")
COLLECTING_TASK = sayable("Collecting examples")
_FREE = re.compile(r"(?<![a-z])(free(draw(ing)?)?|libre|livre|scribbl(es?|ing))(?![a-z])")

# The lower limit catches a size typed in centimetres or inches.
ScreenSide = Annotated[float, Field(ge=45, le=3000)]


class Visit(Form):
    """Without a `round_id`, the date decides the round."""

    round_id: int | None = None
    date: Day | None = None
    task: Line | None = None
    hand: Literal["left", "right", "both"] | None = None
    device: Line | None = None
    screen_width_mm: ScreenSide | None = None
    screen_height_mm: ScreenSide | None = None

    @model_validator(mode="after")
    def _both_sides(self) -> Self:
        if (self.screen_width_mm is None) != (self.screen_height_mm is None):
            raise ValueError(text("error.both_sides"))
        return self


def says_free(task: str | None) -> bool:
    """Whether a task's name says that the child drew freely."""
    return bool(_FREE.search(plain_letters(task or "")))


def open_visit(study: Study, child_id: int | None, visit: Visit, *, free: bool = False) -> int:
    """Give the id of the child's visit with just these details, adding it if there is none.

    A visit for a `free` drawing does not put the child on the list of its round's test.
    """
    columns = {name: visit.columns()[name] for name in Visit.model_fields}
    with study.transaction():
        if child_id is not None:
            get_child(study, child_id)
        columns |= {"child_id": child_id, "round_id": _join_round(study, child_id, visit, free)}
        same = " AND ".join(f"{name} IS ?" for name in columns)
        known = study.value(f"SELECT id FROM visits WHERE {same}", *columns.values())
        visit_id = known or study.insert("visits", **columns)
        check_dates(study, child_id)
    return visit_id


def change_visit(study: Study, visit_id: int, visit: Visit) -> None:
    with study.transaction():
        old = study.one(VisitRow, "SELECT * FROM visit_details WHERE id = ?", visit_id)
        if visit.round_id is None:
            visit = visit.model_copy(update={"round_id": lasting_round(study, old, visit)})
        free = "SELECT min(free_picture) FROM drawings WHERE visit_id = ?"
        round_id = _join_round(study, old["child_id"], visit, bool(study.value(free, visit_id)))
        study.update("visits", visit_id, **visit.columns() | {"round_id": round_id})
        check_dates(study, old["child_id"])
        drop_unused_rounds(study)


def lasting_round(study: Study, old: VisitRow, new: Visit) -> int | None:
    """Give the round that a changed visit stays in: none if only its old date put it there."""
    redated = old["date"] != new.columns()["date"]
    automatic = study.value("SELECT automatic FROM rounds WHERE id = ?", old["round_id"])
    return None if redated and automatic else old["round_id"]


def list_visits(study: Study, child_id: int) -> list[VisitRow]:
    """Give a child's visits in time order. One with no date goes by its round's place."""
    return study.select(
        VisitRow,
        "SELECT v.* FROM visit_details v LEFT JOIN round_details r ON r.id = v.round_id"
        " WHERE v.child_id = ?"
        " ORDER BY coalesce(v.date, r.date) NULLS LAST, r.position NULLS LAST, v.id",
        child_id,
    )


def list_all_visits(study: Study) -> list[VisitRow]:
    """Give every visit at which something was drawn."""
    held = "SELECT * FROM visit_details WHERE id IN (SELECT visit_id FROM drawn)"
    return study.select(VisitRow, f"{held} ORDER BY code, date, id")


def last_setup(study: Study) -> Setup | None:
    """Give the task and equipment of the latest recording, to offer them for the next."""
    found = study.select(
        Setup,
        "SELECT task, device, screen_width_mm, screen_height_mm FROM drawing_details"
        " WHERE kind = 'recorded' ORDER BY id DESC LIMIT 1",
    )
    return found[0] if found else None


def drop_if_empty(study: Study, visit_id: int) -> None:
    study.run(
        "DELETE FROM visits WHERE id = ?"
        " AND NOT EXISTS (SELECT 1 FROM drawings WHERE visit_id = ?)",
        visit_id,
        visit_id,
    )
    drop_unused_rounds(study)


def _join_round(study: Study, child_id: int | None, visit: Visit, free: bool) -> int | None:
    if visit.round_id is not None:
        round_id: int = study.row("SELECT id FROM rounds WHERE id = ?", visit.round_id)["id"]
    elif visit.date:
        round_id = round_near(study, visit.date)
    else:
        return None
    if child_id is not None:
        enrol(study, round_id, child_id, tested=not free)
    return round_id
