"""Scoring a class: the pile of pages, and the review of each."""

from typing import Annotated, Literal

from fastapi import APIRouter, Request
from fastapi.responses import Response
from pydantic import Field, field_validator

from scribblescope.core.wording import text
from scribblescope.figures.goodenough import ITEMS
from scribblescope.pages.model import Box
from scribblescope.study.rating import reviews, sheets
from scribblescope.study.records import pictures, scores
from scribblescope.study.records.authors import Subject
from scribblescope.study.records.drawings import get_drawing
from scribblescope.study.records.fields import Form
from scribblescope.study.records.images import encode
from scribblescope.study.store.rows import (
    DrawingRow,
)
from scribblescope.web.rendering import as_picture, page
from scribblescope.web.state import CurrentStudio, CurrentStudy
from scribblescope.web.viewer import Signed, address_for, note_shown, rater_of

router = APIRouter()

Share = Annotated[float, Field(ge=0, le=1)]


class Frame(Form):
    rotation: Literal[0, 90, 180, 270]
    crop: tuple[Share, Share, Share, Share] | None = None

    @field_validator("crop")
    @classmethod
    def _has_area(cls, crop: Box | None) -> Box | None:
        if crop and min(crop[2] - crop[0], crop[3] - crop[1]) < 0.01:
            raise ValueError(text("frame.too_small"))
        return crop


@router.post("/api/drawings/{drawing_id}/scoring")
def send(studio: CurrentStudio, drawing_id: int) -> dict[str, str]:
    scores.send_to_scoring(studio.study, drawing_id)
    studio.worker.wake()
    return {"go": f"/drawings/{drawing_id}/review"}


@router.get("/drawings/{drawing_id}/review")
def review_page(request: Request, studio: CurrentStudio, drawing_id: int) -> Response:
    study, model = studio.study, studio.worker.model
    drawing = get_drawing(study, drawing_id)
    note_shown(request, [Subject("figures", drawing_id)])
    sheet = sheets.open_sheet(study, drawing, rater_of(request))
    data = {
        "drawing": drawing_id,
        **describe_form(drawing, sheet, f"/api/drawings/{drawing_id}/reviews"),
        "waiting": drawing["scoring"] == "waiting" and model.ready and not model.error,
        "frame": pictures.framing(drawing) | {"rotation": pictures.rotation_of(study, drawing)},
    }
    return page(
        request,
        "review.html",
        drawing=drawing,
        sheet=sheet,
        result=scores.standing(drawing),
        answers=[a for a in reviews.list_answers(study, drawing_id) if not a.is_blind_draft],
        retired=reviews.list_retired(study, drawing_id),
        next_id=reviews.next_unreviewed(study, drawing_id),
        data=data,
    )


def describe_form(drawing: DrawingRow, sheet: sheets.Sheet, api: str) -> dict[str, object]:
    """Give what review.js needs, whether the form is filled in openly or blind."""
    return {
        "api": api,
        "revision": drawing["revision"],
        "replaces": sheet.finished and sheet.finished.id,
        "state": sheet.state,
        "needs": {item.code: item.needs for item in ITEMS},
        "places": sheet.hints.places,
    }


@router.post("/api/drawings/{drawing_id}/reviews")
def review(study: CurrentStudy, drawing_id: int, form: reviews.Review) -> dict[str, str]:
    state = reviews.save_review(study, drawing_id, form)
    if not form.done:
        return {"state": state}
    following = reviews.next_unreviewed(study, drawing_id)
    path = f"/drawings/{following}/review" if following else "/scoring"
    return {"go": address_for(form.rater, path, last=drawing_id)}


@router.delete("/api/drawings/{drawing_id}/reviews/draft")
def discard(study: CurrentStudy, drawing_id: int, form: Signed) -> dict[str, str]:
    reviews.discard_draft(study, drawing_id, form.rater, "open")
    return {}


@router.delete("/api/drawings/{drawing_id}/reviews/{score_id}")
def withdraw(study: CurrentStudy, drawing_id: int, score_id: int) -> dict[str, str]:
    reviews.withdraw_review(study, drawing_id, score_id)
    return {}


@router.put("/api/drawings/{drawing_id}/frame")
def frame(studio: CurrentStudio, drawing_id: int, form: Frame) -> dict[str, str]:
    pictures.frame_picture(studio.study, drawing_id, form.rotation, form.crop)
    studio.worker.wake()
    return {}


@router.get("/drawings/{drawing_id}/original")
def original(study: CurrentStudy, drawing_id: int) -> Response:
    return as_picture(pictures.stored_image(study, drawing_id))


@router.get("/drawings/{drawing_id}/page")
def framed(study: CurrentStudy, drawing_id: int) -> Response:
    drawing = get_drawing(study, drawing_id)
    if drawing["kind"] != "picture":
        return as_picture(pictures.preview(study, drawing))
    return as_picture(encode(pictures.framed_page(study, drawing)))


@router.get("/scores/{score_id}/figure")
def figure(study: CurrentStudy, score_id: int) -> Response:
    return as_picture(pictures.scored_figure(study, score_id))
