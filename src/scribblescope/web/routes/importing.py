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
from scribblescope.web.rendering import page, render
from scribblescope.web.routes.children import InkChoices
from scribblescope.web.routes.roster import RosterChoices, preview_roster
from scribblescope.web.staging import Staging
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


def _staged(studio: CurrentStudio, token: str) -> Staging:
    if not studio.staging or studio.staging.token != token:
        raise InputError(text("importing.gone"))
    return studio.staging


Staged = Annotated[Staging, Depends(_staged)]
Chosen = Annotated[ImportChoices, Query()]


@router.get("/import")
def import_page(request: Request, study: CurrentStudy) -> Response:
    imports = history.list_imports(study)
    answered = {row["id"]: history.count_answered(study, row["id"]) for row in imports}
    return page(request, "import.html", imports=imports, answered=answered)


@router.post("/api/staging")
def start(studio: CurrentStudio) -> Json:
    with importing_alone(studio.study):
        earlier, studio.staging = studio.staging, Staging(studio.study.uid)
    if earlier:
        earlier.discard()
    return {"url": f"/api/staging/{studio.staging.token}"}


@router.put("/api/staging/{token}/files")
async def take_file(request: Request, staged: Staged, name: str) -> Json:
    with (path := staged.make_room()).open("wb") as stream:
        async for chunk in request.stream():
            stream.write(chunk)
    staged.add(name, path)
    return {}


@router.put("/api/staging/{token}/table")
def take_table(staged: Staged, data: FileBody, name: str) -> Json:
    staged.table = name, data
    return {}


@router.get("/api/staging/{token}")
async def follow(staged: Staged) -> Json:
    return {"share": staged.share}


@router.post("/api/staging/{token}/stop")
async def stop(staged: Staged) -> Json:
    staged.stop()
    return {}


@router.delete("/api/staging/{token}")
def give_up(staged: Staged) -> Json:
    staged.discard()
    return {}


@router.post("/api/staging/{token}/preview")
def preview(request: Request, study: CurrentStudy, staged: Staged, form: Chosen) -> Json:
    with staged.busy:
        name, roster = _read_table(request, staged, form)
        table = roster and preview_roster(study, roster, form)
        report, choices = None, replace(form.to_choices(), plan=table.plan if table else None)
        if not table or table.plan is not None:
            report = preview_import(study, staged.delivery, choices, staged.watch())
        shown = {"table": table, "table_name": name, "manifests": staged.delivery.manifests}
    changes = any(step.saves for step in choices.plan or ())
    return {
        "preview": render("parts/import_preview.html", report=report, **shown),
        "ready": bool(report and (changes or report.having("new"))),
    }


@router.post("/api/staging/{token}/import")
def take_in(request: Request, studio: CurrentStudio, staged: Staged, form: Chosen) -> Json:
    with staged.busy:
        _, roster = _read_table(request, staged, form)
        plan = plan_roster(studio.study, roster, **form.for_plan) if roster else None
        choices = replace(form.to_choices(), plan=plan)
        try:
            report = run_import(studio.study, staged.delivery, choices, staged.watch())
        finally:
            studio.worker.wake()
    staged.discard()
    return {"report": render("parts/import_preview.html", report=report, table=None, manifests=())}


@router.delete("/api/imports/{import_id}")
def undo(study: CurrentStudy, import_id: int, form: Undoing) -> Json:
    with importing_alone(study):
        history.remove_import(study, import_id, force=form.force)
    return {}


def _read_table(
    request: Request, staged: Staging, form: ImportChoices
) -> tuple[str | None, Roster | None]:
    if not (table := staged.table or staged.delivery.find_table()):
        return None, None
    try:
        return table[0], Roster(table[1], form.to_options(request))
    except InputError as error:
        raise error.at(table[0]) from None
