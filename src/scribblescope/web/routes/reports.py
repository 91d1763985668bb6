"""Reports on a child and on a group, and the guide."""

from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import Response

from scribblescope.study.records.children import list_groups
from scribblescope.study.reporting.overviews import report_child, report_group
from scribblescope.study.reporting.school import get_school
from scribblescope.web.listing import REPORT_ROWS, list_rows
from scribblescope.web.rendering import page
from scribblescope.web.state import CurrentStudy
from scribblescope.web.viewer import screen_stages

router = APIRouter()

_SHOWN: dict[str, Any] = {
    "named": True,
    "picture_of": lambda drawing: f"/drawings/{drawing['id']}/picture",
    "class_picture": "/classes/{}.svg".format,
}


@router.get("/children/{child_id}/report")
def child_report(
    request: Request, study: CurrentStudy, child_id: int, language: str = ""
) -> Response:
    report, school = report_child(study, child_id), get_school(study)
    values = {"school": school, "withheld": screen_stages(request, report.drawings), **_SHOWN}
    return page(request, "report.html", report=report, language=language, **values)


@router.get("/groups")
def group_report(
    request: Request, study: CurrentStudy, group: str = "", language: str = ""
) -> Response:
    report = report_group(study, group or None)
    return page(
        request,
        "groups.html",
        report=report,
        listing=list_rows(request, report.children, "code", size=REPORT_ROWS),
        school=get_school(study),
        groups=list_groups(study),
        language=language,
        **_SHOWN,
    )


@router.get("/guide")
def guide(request: Request) -> Response:
    return page(request, "guide.html")
