"""Children, their visits, and the ways in which drawings reach them."""

from datetime import date
from functools import partial
from typing import Annotated, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Query, Request
from fastapi.responses import Response
from pydantic import Field

from scribblescope.core.alphabet import plain_letters
from scribblescope.ink.formats.table.columns import parse_columns
from scribblescope.ink.options import ReadOptions, parse_lifts
from scribblescope.study.records import children, visits
from scribblescope.study.records.drawings import list_drawings, start_recording
from scribblescope.study.records.erasure import erase_child
from scribblescope.study.records.fields import Day, Form, Line
from scribblescope.study.records.imports import import_ink
from scribblescope.study.records.labels import ClassId, count_examples
from scribblescope.study.records.own_columns import list_own_columns, list_own_values
from scribblescope.study.store.copies import list_copies
from scribblescope.study.store.rows import ChildRow
from scribblescope.web.listing import list_rows
from scribblescope.web.rendering import page
from scribblescope.web.routes.uploads import take_upload
from scribblescope.web.state import CurrentStudio, CurrentStudy, FileBody, Json
from scribblescope.web.viewer import screen_stages

router = APIRouter()


class NewRecording(visits.Visit):
    date: Day
    where: Literal["here", "second", "beside"] | int = "here"  # a number is a joined device's


class NewCollection(Form):
    code: Line
    classes: Annotated[list[ClassId], Field(min_length=1)]
    each: Annotated[int, Field(ge=1, le=1000)]


class InkChoices(Form):
    svc_order: Literal["xy", "yx"] | None = None
    time_unit: Line | None = None
    y_axis: Literal["down", "up"] | None = None
    lifts: Line | None = None
    other_columns: Line | None = None
    units: Literal["px", "mm"] | None = None
    x: Line | None = None
    y: Line | None = None
    t: Line | None = None

    def to_read_options(self) -> ReadOptions:
        return ReadOptions(
            columns=self.model_dump(include={"x", "y", "t"}, exclude_none=True)
            | parse_columns(self.other_columns or ""),
            lifts=parse_lifts(self.lifts),
            y_axis=self.y_axis,
            svc_order=self.svc_order,
            time_unit=self.time_unit,
            units=self.units,
        )


class InkUpload(visits.Visit, InkChoices):
    name: str


@router.get("/children")
def children_page(request: Request, study: CurrentStudy, search: str = "") -> Response:
    everyone = children.list_children(study)
    named = request.query_params.getlist("unreached")
    wanted = plain_letters(search).replace(",", " ").split()
    found = [row for row in everyone if all(word in _searched(row) for word in wanted)]
    with_names = any(row["name"] for row in everyone)
    return page(
        request,
        "children.html",
        listing=list_rows(request, found, "name" if with_names else "code"),
        with_names=with_names,
        own_columns=list_own_columns(study),
        everyone=len(everyone),
        search=search,
        unreached=[path for path in list_copies(study.path, study.uid) if path.name in named],
        groups=children.list_groups(study),
    )


@router.get("/children/{child_id}")
def child_page(request: Request, study: CurrentStudy, child_id: int) -> Response:
    drawings = list_drawings(study, child_id)
    return page(
        request,
        "child.html",
        child=children.get_child(study, child_id),
        own_values=list_own_values(study, child_id),
        visits=visits.list_visits(study, child_id),
        drawings=drawings,
        withheld=screen_stages(request, drawings),
        setup=visits.last_setup(study) or {},
        groups=children.list_groups(study),
    )


@router.post("/api/children")
def add_child(study: CurrentStudy, child: children.Child) -> Json:
    return {"go": f"/children/{children.save_child(study, child)}"}


@router.put("/api/children/{child_id}")
def change_child(study: CurrentStudy, child_id: int, child: children.Child) -> Json:
    children.save_child(study, child, child_id)
    return {}


@router.delete("/api/children/{child_id}")
def delete_child(study: CurrentStudy, child_id: int) -> Json:
    unreached = [path.name for path in erase_child(study, child_id)]
    return {"go": f"/children?{urlencode({'unreached': unreached}, doseq=True)}".rstrip("?")}


@router.put("/api/visits/{visit_id}")
def change_visit(study: CurrentStudy, visit_id: int, visit: visits.Visit) -> Json:
    visits.change_visit(study, visit_id, visit)
    return {}


@router.post("/api/children/{child_id}/recordings")
def record(studio: CurrentStudio, child_id: int, form: NewRecording) -> Json:
    device = studio.devices.numbered(form.where) if isinstance(form.where, int) else None
    drawing = start_recording(studio.study, child_id, form)
    if device:
        studio.devices.send(device, drawing["uid"])
    if form.where == "here":
        return {"go": f"/record/{drawing['uid']}"}
    return {"go": f"/drawings/{drawing['id']}" + ("" if device else f"?view={form.where}")}


@router.post("/api/children/{child_id}/ink")
def upload_ink(
    studio: CurrentStudio, child_id: int, data: FileBody, form: Annotated[InkUpload, Query()]
) -> Json:
    add = partial(import_ink, studio.study, child_id, form, options=form.to_read_options())
    answer = take_upload(data, form.name, add)
    studio.worker.wake()
    return answer


@router.get("/collect")
def collect_page(request: Request, study: CurrentStudy) -> Response:
    return page(request, "collect.html", examples=count_examples(study))


@router.post("/api/collections")
def collect(study: CurrentStudy, form: NewCollection) -> Json:
    visit = visits.Visit(date=date.today(), task=visits.COLLECTING_TASK)
    with study.transaction():
        known = children.find_child(study, form.code)
        who = known["id"] if known else children.save_child(study, children.Child(code=form.code))
        drawing = start_recording(study, who, visit, "collected")
    query = urlencode({"classes": form.classes, "each": form.each}, doseq=True)
    return {"go": f"/record/{drawing['uid']}?{query}"}


def _searched(child: ChildRow) -> str:
    return plain_letters(f"{child['code']} {child['name'] or ''} {child['group_name'] or ''}")
