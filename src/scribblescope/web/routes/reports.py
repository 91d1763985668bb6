"""Reports and exports."""

from collections.abc import Iterator
from datetime import date
from tempfile import TemporaryFile
from typing import IO

from fastapi import APIRouter, Request
from fastapi.responses import Response, StreamingResponse

from scribblescope.core.errors import InputError
from scribblescope.study.children import list_groups
from scribblescope.study.fields import Form
from scribblescope.study.reports import report_child, report_group
from scribblescope.study.store import Record
from scribblescope.study.wording import text
from scribblescope.web.exporting import PARTS, USUAL_PARTS, write_archive
from scribblescope.web.listing import list_rows
from scribblescope.web.rendering import page
from scribblescope.web.state import CurrentStudy

router = APIRouter()

_PICTURES: Record = {
    "picture_of": lambda drawing: f"/drawings/{drawing['id']}/preview",
    "class_picture": "/classes/{}.svg".format,
}


class Export(Form):
    parts: list[str]
    identifying: bool = False


@router.get("/children/{child_id}/report")
def child_report(request: Request, study: CurrentStudy, child_id: int) -> Response:
    return page(request, "report.html", report=report_child(study, child_id), **_PICTURES)


@router.get("/groups")
def group_report(request: Request, study: CurrentStudy, group: str = "") -> Response:
    report = report_group(study, group or None)
    return page(
        request,
        "groups.html",
        report=report,
        listing=list_rows(request, report.children, "code"),
        groups=list_groups(study),
        named=True,
        **_PICTURES,
    )


@router.get("/export")
def export_page(request: Request) -> Response:
    return page(request, "export.html", parts=PARTS, usual=USUAL_PARTS)


@router.post("/api/export")
def export(study: CurrentStudy, form: Export) -> Response:
    if not form.parts or not set(form.parts) <= set(PARTS):
        raise InputError(text("export.choose"))
    archive = TemporaryFile()  # noqa: SIM115  (closed, and so removed, once it has been sent)
    write_archive(study, archive, form.parts, form.identifying)
    name = f"scribblescope-{date.today()}{'-identifying' if form.identifying else ''}.zip"
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return StreamingResponse(_drain(archive), headers=headers, media_type="application/zip")


def _drain(stream: IO[bytes]) -> Iterator[bytes]:
    with stream:
        stream.seek(0)
        while chunk := stream.read(2**20):
            yield chunk
