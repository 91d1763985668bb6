"""Reviewing a drawing's score in the open, and the pictures and framing that go with it."""

from dataclasses import asdict
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request
from fastapi.responses import RedirectResponse, Response
from pydantic import Field, field_validator

from scribblescope.core.wording import text
from scribblescope.figures.questions import ALSO_FAIL, ALSO_PASS, weigh_answers
from scribblescope.pages.model import Box
from scribblescope.study.rating import reviews, sheets
from scribblescope.study.records import pictures, scores
from scribblescope.study.records.authors import Subject
from scribblescope.study.records.drawings import get_drawing
from scribblescope.study.records.fields import Form
from scribblescope.study.records.images import encode
from scribblescope.study.store.database import Study
from scribblescope.study.store.rows import DrawingRow
from scribblescope.web.rendering import as_picture, page
from scribblescope.web.state import CurrentStudio, CurrentStudy, Json
from scribblescope.web.viewer import Signed, address_for, note_shown, rater_of

router = APIRouter()

Share = Annotated[float, Field(ge=0, le=1)]
OwnPage = Annotated[str | None, Query(pattern=r"^/(\w[^\s\\]*)?$")]

FOLLOWS = {"yes": ALSO_PASS, "no": ALSO_FAIL}  # the scale's rules, as ticks.js reads them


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
def review_page(
    request: Request,
    studio: CurrentStudio,
    drawing_id: int,
    all: bool = False,
    back: OwnPage = None,
) -> Response:
    """With `all`, every item is asked. `back` is where to go afterwards, if not to the next."""
    study = studio.study
    drawing = get_drawing(study, drawing_id)
    if drawing["staging"]:
        return RedirectResponse(f"/drawings/{drawing_id}/stage")
    note_shown(request, [Subject("figures", drawing_id)])
    sheet = sheets.open_sheet(study, drawing, rater_of(request))
    data = {
        "drawing": drawing_id,
        **describe_form(drawing, sheet, f"/api/drawings/{drawing_id}/reviews"),
        "outlook": _describe_outlook(sheet),
        "closeUps": sheet.hints.close_ups,
        "all": all,
        "back": back,
        **_onward(study, drawing_id, rater_of(request)),
        "waiting": studio.worker.hurry(drawing),
        "frame": describe_frame(study, drawing),
    }
    return page(
        request,
        "review.html",
        drawing=drawing,
        sheet=sheet,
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
        "rating": sheet.ticks.model_dump() | {"figure_class": sheet.figure_class},
        "follows": FOLLOWS,
    }


def describe_frame(study: Study, drawing: DrawingRow) -> pictures.Framing:
    """Give what frame.js starts from."""
    return pictures.framing(drawing) | {"rotation": pictures.rotation_of(study, drawing)}


def _describe_outlook(sheet: sheets.Sheet) -> Json | None:
    """A review that stands is shown as it was confirmed, with nothing more to ask."""
    if (given := sheet.source) and given.status != "draft":
        passed = [code for code, passes in given.items.items() if passes]
        return {"passed": passed, "question": None, "uncounted": given.items_checked is None}
    guide = sheet.hints.guide
    return asdict(weigh_answers(guide, sheet.ticks.sure)) if guide else None


def _onward(study: Study, drawing_id: int, rater: str) -> dict[str, str]:
    following = reviews.next_unreviewed(study, drawing_id)
    path = f"/drawings/{following}/review" if following else "/scoring"
    return {"go": address_for(rater, path, last=drawing_id)}


@router.post("/api/drawings/{drawing_id}/reviews")
def review(study: CurrentStudy, drawing_id: int, form: reviews.Review) -> Json:
    state, outlook = reviews.save_review(study, drawing_id, form)
    if form.done:
        return _onward(study, drawing_id, form.rater)
    return {"state": state, "outlook": outlook and asdict(outlook)}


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
