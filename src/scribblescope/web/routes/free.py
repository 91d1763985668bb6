"""Free drawings: the page that holds them all, and confirming or correcting one's stage."""

import orjson
from fastapi import APIRouter, Request
from fastapi.responses import RedirectResponse, Response

from scribblescope.study.rating import reviews, stages
from scribblescope.study.records import free_ink
from scribblescope.study.records.authors import Subject
from scribblescope.study.records.children import list_children
from scribblescope.study.records.drawings import get_drawing
from scribblescope.study.records.fields import Form, Line
from scribblescope.study.records.pictures import figure_alone
from scribblescope.study.records.rounds import list_rounds
from scribblescope.study.records.sightings import find_sightings
from scribblescope.study.records.stagings import list_free, list_shown
from scribblescope.study.store.rows import DrawingRow, StagingRow
from scribblescope.web.listing import list_rows
from scribblescope.web.rendering import as_picture, page
from scribblescope.web.routes.review import describe_frame
from scribblescope.web.state import CurrentStudio, CurrentStudy, Json
from scribblescope.web.viewer import address_for, note_shown, rater_of, screen_stages

router = APIRouter()


class InkChoice(Form):
    task: Line | None = None
    staged: bool


@router.get("/free")
def free_page(request: Request, studio: CurrentStudio, unconfirmed: bool = False) -> Response:
    study = studio.study
    drawings = [drawing for drawing in list_free(study) if not drawing["excluded"]]
    matched = [drawing for drawing in drawings if drawing["child_id"]]
    left = [drawing for drawing in matched if not drawing["stage_review_id"]]
    unmatched = [drawing for drawing in drawings if not drawing["child_id"]]
    rows = [{**drawing, "newest": -drawing["id"]} for drawing in (left if unconfirmed else matched)]
    listing = list_rows(request, rows, "newest", size=60)
    return page(
        request,
        "free.html",
        listing=listing,
        unmatched=unmatched[:60],
        withheld=screen_stages(request, listing.rows),
        tally={"all": len(matched), "unconfirmed": len(left)},
        unconfirmed=unconfirmed,
        waiting=sum(drawing["staging"] == "waiting" for drawing in drawings),
        first=stages.next_unconfirmed(study, rater_of(request)),
        model=studio.worker.model("stages"),
        ink_tasks=free_ink.list_ink_tasks(study),
        children=[
            {key: child[key] for key in ("code", "name", "group_name")} | {"listed": True}
            for child in list_children(study)
        ],
    )


@router.put("/api/free/ink")
def stage_ink(studio: CurrentStudio, form: InkChoice) -> Json:
    free_ink.stage_task(studio.study, form.task, form.staged)
    studio.worker.wake()
    return {}


@router.get("/free/pictures")
def pictures_page(request: Request, study: CurrentStudy) -> Response:
    listing = list_rows(request, list_free(study), "id", size=500)
    rounds = list_rounds(study)
    return page(request, "pictures.html", listing=listing, round=None, rounds=rounds, free=True)


@router.get("/drawings/{drawing_id}/stage")
def stage_page(request: Request, studio: CurrentStudio, drawing_id: int) -> Response:
    study, rater = studio.study, rater_of(request)
    drawing = get_drawing(study, drawing_id)
    if not drawing["staging"]:
        return RedirectResponse(f"/drawings/{drawing_id}")
    note_shown(request, [Subject("stages", drawing_id)])
    answers = stages.list_answers(study, drawing_id)
    by_id = {answer["id"]: answer for answer in answers}
    given, suggested = (
        by_id.get(drawing[key] or 0) for key in ("stage_review_id", "model_staging_id")
    )
    next_id = stages.next_unconfirmed(study, rater, drawing_id)
    data = {
        **describe_stage_form(drawing, given or suggested, f"/api/drawings/{drawing_id}/stages"),
        "drawing": drawing_id,
        "frame": describe_frame(study, drawing),
        "waiting": studio.worker.hurry(drawing),
        "go": _address_after(drawing_id, next_id, rater),
    }
    return page(
        request,
        "stage.html",
        drawing=drawing,
        given=given,
        suggested=suggested,
        chances=orjson.loads(suggested["kinds"]) if suggested else {},
        sightings=find_sightings(study, drawing),
        placement=orjson.loads(drawing["placement"] or "null"),
        answers=answers,
        retired=reviews.list_retired(study, drawing_id, "stages"),
        next_id=next_id,
        data=data,
    )


@router.get("/drawings/{drawing_id}/staged")
def staged_picture(study: CurrentStudy, drawing_id: int) -> Response:
    return as_picture(figure_alone(study, get_drawing(study, drawing_id)))


def describe_stage_form(drawing: DrawingRow, start: StagingRow | None, api: str) -> Json:
    """Give what stage.js needs, whether the form is filled in openly or blind."""
    return {
        "api": api,
        "revision": drawing["revision"],
        "replaces": start["id"] if start and start["author_kind"] != "model" else None,
        "rating": start and {"stage": start["stage"], "kinds": list_shown(start["kinds"])},
    }


@router.post("/api/drawings/{drawing_id}/stages")
def review(study: CurrentStudy, drawing_id: int, form: stages.StageReview) -> Json:
    stages.save_stage(study, drawing_id, form)
    next_id = stages.next_unconfirmed(study, form.rater, drawing_id)
    return {"go": _address_after(drawing_id, next_id, form.rater)}


@router.delete("/api/drawings/{drawing_id}/stages/{answer_id}")
def withdraw(study: CurrentStudy, drawing_id: int, answer_id: int) -> Json:
    reviews.withdraw_review(study, drawing_id, answer_id, "stages")
    return {}


def _address_after(drawing_id: int, next_id: int | None, rater: str) -> str:
    return address_for(rater, f"/drawings/{next_id}/stage" if next_id else "/free", last=drawing_id)
