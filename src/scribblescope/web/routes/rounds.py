"""A round's page, which the studio calls a test, and all that is decided there.

Round 0 stands for the drawings that have no date, and so no round.
"""

from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Request
from fastapi.responses import Response
from pydantic import BeforeValidator, Field

from scribblescope.pages.marks import make_mark
from scribblescope.study.progress import STATES, current_round, follow_round
from scribblescope.study.records import drawings, groups, rounds
from scribblescope.study.records.children import get_child, list_children, list_groups
from scribblescope.study.records.fields import Day, Form, Line
from scribblescope.study.records.sharing import note_sheets_printed
from scribblescope.study.store.database import StorageError
from scribblescope.study.store.rows import ChildRow
from scribblescope.web.listing import list_rows
from scribblescope.web.rendering import page
from scribblescope.web.state import CurrentStudio, CurrentStudy, Json

router = APIRouter()


class Listed(Form):
    groups: list[str] = Field(default_factory=list)


class NewRound(rounds.Round, Listed):
    pass


class Presence(Form):
    attendance: rounds.Attendance | None = None


class Grouping(Form):
    group_name: Line


class Moves(Form):
    old: list[str]
    new: list[Annotated[Line | None, BeforeValidator(lambda name: str(name).strip() or None)]]


class Circumstance(Form):
    circumstance: Line | None = None


class Refiling(Form):
    """What is left empty stays as it is."""

    drawings: list[int]
    date: Day | None = None
    round_id: int | None = None
    on_paper: bool | None = None
    free: bool | None = None


@router.get("/rounds/{round_id}")
def round_page(
    request: Request, studio: CurrentStudio, round_id: int, group: str = "", state: str = ""
) -> Response:
    study = studio.study
    progress = follow_round(study, round_id or None, group or None)
    shown = [
        {"name": _name_of(pupil.child), "pupil": pupil}
        for pupil in progress.pupils
        if state == pupil.state or state not in STATES
    ]
    # A round that a person began has its own list. Anyone else is offered, and never assumed.
    own_list = progress.round and not progress.round["automatic"] and progress.pupils
    listed = {pupil.child["id"] for pupil in progress.pupils}
    children = [
        {key: child[key] for key in ("code", "name", "group_name")}
        | {"listed": not own_list or child["id"] in listed}
        for child in list_children(study)
    ]
    # Photos that are given a date on round 0's page go to another, so it must lead there.
    onward = None if round_id or progress.drawings else current_round(study)
    return page(
        request,
        "round.html",
        onward=onward and follow_round(study, onward["id"]),
        progress=progress,
        round_id=round_id,
        group=group,
        state=state,
        listing=list_rows(request, shown, "name"),
        unlisted=groups.count_by_group(study, round_id),
        model=studio.worker.model(),
        children=children,
    )


@router.get("/rounds/{round_id}/pictures")
def pictures_page(request: Request, study: CurrentStudy, round_id: int) -> Response:
    return page(
        request,
        "pictures.html",
        round=rounds.get_round(study, round_id) if round_id else None,
        rounds=rounds.list_rounds(study),
        free=False,
        listing=list_rows(request, drawings.list_scored(study, round_id or None), "id", size=500),
    )


@router.get("/sheets")
def sheets(
    request: Request,
    study: CurrentStudy,
    round: int = 0,
    group: str = "",
    child: int = 0,
    unnamed: bool = False,
) -> Response:
    everyone: list[ChildRow] = [*list_children(study)]
    if round:
        everyone = [c for c in rounds.list_enrolled(study, round) if c["attendance"] != "opted_out"]
    chosen = [
        {**row, "place": f"{row['group_name'] or ''} {_name_of(row)}"}
        for row in everyone
        if group in ("", row["group_name"]) and child in (0, row["id"])
    ]
    listing = list_rows(request, chosen, "place", size=150)
    if listing.rows:
        with suppress(StorageError):  # a study that cannot be written can still be read
            note_sheets_printed(study)
    return page(
        request,
        "sheets.html",
        listing=listing,
        marks=[make_mark(row["mark"]).svg_inline(border=0, omitsize=True) for row in listing.rows],
        round=round,
        group=group,
        groups=[name for name in list_groups(study) if name in {c["group_name"] for c in everyone}],
        child=child,
        unnamed=unnamed,
    )


@router.post("/api/rounds")
def start(study: CurrentStudy, form: NewRound) -> Json:
    with study.transaction():
        round_id = rounds.save_round(study, rounds.Round(name=form.name, date=form.date))
        groups.enrol_groups(study, round_id, form.groups)
    return {"go": f"/rounds/{round_id}"}


@router.put("/api/rounds/{round_id}")
def change(study: CurrentStudy, round_id: int, form: rounds.Round) -> Json:
    rounds.save_round(study, form, round_id)
    return {}


@router.delete("/api/rounds/{round_id}")
def delete(study: CurrentStudy, round_id: int) -> Json:
    rounds.delete_round(study, round_id)
    return {"go": "/"}


@router.post("/api/rounds/{round_id}/children")
def add_children(study: CurrentStudy, round_id: int, form: Listed) -> Json:
    groups.enrol_groups(study, round_id, form.groups)
    return {}


@router.delete("/api/rounds/{round_id}/children/{child_id}")
def remove_child(study: CurrentStudy, round_id: int, child_id: int) -> Json:
    groups.unenrol(study, round_id, child_id)
    return {}


@router.put("/api/rounds/{round_id}/children/{child_id}/attendance")
def attend(study: CurrentStudy, round_id: int, child_id: int, form: Presence) -> Json:
    rounds.set_attendance(study, round_id, get_child(study, child_id)["id"], form.attendance)
    return {}


@router.put("/api/rounds/{round_id}/children/{child_id}/group")
def regroup(study: CurrentStudy, round_id: int, child_id: int, form: Grouping) -> Json:
    rounds.enrol(study, rounds.get_round(study, round_id)["id"], child_id, form.group_name)
    return {}


@router.post("/api/groups/move")
def move_up(study: CurrentStudy, form: Moves) -> Json:
    groups.move_groups(study, dict(zip(form.old, form.new, strict=False)))
    return {"go": "/children"}


@router.put("/api/drawings/{drawing_id}/counts")
def choose(study: CurrentStudy, drawing_id: int) -> Json:
    rounds.choose_attempt(study, drawing_id)
    return {}


@router.put("/api/drawings/{drawing_id}/circumstance")
def note(study: CurrentStudy, drawing_id: int, form: Circumstance) -> Json:
    rounds.note_circumstance(study, drawing_id, form.circumstance)
    return {}


@router.put("/api/pictures")
def refile(studio: CurrentStudio, form: Refiling) -> Json:
    changes = form.model_dump(include={"date", "round_id"}, exclude_none=True)
    drawings.refile_drawings(studio.study, form.drawings, form.on_paper, form.free, **changes)
    studio.worker.wake()
    free = drawings.get_drawing(studio.study, form.drawings[0])["staging"]
    return {"go": "/free" if free else f"/scoring?last={form.drawings[0]}"}


@router.post("/api/model")
def download_model(studio: CurrentStudio) -> Json:
    studio.worker.download()
    return {}


def _name_of(child: ChildRow) -> str:
    return child["name"] or child["code"]
