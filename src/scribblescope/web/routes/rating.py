"""Rating blind and settling disagreements. Neither page is told the child or the model's answer.

A case is rated under its place in the sample, since a drawing's number would hint at its date.
"""

from typing import Literal, TypeVar

from fastapi import APIRouter, Request
from fastapi.responses import RedirectResponse, Response

from scribblescope.core.errors import InputError
from scribblescope.core.wording import text
from scribblescope.figures.goodenough import CODES, keep_consistent
from scribblescope.ink.formats.svg_writing import write_svg
from scribblescope.scribbles.kellogg import CLASSES
from scribblescope.study.models import Task
from scribblescope.study.rating import reviews
from scribblescope.study.rating.cases import Case, list_cases, list_disputes
from scribblescope.study.rating.sampling import list_sample, next_to_rate
from scribblescope.study.records import labels, pictures
from scribblescope.study.records.drawings import get_drawing
from scribblescope.study.records.fields import Form, Line
from scribblescope.study.records.images import encode
from scribblescope.study.records.strokes import stroke_alone
from scribblescope.study.store.database import NotFoundError, Record, Study
from scribblescope.study.store.rows import (
    DrawingRow,
)
from scribblescope.web.rendering import as_picture, page, rater_of
from scribblescope.web.routes.scoring import describe_form
from scribblescope.web.state import CurrentStudy

router = APIRouter()

Mode = Literal["blind", "settle"]
_T = TypeVar("_T")


class StrokeAnswer(Form):
    rater: Line
    class_id: labels.ClassId | None = None


@router.get("/validate/{task}/{mode}/{number}")
def rating_page(
    request: Request, study: CurrentStudy, task: Task, mode: Mode, number: int
) -> Response:
    rater, (drawing, stroke) = rater_of(request), _locate(study, task, mode, number)
    here = f"/validate/{task}/{mode}/{number}"
    values: Record = {"task": task, "mode": mode, "here": here, "answers": {}}
    if mode == "blind":
        if not rater:
            return RedirectResponse(f"/validate/{task}/sample")
        values |= _progress(list_sample(study, task, rater), number)
    else:
        cases = list_cases(study, task)
        case = _only([case for case in cases if case.key == number])
        values |= {"answers": case.raters, "left": len(list_disputes(cases))}
    if stroke:
        given = labels.list_labels(study, stroke["id"]) if mode == "blind" else []
        own = [row for row in given if row["blind"] and row["author"].lower() == rater.lower()]
        data = {"api": f"/api{here}", "classes": [entry.name for entry in CLASSES]}
        share = stroke_alone(study, drawing, stroke["number"])[1]
        return page(request, "validate/stroke.html", data=data, own=own[-1:], share=share, **values)
    start = reviews.own_answer(study, drawing, rater, mode)
    sheet = reviews.Sheet(**start if mode == "blind" else _common_ground(case) | start)
    data = describe_form(drawing, sheet, f"/api{here}")
    return page(request, "validate/figure.html", data=data, sheet=sheet, **values)


@router.get("/validate/{task}/{mode}/{number}/picture")
def picture(
    study: CurrentStudy, task: Task, mode: Mode, number: int, whole: bool = False
) -> Response:
    drawing, stroke = _locate(study, task, mode, number)
    if stroke:
        return as_picture(write_svg(stroke_alone(study, drawing, stroke["number"])[0]).encode())
    if whole:
        return as_picture(encode(pictures.framed_page(study, drawing, with_marks=False)))
    return as_picture(pictures.figure_alone(study, drawing))


@router.post("/api/validate/scribbles/{mode}/{number}")
def answer_stroke(study: CurrentStudy, mode: Mode, number: int, form: StrokeAnswer) -> Record:
    stroke_id = _locate(study, "scribbles", mode, number)[1]["id"]
    if mode == "blind":
        _check_open(study, "scribbles", number, form.rater)
        labels.add_blind_rating(study, stroke_id, form.rater, form.class_id)
        return onward(study, "scribbles", form.rater, number)
    if form.class_id is None:
        raise InputError(text("error.must_decide"))
    labels.settle_stroke(study, stroke_id, form.rater, form.class_id)
    return _next_dispute(study, "scribbles", number)


@router.post("/api/validate/figures/{mode}/{number}")
def answer_figure(study: CurrentStudy, mode: Mode, number: int, form: reviews.Review) -> Record:
    if mode == "blind":
        _check_open(study, "figures", number, form.rater)
    reviews.save_review(study, _locate(study, "figures", mode, number)[0]["id"], form, mode)
    if not form.done:
        return {}
    if mode == "blind":
        return onward(study, "figures", form.rater, number)
    return _next_dispute(study, "figures", number)


def onward(study: Study, task: Task, rater: str, after: int = 0) -> Record:
    following = next_to_rate(list_sample(study, task, rater), after)
    return {"go": f"/validate/{task}/" + (f"blind/{following}" if following else "sample?done=1")}


def _locate(study: Study, task: Task, mode: Mode, number: int) -> tuple[DrawingRow, Record]:
    """Give the drawing and the stroke, which is empty for a figure."""
    if mode == "blind":
        kind = "stroke_id IS NULL" if task == "figures" else "stroke_id NOT NULL"
        entry = study.row(f"SELECT * FROM sampled WHERE id = ? AND {kind}", number)
        number = entry["stroke_id"] or entry["drawing_id"]
    if task == "figures":
        return get_drawing(study, number), {}
    stroke = study.row("SELECT * FROM strokes WHERE id = ?", number)
    return get_drawing(study, stroke["drawing_id"]), stroke


def _only(found: list[_T]) -> _T:
    if not found:
        raise NotFoundError(text("error.not_found"))
    return found[0]


def _progress(sample: list[Record], number: int) -> Record:
    at = _only([at for at, row in enumerate(sample) if row["id"] == number])
    return {
        "place": at + 1,
        "size": len(sample),
        "done": sum(row["answered"] for row in sample),
        "previous": sample[at - 1]["id"] if at else None,
        "following": next_to_rate(sample, number),
    }


def _check_open(study: Study, task: Task, number: int, rater: str) -> None:
    if not _only([row for row in list_sample(study, task, rater) if row["id"] == number])["open"]:
        raise InputError(text("validate.closed"))


def _common_ground(case: Case) -> Record:
    """Tick what all who were sure agree on, and put the rest first."""
    columns = zip(CODES, *(answer.values for answer in case.raters.values()), strict=True)
    given = {code: set(values) for code, *values in columns}
    return {
        "ticked": set(keep_consistent([code for code in CODES if given[code] - {None} == {1}])),
        "first": [code for code in CODES if given[code] not in ({0}, {1})],
    }


def _next_dispute(study: Study, task: Task, after: int) -> Record:
    keys = [case.key for case in list_disputes(list_cases(study, task))]
    following = min(keys, key=lambda key: (key <= after, key), default=None)
    return {"go": f"/validate/{task}/" + (f"settle/{following}" if following else "disputes")}
