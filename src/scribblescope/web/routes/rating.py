"""Rating blind and settling disagreements. Neither page is told the child or the model's answer.

A case is rated under its place in the sample, since a drawing's number would hint at its date.
"""

from typing import Literal

from fastapi import APIRouter, Request
from fastapi.responses import RedirectResponse, Response

from scribblescope.core.errors import InputError
from scribblescope.core.tasks import RatedTask
from scribblescope.core.wording import say, text
from scribblescope.ink.formats.svg.writing import write_svg
from scribblescope.ink.model import Drawing
from scribblescope.scribbles.kellogg import CLASSES
from scribblescope.study.rating import reviews, sampling, sheets, stages
from scribblescope.study.rating.cases import Answer, find_case
from scribblescope.study.rating.disputes import list_disputes
from scribblescope.study.records import labels, pictures
from scribblescope.study.records.authors import Subject, find_subject
from scribblescope.study.records.drawings import get_drawing
from scribblescope.study.records.images import encode
from scribblescope.study.records.sharing import list_unwiped
from scribblescope.study.records.strokes import stroke_alone
from scribblescope.study.store.database import NotFoundError, Study
from scribblescope.study.store.rows import StagingRow
from scribblescope.web.rendering import as_picture, page
from scribblescope.web.routes.free import describe_stage_form
from scribblescope.web.routes.review import describe_form
from scribblescope.web.state import CurrentStudy
from scribblescope.web.viewer import Signed, address_for, note_shown, rater_of

router = APIRouter()

Mode = Literal["blind", "settle"]


class StrokeAnswer(Signed):
    class_id: labels.ClassId | None = None
    replaces: int | None = None


@router.get("/validate/{task}/blind/{number}")
def blind_page(request: Request, study: CurrentStudy, task: RatedTask, number: int) -> Response:
    rater = rater_of(request)
    if not rater or _is_held(study, sampling.find_sampled(study, task, number)):
        return RedirectResponse(f"/validate/{task}/sample")
    progress = sampling.find_progress(study, task, rater, number)
    subject = progress.entry.subject
    values = {"mode": "blind", "progress": progress, "closed": not progress.entry.open}
    if subject.stroke_id:
        own = labels.blind_answer(study, subject.stroke_id, rater)
        given = Answer((own["class_id"],), id=own["id"], author=own["author"]) if own else None
        return _stroke_page(request, study, subject, given, answers={}, **values)
    if task == "stages":
        said = stages.blind_answer(study, subject.drawing_id, rater)
        return _stage_page(request, study, subject, said, answers={}, **values)
    sheet = sheets.blind_sheet(study, subject.drawing_id, rater)
    return _figure_page(request, study, subject, sheet, answers={}, **values)


@router.get("/validate/{task}/settle/{number}")
def settling_page(request: Request, study: CurrentStudy, task: RatedTask, number: int) -> Response:
    if not (rater := rater_of(request)):
        return RedirectResponse(f"/validate/{task}/disputes")
    case = find_case(study, task, number)
    note_shown(request, [case.subject])
    left = len(list_disputes(study, task, rater).unsettled)
    values = {"mode": "settle", "answers": case.blind, "left": left, "closed": False}
    if case.subject.stroke_id:
        return _stroke_page(request, study, case.subject, case.settled, **values)
    if task == "stages":
        settled = (a for a in stages.list_answers(study, number) if a["author_kind"] == "settled")
        last = max(settled, key=lambda answer: answer["id"], default=None)
        return _stage_page(request, study, case.subject, last, **values)
    sheet = sheets.settling_sheet(study, case, rater)
    return _figure_page(request, study, case.subject, sheet, **values)


@router.get("/validate/{task}/{mode}/{number}/picture")
def picture(study: CurrentStudy, task: RatedTask, mode: Mode, number: int) -> Response:
    subject = _locate(study, task, mode, number)
    if subject.stroke_id:
        return as_picture(write_svg(_alone(study, subject)[0]).encode())
    if mode == "blind" and _is_held(study, subject):
        raise NotFoundError(text("error.not_found"))
    return as_picture(pictures.figure_alone(study, get_drawing(study, subject.drawing_id)))


@router.get("/validate/figures/settle/{drawing_id}/page")
def whole_page(study: CurrentStudy, drawing_id: int) -> Response:
    """Only a settler sees this, since a name or an age may be written or printed on it."""
    drawing = get_drawing(study, drawing_id)
    return as_picture(encode(pictures.framed_page(study, drawing, with_marks=False)))


@router.post("/api/validate/scribbles/{mode}/{number}")
def answer_stroke(
    study: CurrentStudy, mode: Mode, number: int, form: StrokeAnswer
) -> dict[str, str]:
    stroke_id = _locate(study, "scribbles", mode, number).key
    if mode == "blind":
        labels.add_blind_rating(study, stroke_id, form.rater, form.class_id)
    elif form.class_id is None:
        raise InputError(text("error.must_decide"))
    else:
        labels.settle_stroke(study, stroke_id, form.rater, form.class_id, replaces=form.replaces)
    return onward(study, "scribbles", mode, form.rater, number)


@router.post("/api/validate/figures/{mode}/{number}")
def answer_figure(
    study: CurrentStudy, mode: Mode, number: int, form: reviews.Review
) -> dict[str, str]:
    state, _ = reviews.save_review(study, _locate(study, "figures", mode, number).key, form, mode)
    return onward(study, "figures", mode, form.rater, number) if form.done else {"state": state}


@router.post("/api/validate/stages/{mode}/{number}")
def answer_stage(
    study: CurrentStudy, mode: Mode, number: int, form: stages.StageReview
) -> dict[str, str]:
    stages.save_stage(study, _locate(study, "stages", mode, number).key, form, mode)
    return onward(study, "stages", mode, form.rater, number)


@router.delete("/api/validate/figures/{mode}/{number}/draft")
def discard(study: CurrentStudy, mode: Mode, number: int, form: Signed) -> dict[str, str]:
    reviews.discard_draft(study, _locate(study, "figures", mode, number).key, form.rater, mode)
    return {}


@router.delete("/api/validate/{task}/{mode}/{number}/answers/{answer_id}")
def withdraw(
    study: CurrentStudy, task: RatedTask, mode: Mode, number: int, answer_id: int
) -> dict[str, str]:
    key = _locate(study, task, mode, number).key
    if task == "scribbles":
        labels.withdraw_label(study, key, answer_id)
    else:
        reviews.withdraw_review(study, key, answer_id, task)
    return {}


def onward(study: Study, task: RatedTask, mode: Mode, rater: str, last: int = 0) -> dict[str, str]:
    """Give the page that a person goes on to, after answering case `last`."""
    if mode == "blind":
        following = sampling.next_to_rate(sampling.list_offered(study, task, rater), last)
        end = "sample"
    else:
        keys = (case.key for case in list_disputes(study, task, rater).unsettled)
        following, end = sampling.next_after(keys, last), "disputes"
    path = f"/validate/{task}/" + (f"{mode}/{following}" if following else end)
    return {"go": address_for(rater, path, **({"last": last} if last or not following else {}))}


def _is_held(study: Study, subject: Subject) -> bool:
    return bool(list_unwiped(study, [subject.drawing_id]))


def _locate(study: Study, task: RatedTask, mode: Mode, number: int) -> Subject:
    find = sampling.find_sampled if mode == "blind" else find_subject
    return find(study, task, number)


def _alone(study: Study, subject: Subject) -> tuple[Drawing, float]:
    drawing = get_drawing(study, subject.drawing_id)
    return stroke_alone(study, drawing, subject.key)


def _stroke_page(
    request: Request, study: Study, subject: Subject, given: Answer | None, **values: object
) -> Response:
    """`given` is the answer that stands: the rater's own, or the settled one."""
    data = {
        "api": f"/api{request.url.path}",
        "classes": [say(entry.name) for entry in CLASSES],
        "replaces": given and given.id,
    }
    values |= {"task": "scribbles", "given": given, "share": _alone(study, subject)[1]}
    return page(request, "validate/stroke.html", status=200, data=data, **values)


def _figure_page(
    request: Request, study: Study, subject: Subject, sheet: sheets.Sheet, **values: object
) -> Response:
    data = describe_form(get_drawing(study, subject.drawing_id), sheet, f"/api{request.url.path}")
    values |= {"task": "figures", "sheet": sheet}
    return page(request, "validate/figure.html", status=200, data=data, **values)


def _stage_page(
    request: Request, study: Study, subject: Subject, given: StagingRow | None, **values: object
) -> Response:
    drawing = get_drawing(study, subject.drawing_id)
    data = describe_stage_form(drawing, given, f"/api{request.url.path}")
    values |= {"task": "stages", "given": given}
    return page(request, "validate/stage.html", status=200, data=data, **values)
