"""Bulk import in the studio: drop a folder or a ZIP, see what goes where, import it, or undo."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request
from fastapi.responses import Response

from scribblescope.core.errors import InputError
from scribblescope.core.wording import text
from scribblescope.study.importing import history
from scribblescope.study.importing.free import split_tasks
from scribblescope.study.importing.running import (
    Choices,
    importing_alone,
    preview_import,
    run_import,
)
from scribblescope.study.records.fields import Form, Line
from scribblescope.study.roster.reading import Roster
from scribblescope.study.roster.saving import plan_roster
from scribblescope.web.dropped import DroppedFiles
from scribblescope.web.rendering import page, render
from scribblescope.web.routes.children import InkChoices
from scribblescope.web.routes.roster import RosterChoices, preview_roster
from scribblescope.web.state import CurrentStudio, CurrentStudy, FileBody, Json

router = APIRouter()


class ImportChoices(RosterChoices, InkChoices):
    pattern: Line | None = None
    round: Line | None = None
    task: Line | None = None
    device: Line | None = None
    add_children: bool | None = None
    free_tasks: Line | None = None

    def to_choices(self) -> Choices:
        named = self.model_dump(
            include={"pattern", "round", "task", "device", "order", "add_children"}
        )
        return Choices(
            **named, free_tasks=split_tasks(self.free_tasks), options=self.to_read_options()
        )


class Undoing(Form):
    force: bool = False


def _dropped(studio: CurrentStudio, token: str) -> DroppedFiles:
    if not studio.dropped or studio.dropped.token != token:
        raise InputError(text("importing.gone"))
    return studio.dropped


Dropped = Annotated[DroppedFiles, Depends(_dropped)]
Chosen = Annotated[ImportChoices, Query()]


@router.get("/import")
def import_page(request: Request, study: CurrentStudy) -> Response:
    imports = history.list_imports(study)
    answered = {row["id"]: history.count_answered(study, row["id"]) for row in imports}
    return page(request, "import.html", imports=imports, answered=answered)


@router.post("/api/dropped")
def start(studio: CurrentStudio) -> Json:
    with importing_alone(studio.study):
        earlier, studio.dropped = studio.dropped, DroppedFiles(studio.study.uid)
    if earlier:
        earlier.discard()
    return {"url": f"/api/dropped/{studio.dropped.token}"}


@router.put("/api/dropped/{token}/files")
async def take_file(request: Request, dropped: Dropped, name: str) -> Json:
    with (path := dropped.make_room()).open("wb") as stream:
        async for chunk in request.stream():
            stream.write(chunk)
    dropped.add(name, path)
    return {}


@router.put("/api/dropped/{token}/table")
def take_table(dropped: Dropped, data: FileBody, name: str) -> Json:
    dropped.table = name, data
    return {}


@router.get("/api/dropped/{token}")
async def follow(dropped: Dropped) -> Json:
    return {"share": dropped.share}


@router.post("/api/dropped/{token}/stop")
async def stop(dropped: Dropped) -> Json:
    dropped.stop()
    return {}


@router.delete("/api/dropped/{token}")
def give_up(dropped: Dropped) -> Json:
    dropped.discard()
    return {}


@router.post("/api/dropped/{token}/preview")
def preview(request: Request, study: CurrentStudy, dropped: Dropped, form: Chosen) -> Json:
    with dropped.busy:
        name, roster = _read_table(request, dropped, form)
        table = roster and preview_roster(study, roster, form)
        report, choices = None, replace(form.to_choices(), plan=table.plan if table else None)
        if not table or table.plan is not None:
            report = preview_import(study, dropped.delivery, choices, dropped.watch())
        shown = {"table": table, "table_name": name, "manifests": dropped.delivery.manifests}
    changes = any(step.saves for step in choices.plan or ())
    return {
        "preview": render("parts/import_preview.html", report=report, **shown),
        "ready": bool(report and (changes or report.having("new"))),
    }


@router.post("/api/dropped/{token}/import")
def take_in(request: Request, studio: CurrentStudio, dropped: Dropped, form: Chosen) -> Json:
    with dropped.busy:
        _, roster = _read_table(request, dropped, form)
        plan = plan_roster(studio.study, roster, **form.for_plan) if roster else None
        choices = replace(form.to_choices(), plan=plan)
        try:
            report = run_import(studio.study, dropped.delivery, choices, dropped.watch())
        finally:
            studio.worker.wake()
    dropped.discard()
    return {"report": render("parts/import_preview.html", report=report, table=None, manifests=())}


@router.delete("/api/imports/{import_id}")
def undo(study: CurrentStudy, import_id: int, form: Undoing) -> Json:
    with importing_alone(study):
        history.remove_import(study, import_id, force=form.force)
    return {}


def _read_table(
    request: Request, dropped: DroppedFiles, form: ImportChoices
) -> tuple[str | None, Roster | None]:
    if not (table := dropped.table or dropped.delivery.find_table()):
        return None, None
    try:
        return table[0], Roster(table[1], form.to_options(request))
    except InputError as error:
        raise error.at(table[0]) from None
