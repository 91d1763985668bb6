"""A test's results for a class, and the pages that are printed from them to be handed over."""

from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import Response

from scribblescope.study.records.authors import Subject
from scribblescope.study.records.rounds import list_enrolled, list_tests
from scribblescope.study.records.scores import has_review
from scribblescope.study.reporting import anonymous, notes
from scribblescope.study.reporting.classes import report_class
from scribblescope.study.reporting.school import School, get_school, save_school
from scribblescope.web.listing import REPORT_ROWS, cut_page
from scribblescope.web.rendering import page
from scribblescope.web.state import CurrentStudy, Json
from scribblescope.web.viewer import note_shown

router = APIRouter()


@router.get("/reports")
def class_list(request: Request, study: CurrentStudy, round: int = 0, group: str = "") -> Response:
    """Show one test's results: by default, those of the latest in which anything was reviewed."""
    rounds, school = list_tests(study), get_school(study)
    if not rounds:
        return page(request, "class_list.html", report=None, school=school)
    if not round:
        begun = (row for row in reversed(rounds) if has_review(study, row["id"]))
        round = next(begun, rounds[-1])["id"]
    groups = {child["group_name"] for child in list_enrolled(study, round)} - {None}
    report = report_class(study, round, group if group in groups else None)
    return page(
        request,
        "class_list.html",
        report=report,
        listing=cut_page(request, [*report.results, *report.left_out], REPORT_ROWS),
        rounds=rounds,
        groups=groups,
        school=school,
    )


@router.get("/reports/{reader}")
def handouts(
    request: Request,
    study: CurrentStudy,
    reader: notes.Reader,
    round: int,
    group: str = "",
    child: int = 0,
    language: str = "",
) -> Response:
    one_child = child if child and reader != "head" else None
    report = report_class(study, round, group or None, one_child)
    values: dict[str, Any] = {"reader": reader, "child_id": one_child, "language": language}
    if reader == "head":
        values |= {"overview": anonymous.sum_up(report), "smallest": anonymous.SMALLEST_GROUP}
    else:
        note_shown(request, [Subject("figures", each.drawing["id"]) for each in report.results])
    return page(
        request,
        "handouts.html",
        report=report,
        school=get_school(study),
        notes=notes.read_notes(study, round, reader),
        longest=notes.MAX_NOTE,
        **values,
    )


@router.get("/letter")
def letter(request: Request, study: CurrentStudy, language: str = "") -> Response:
    return page(request, "letter.html", school=get_school(study), language=language)


@router.put("/api/school")
def change_school(study: CurrentStudy, school: School) -> Json:
    save_school(study, school)
    return {}


@router.put("/api/report-notes")
def change_note(study: CurrentStudy, note: notes.ReportNote) -> Json:
    notes.save_note(study, note)
    return {}
