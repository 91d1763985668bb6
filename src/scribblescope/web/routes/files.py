"""The study going out as an export or a backup, and a backup coming back in."""

from collections.abc import Callable, Iterator
from datetime import date
from pathlib import Path

from fastapi import APIRouter, Request
from fastapi.responses import Response, StreamingResponse
from starlette.concurrency import run_in_threadpool

from scribblescope.core.errors import InputError
from scribblescope.core.files import safe_filename
from scribblescope.core.wording import text
from scribblescope.export.disclosure import Disclosure
from scribblescope.export.writing import PARTS, USUAL_PARTS, export_study
from scribblescope.study.backups import DAYS_KEPT, back_up, restore
from scribblescope.study.records.drawings import list_all_drawings
from scribblescope.study.records.fields import Form
from scribblescope.study.records.sharing import approved_picture
from scribblescope.study.store.copies import list_dated_backups, scratch_folder
from scribblescope.study.store.database import NotFoundError, Study
from scribblescope.web.rendering import page
from scribblescope.web.state import CurrentStudio, CurrentStudy, Json, Studio

router = APIRouter()


class Export(Form):
    parts: list[str]
    identifying: bool = False


@router.get("/export")
def export_page(request: Request, study: CurrentStudy, restored: int | None = None) -> Response:
    """After a restore, `restored` counts the erased children who were left out."""
    counted = [drawing for drawing in list_all_drawings(study) if not drawing["excluded"]]
    return page(
        request,
        "export.html",
        parts=PARTS,
        usual=USUAL_PARTS,
        pictures=[bool(approved_picture(study, d)) for d in counted if d["kind"] == "picture"],
        inked=any(drawing["kind"] != "picture" for drawing in counted),
        held_columns=Disclosure(study, identifying=False).own.held_back,
        restored=restored,
        dated=list(dict(list_dated_backups(study.path, study.uid))),
        days_kept=DAYS_KEPT,
    )


@router.post("/api/export")
def export(study: CurrentStudy, form: Export) -> Response:
    if not form.parts or not set(form.parts) <= set(PARTS):
        raise InputError(text("export.choose"))
    name = f"scribblescope-{date.today()}{'-identifying' if form.identifying else ''}.zip"
    return send_file(
        study, name, lambda to: export_study(study, to, form.parts, identifying=form.identifying)
    )


@router.post("/backup")
def backup(study: CurrentStudy) -> Response:
    return send_file(
        study, f"scribblescope-backup-{date.today()}.study", lambda to: back_up(study, to)
    )


@router.post("/api/restore")
async def restore_upload(
    request: Request, studio: CurrentStudio, name: str, revive: bool = False
) -> Json:
    with scratch_folder(studio.study.uid) as scratch:
        with (file := Path(scratch) / safe_filename(name)).open("wb") as stream:
            async for chunk in request.stream():
                stream.write(chunk)
        return await _restore(studio, file, revive)


@router.post("/api/restore/{day}")
async def restore_dated(studio: CurrentStudio, day: str) -> Json:
    dated = dict(list_dated_backups(studio.study.path, studio.study.uid))
    if day not in dated:
        raise NotFoundError(text("error.not_found"))
    return await _restore(studio, dated[day], False)


async def _restore(studio: Studio, backup: Path, revive: bool) -> Json:
    if (
        studio.live.recording
        or studio.tuner.task
        or (studio.dropped and studio.dropped.busy.locked())
    ):
        raise InputError(text("backup.in_use"))
    restored = await run_in_threadpool(restore, studio.study, backup, revive=revive)
    studio.recall_pages()
    studio.worker.wake()
    return {"go": f"/export?restored={restored.left_out}"}


def send_file(study: Study, name: str, write: Callable[[Path], object]) -> Response:
    """Make a file in a private folder, which goes once the file is sent or the sending fails."""

    def chunks() -> Iterator[bytes]:
        with scratch_folder(study.uid) as scratch:
            write(file := Path(scratch) / name)
            yield str(file.stat().st_size).encode()
            with file.open("rb") as stream:
                while chunk := stream.read(2**20):
                    yield chunk

    content = chunks()
    size = next(content).decode()  # so a failure is raised here, before any answer has begun
    headers = {"Content-Disposition": f'attachment; filename="{name}"', "Content-Length": size}
    return StreamingResponse(content, headers=headers, media_type="application/octet-stream")
