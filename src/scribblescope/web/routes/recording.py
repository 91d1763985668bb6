"""The recorder's page and calls. Joined devices reach these too, so they reveal no result."""

import time
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Body, HTTPException, Query, Request
from fastapi.responses import RedirectResponse, Response
from starlette.concurrency import run_in_threadpool

from scribblescope.core.wording import say, text
from scribblescope.scribbles.class_pictures import class_picture
from scribblescope.scribbles.kellogg import CLASSES
from scribblescope.study.records.drawings import find_recording, is_recording, turn_page
from scribblescope.study.records.events import Event, append_event
from scribblescope.study.records.fields import Form
from scribblescope.study.records.free_ink import stage_if_free
from scribblescope.study.records.labels import ClassId
from scribblescope.study.records.strokes import canvas_of, list_strokes
from scribblescope.study.store.database import StorageError
from scribblescope.study.store.rows import StoredDrawing
from scribblescope.web.devices import Report
from scribblescope.web.live import Page
from scribblescope.web.rendering import page
from scribblescope.web.state import CurrentStudio, Json, Studio, device_of

router = APIRouter()

COLOURS = {
    "black": "#22262b",
    "red": "#d9382c",
    "orange": "#f08a1c",
    "green": "#2c9a4b",
    "blue": "#2563d4",
    "purple": "#8a44c2",
}
BRUSHES = {"thin": 4, "medium": 10, "thick": 22}


class Finishing(Form):
    """`anyway` takes a page from a device that may hold strokes of it."""

    anyway: bool = False


@router.get("/record/{uid}")
def recorder(
    request: Request,
    studio: CurrentStudio,
    uid: str,
    beside: bool = False,
    classes: Annotated[list[ClassId] | None, Query()] = None,
    each: Annotated[int, Query(ge=1, le=1000)] = 10,
) -> Response:
    if device_of(request) and _page_for(request, studio, uid) != uid:
        return RedirectResponse("/", 303)
    collecting = find_recording(studio.study, uid)["kind"] == "collected"
    studio.live.open_page(uid)
    data: Json = {"uid": uid, "onDevice": bool(device_of(request))}
    if collecting:
        wanted = [CLASSES[number] for number in classes] if classes else CLASSES[1:]
        asked = [
            {"id": c.id, "name": say(c.name), "description": say(c.description)} for c in wanted
        ]
        data |= {"classes": asked, "each": each}
    mode = "collect" if collecting else "beside" if beside else "child"
    return page(request, "recorder.html", data=data, mode=mode, colours=COLOURS, brushes=BRUSHES)


@router.get("/api/recordings/{uid}")
def ink_so_far(request: Request, studio: CurrentStudio, uid: str) -> Json:
    drawing = _own_recording(request, studio, uid)
    strokes = list_strokes(studio.study, drawing["id"])
    fields = ("id", "x", "y", "colour", "brush_size", "prompt")
    on_page = (stroke for stroke in strokes if stroke["left_out"] in (None, "excluded"))
    return {
        "strokes": [{name: stroke.get(name) for name in fields} for stroke in on_page],
        "canvas": canvas_of(drawing),
    }


@router.get("/api/assignment")
def assignment(
    request: Request, studio: CurrentStudio, showing: str | None = None, unsent: int = 0
) -> Json:
    """Hear how a recorder or a waiting device stands, and say which page it should show."""
    if device := device_of(request):
        device.report = Report(showing, unsent, time.monotonic())
    uid = _page_for(request, studio, showing)
    return {"uid": uid, "go": f"/record/{uid}" if uid else "/"}


@router.post("/api/recordings/{uid}/events")
async def save_event(
    studio: CurrentStudio, uid: str, study: str, event: Annotated[Event, Body()]
) -> Json:
    """A device may still append to a page that it no longer holds: those are its late strokes."""
    if study != studio.study.uid:
        raise HTTPException(409, text("error.other_study"))
    studio.live.announce(await run_in_threadpool(append_event, studio.study, uid, event))
    return {"saved": event.id}


@router.post("/api/recordings/{uid}/next")
def next_page(request: Request, studio: CurrentStudio, uid: str) -> Json:
    _own_recording(request, studio, uid)
    return {"go": f"/record/{turn_to_next(studio, uid, from_device=bool(device_of(request))).uid}"}


def turn_to_next(studio: Studio, uid: str, *, from_device: bool = False) -> Page:
    """Add a page to the visit, and take the recorder and its observers there."""
    if not from_device:
        _require_answer(studio, uid)
    drawing = turn_page(studio.study, uid)
    _close_page(studio, uid)
    following = Page(drawing["id"], drawing["uid"])
    studio.devices.move_on(uid, following.uid)
    studio.live.leave_page(uid, following)
    return following


@router.post("/api/recordings/{uid}/finish")
def finish(
    request: Request, studio: CurrentStudio, uid: str, form: Finishing | None = None
) -> Json:
    """End a recording. A page that has been deleted or taken back can be left all the same."""
    device = device_of(request)
    if (device and device.recording != uid) or not is_recording(studio.study, uid):
        return {"go": "/"}
    if not device and not (form and form.anyway):
        _require_answer(studio, uid)
    studio.devices.move_on(uid, None)
    studio.live.leave_page(uid)
    drawing_id = _close_page(studio, uid)
    return {"go": "/" if device else f"/drawings/{drawing_id}"}


@router.get("/classes/{class_id}.svg")
def picture_of_class(class_id: ClassId) -> Response:
    cached = {"Cache-Control": "max-age=3600"}
    return Response(class_picture(class_id), headers=cached, media_type="image/svg+xml")


def _close_page(studio: Studio, uid: str) -> int:
    """Have a free drawing staged, now that the child is done with it, and give its id."""
    drawing_id = find_recording(studio.study, uid)["id"]
    with suppress(StorageError):  # a full disk must not keep anyone on the page
        stage_if_free(studio.study, [drawing_id])
    studio.worker.wake()
    return drawing_id


def _page_for(request: Request, studio: Studio, showing: str | None) -> str | None:
    """Give the uid of the page that the asking recorder should show, if there still is one."""
    if device := device_of(request):
        uid = device.recording
    else:
        following = studio.live.turned_to(showing) if showing else None
        uid = following.uid if following else showing
        uid = None if uid and studio.live.was_left(uid) else uid
    return uid if uid and is_recording(studio.study, uid) else None


def _require_answer(studio: Studio, uid: str) -> None:
    """Refuse to take a page from a device on which the child may still be drawing unseen."""
    if (device := studio.devices.holding(uid)) and not device.online:
        raise HTTPException(409, text("drawing.device_silent", number=device.number))


def _own_recording(request: Request, studio: Studio, uid: str) -> StoredDrawing:
    device = device_of(request)
    if device and device.recording != uid:
        raise HTTPException(403, text("devices.not_yours"))
    return find_recording(studio.study, uid)
