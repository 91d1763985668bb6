"""Reports on a child and on a group, and the pages that are made to be printed."""

from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import Response

from scribblescope.study.records.children import list_groups
from scribblescope.study.reports import report_child, report_group
from scribblescope.web.listing import list_rows
from scribblescope.web.rendering import page
from scribblescope.web.state import CurrentStudy

router = APIRouter()

_PICTURES: dict[str, Any] = {
    "picture_of": lambda drawing: f"/drawings/{drawing['id']}/preview",
    "class_picture": "/classes/{}.svg".format,
}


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


@router.get("/guide")
def guide(request: Request) -> Response:
    return page(request, "guide.html")
