"""The study going out as an export or a backup, and a backup coming back in."""

from collections.abc import Callable, Iterator
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi import APIRouter, Request
from fastapi.responses import Response, StreamingResponse
from starlette.concurrency import run_in_threadpool

from scribblescope.core.errors import InputError
from scribblescope.core.files import safe_filename
from scribblescope.core.wording import text
from scribblescope.study.records.fields import Form
from scribblescope.study.store.backups import back_up, restore
from scribblescope.study.store.database import Record
from scribblescope.web.exporting import PARTS, USUAL_PARTS, export_study
from scribblescope.web.rendering import page
from scribblescope.web.state import CurrentStudio, CurrentStudy

router = APIRouter()


class Export(Form):
    parts: list[str]
    identifying: bool = False


@router.get("/export")
def export_page(request: Request, restored: bool = False) -> Response:
    return page(request, "export.html", parts=PARTS, usual=USUAL_PARTS, restored=restored)


@router.post("/api/export")
def export(study: CurrentStudy, form: Export) -> Response:
    if not form.parts or not set(form.parts) <= set(PARTS):
        raise InputError(text("export.choose"))
    name = f"scribblescope-{date.today()}{'-identifying' if form.identifying else ''}.zip"
    return _send(name, lambda to: export_study(study, to, form.parts, identifying=form.identifying))


@router.post("/backup")
def backup(study: CurrentStudy) -> Response:
    return _send(f"scribblescope-backup-{date.today()}.study", lambda to: back_up(study, to))


@router.post("/api/restore")
async def restore_backup(request: Request, studio: CurrentStudio, name: str) -> Record:
    with TemporaryDirectory() as scratch:
        with (file := Path(scratch) / safe_filename(name)).open("wb") as stream:
            async for chunk in request.stream():
                stream.write(chunk)
        if studio.live.recording or studio.tuner.task:
            raise InputError(text("backup.in_use"))
        await run_in_threadpool(restore, studio.study, file)
    studio.devices.recall_pages()
    studio.live.next_page.clear()
    studio.worker.wake()
    return {"go": "/export?restored=true"}


def _send(name: str, write: Callable[[Path], None]) -> Response:
    """Make a file in a private folder, which goes once the file is sent or the sending fails."""

    def chunks() -> Iterator[bytes]:
        with TemporaryDirectory() as scratch:
            write(file := Path(scratch) / name)
            yield str(file.stat().st_size).encode()
            with file.open("rb") as stream:
                while chunk := stream.read(2**20):
                    yield chunk

    content = chunks()
    size = next(content).decode()  # so a failure is raised here, before any answer has begun
    headers = {"Content-Disposition": f'attachment; filename="{name}"', "Content-Length": size}
    return StreamingResponse(content, headers=headers, media_type="application/octet-stream")
