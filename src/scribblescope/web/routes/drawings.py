"""One drawing: watching it being drawn, labelling its strokes, and filing it."""

from contextlib import suppress
from dataclasses import replace
from typing import Literal

from fastapi import APIRouter, Request
from fastapi.responses import RedirectResponse, Response

from scribblescope.core.wording import catalogue, say, spell_number, text
from scribblescope.ink.movement.kinematics import measure_drawing, measure_strokes
from scribblescope.ink.movement.results import Measures
from scribblescope.scribbles.kellogg import CLASSES
from scribblescope.scribbles.results import Segment
from scribblescope.scribbles.segmentation import segment
from scribblescope.study.models import DriftError, stroke_model
from scribblescope.study.records import drawings, labels, strokes
from scribblescope.study.records.authors import Subject, note_seen
from scribblescope.study.records.children import require_child
from scribblescope.study.records.fields import Day, Form, Line
from scribblescope.study.records.pictures import preview, report_picture
from scribblescope.web.live import describe_strokes
from scribblescope.web.rendering import as_picture, page, render
from scribblescope.web.routes.recording import turn_to_next
from scribblescope.web.routes.watching import follow_from, whereabouts
from scribblescope.web.state import CurrentStudio, CurrentStudy, Json
from scribblescope.web.viewer import Signed, note_shown

router = APIRouter()

View = Literal["", "second", "beside"]


class Exclusion(Form):
    reason: Line | None = None


class Rating(Signed):
    class_id: labels.ClassId


class Match(Form):
    code: Line | None = None


class Filing(Match):
    date: Day | None = None
    on_paper: bool | None = None


class Purpose(Form):
    free: bool


@router.get("/drawings/{drawing_id}")
def observer(request: Request, studio: CurrentStudio, drawing_id: int, view: View = "") -> Response:
    drawing = drawings.get_drawing(studio.study, drawing_id)
    if drawing["kind"] == "picture":
        return RedirectResponse(f"/drawings/{drawing_id}/review")
    note_shown(request, [Subject("scribbles", drawing_id)])
    uid = drawing["uid"]
    data = {"drawing": drawing_id, "uid": uid, "classes": [say(entry.name) for entry in CLASSES]}
    return page(
        request,
        "drawing.html",
        data=data | follow_from(studio, drawing),
        drawing=drawing,
        view="" if studio.live.was_left(uid) else view,
        held=whereabouts(studio, uid),
    )


@router.get("/drawings/{drawing_id}/preview")
def small_picture(study: CurrentStudy, drawing_id: int) -> Response:
    return as_picture(preview(study, drawings.get_drawing(study, drawing_id)))


@router.get("/drawings/{drawing_id}/picture")
def brightened_picture(study: CurrentStudy, drawing_id: int) -> Response:
    return as_picture(report_picture(study, drawings.get_drawing(study, drawing_id)))


@router.get("/api/drawings/{drawing_id}/strokes/{number}")
def stroke_detail(study: CurrentStudy, drawing_id: int, number: int) -> Json:
    drawing = drawings.get_drawing(study, drawing_id)
    stroke = strokes.find_stroke(study, drawing_id, number)
    pair = strokes.stroke_in_context(study, drawing, stroke)
    parts: list[Segment] = []
    with suppress(DriftError):
        [parts] = segment(replace(pair, strokes=pair.strokes[-1:]), model=stroke_model(study)[0])
    html = render(
        "parts/stroke.html",
        number=number,
        api=f"/api/drawings/{drawing_id}/strokes/{number}/labels",
        labels=labels.list_answers(study, stroke["stroke_id"]),
        segments=[part.prediction for part in parts],
        measures=_spell(measure_strokes(pair)[-1]),
    )
    return {"html": html, "cuts": [part.start for part in parts[1:]]}


@router.get("/api/drawings/{drawing_id}/movement")
def movement(study: CurrentStudy, drawing_id: int) -> Json:
    drawing = drawings.get_drawing(study, drawing_id)
    ink = strokes.counted_ink(drawing, strokes.list_strokes(study, drawing_id))
    return {"html": render("parts/movement.html", measures=_spell(measure_drawing(ink)))}


@router.post("/api/drawings/{drawing_id}/strokes/{number}/labels")
def rate(study: CurrentStudy, drawing_id: int, number: int, form: Rating) -> Json:
    stroke_id = strokes.find_stroke(study, drawing_id, number)["stroke_id"]
    with study.transaction():
        note_seen(study, form.rater, [Subject("scribbles", drawing_id)])
        labels.add_rating(study, stroke_id, form.rater, form.class_id)
    return describe_strokes(study, drawing_id, [strokes.find_stroke(study, drawing_id, number)])


@router.delete("/api/drawings/{drawing_id}/strokes/{number}/labels/{label_id}")
def withdraw(study: CurrentStudy, drawing_id: int, number: int, label_id: int) -> Json:
    stroke_id = strokes.find_stroke(study, drawing_id, number)["stroke_id"]
    labels.withdraw_label(study, stroke_id, label_id)
    return {}


@router.put("/api/drawings/{drawing_id}/strokes/{number}/exclusion")
def exclude_stroke(studio: CurrentStudio, drawing_id: int, number: int, form: Exclusion) -> Json:
    study = studio.study
    strokes.exclude_stroke(study, drawing_id, number, form.reason)
    studio.worker.wake()
    return describe_strokes(study, drawing_id, [strokes.find_stroke(study, drawing_id, number)])


@router.put("/api/drawings/{drawing_id}/exclusion")
def exclude_drawing(study: CurrentStudy, drawing_id: int, form: Exclusion) -> Json:
    drawings.exclude_drawing(study, drawing_id, form.reason)
    return {}


@router.put("/api/drawings/{drawing_id}/child")
def match(study: CurrentStudy, drawing_id: int, form: Match) -> Json:
    drawings.refile_drawing(
        study, drawing_id, child_id=form.code and require_child(study, form.code)
    )
    return {}


@router.put("/api/drawings/{drawing_id}/filing")
def refile(study: CurrentStudy, drawing_id: int, form: Filing) -> Json:
    child_id = form.code and require_child(study, form.code)
    drawings.refile_drawings(study, [drawing_id], form.on_paper, child_id=child_id, date=form.date)
    return {}


@router.put("/api/drawings/{drawing_id}/free")
def repurpose(studio: CurrentStudio, drawing_id: int, form: Purpose) -> Json:
    drawings.set_free(studio.study, drawing_id, form.free)
    studio.worker.wake()
    return {"go": f"/drawings/{drawing_id}/{'stage' if form.free else 'review'}"}


@router.delete("/api/drawings/{drawing_id}")
def delete(study: CurrentStudy, drawing_id: int) -> Json:
    drawing = drawings.get_drawing(study, drawing_id)
    child_id, pile = drawing["child_id"], "/free" if drawing["staging"] else "/scoring"
    drawings.delete_drawing(study, drawing_id)
    return {"go": f"/children/{child_id}" if child_id else pile}


@router.post("/api/drawings/{drawing_id}/next")
def next_page(studio: CurrentStudio, drawing_id: int, view: View = "") -> Json:
    following = turn_to_next(studio, drawings.get_drawing(studio.study, drawing_id)["uid"])
    return {"go": f"/drawings/{following.id}?view={view}"}


def _spell(measures: Measures) -> list[tuple[str, str]]:
    """Name the measures for a reader, with lengths in the drawing's own unit."""
    unit = measures["units"] or text("stroke.units")
    rows = []
    for name, label in catalogue()["measure"].items():
        value = measures[name]
        if isinstance(value, float):
            value = spell_number(value, ",.0f" if abs(value) >= 100 else ".3g")
        elif value and name == "turning_direction":
            value = text(f"turning.{value}")
        rows.append((label.format(unit=unit), text("stroke.unknown") if value is None else value))
    return rows
