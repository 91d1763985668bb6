"""The recorder's page and calls. Joined devices reach these too, so they reveal no result."""

import asyncio
from dataclasses import asdict
from typing import Annotated

from fastapi import APIRouter, Body, HTTPException, Query, Request
from fastapi.responses import Response
from starlette.concurrency import run_in_threadpool

from scribblescope.core.wording import text
from scribblescope.scribbles.class_pictures import class_picture
from scribblescope.scribbles.kellogg import CLASSES
from scribblescope.study.records.drawings import find_recording, turn_page
from scribblescope.study.records.events import Event, append_event
from scribblescope.study.records.labels import ClassId
from scribblescope.study.records.strokes import list_strokes
from scribblescope.study.store.database import Record
from scribblescope.study.store.rows import (
    DrawingRow,
    StoredDrawing,
)
from scribblescope.web.live import describe_changes
from scribblescope.web.rendering import page
from scribblescope.web.state import CurrentStudio, Studio, device_of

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


@router.get("/record/{uid}")
def recorder(
    request: Request,
    studio: CurrentStudio,
    uid: str,
    beside: bool = False,
    classes: Annotated[list[ClassId] | None, Query()] = None,
    each: Annotated[int, Query(ge=1, le=1000)] = 10,
) -> Response:
    collecting = _own_recording(request, studio, uid)["kind"] == "collected"
    data: Record = {"uid": uid, "onDevice": bool(device_of(request))}
    if collecting:
        wanted = [CLASSES[number] for number in classes] if classes else CLASSES[1:]
        data |= {"classes": [asdict(entry) for entry in wanted], "each": each}
    mode = "collect" if collecting else "beside" if beside else "child"
    return page(request, "recorder.html", data=data, mode=mode, colours=COLOURS, brushes=BRUSHES)


@router.get("/api/recordings/{uid}")
def ink_so_far(request: Request, studio: CurrentStudio, uid: str) -> Record:
    strokes = list_strokes(studio.study, _own_recording(request, studio, uid)["id"])
    fields = ("id", "x", "y", "colour", "brush_size", "prompt")
    on_page = (stroke for stroke in strokes if stroke["left_out"] in (None, "excluded"))
    return {"strokes": [{name: stroke.get(name) for name in fields} for stroke in on_page]}


@router.post("/api/recordings/{uid}/events")
async def save_event(
    studio: CurrentStudio, uid: str, study: str, event: Annotated[Event, Body()]
) -> Record:
    """A device may still append to a page that it no longer holds: those are its late strokes."""
    if study != studio.study.uid:
        raise HTTPException(409, text("error.other_study"))
    loop = asyncio.get_running_loop()

    def save() -> None:
        # Observers hear before the disk is flushed, which is slow; the recorder only afterwards.
        with studio.study.transaction():
            drawing_id = append_event(studio.study, uid, event)
            changes = describe_changes(studio.study, drawing_id)
            loop.call_soon_threadsafe(studio.live.announce, drawing_id, changes)

    await run_in_threadpool(save)
    return {"saved": event.id}


@router.post("/api/recordings/{uid}/next")
async def next_page(request: Request, studio: CurrentStudio, uid: str) -> Record:
    drawing = await run_in_threadpool(_own_recording, request, studio, uid)
    following = await start_next_page(studio, drawing)
    return {"go": f"/record/{following['uid']}"}


async def start_next_page(studio: Studio, drawing: StoredDrawing) -> DrawingRow:
    """Add a page to the visit, and take the recorder and its observers there."""
    following = await run_in_threadpool(turn_page, studio.study, drawing["uid"])
    studio.devices.move_on(drawing["uid"], following["uid"])
    studio.live.next_page[drawing["id"]] = following["id"]
    studio.live.announce(drawing["id"])
    return following


@router.post("/api/recordings/{uid}/finish")
def finish(request: Request, studio: CurrentStudio, uid: str) -> Record:
    drawing = _own_recording(request, studio, uid)
    studio.devices.move_on(uid, None)
    return {"go": "/" if device_of(request) else f"/drawings/{drawing['id']}"}


@router.get("/classes/{class_id}.svg")
def picture_of_class(class_id: ClassId) -> Response:
    cached = {"Cache-Control": "max-age=3600"}
    return Response(class_picture(class_id), headers=cached, media_type="image/svg+xml")


def _own_recording(request: Request, studio: Studio, uid: str) -> StoredDrawing:
    device = device_of(request)
    if device and device.recording != uid:
        raise HTTPException(403, text("devices.not_yours"))
    return find_recording(studio.study, uid)
