"""Keeping an observer's page true to its drawing, whoever changes that and from wherever."""

import asyncio
import time
import zlib
from contextlib import suppress
from typing import Annotated, Literal, NamedTuple

import orjson
from fastapi import APIRouter, Query
from fastapi.responses import Response
from pydantic import BaseModel
from starlette.concurrency import run_in_threadpool

from scribblescope.study.records.drawings import get_drawing
from scribblescope.study.records.strokes import list_changes
from scribblescope.study.store.rows import DrawingRow
from scribblescope.web.live import describe_strokes
from scribblescope.web.state import CurrentStudio, Json, Studio

router = APIRouter()

_WAIT_SECONDS = 10
_LOOK_SECONDS = 1  # only a recorder announces its changes; the others are found by looking
_IN_HEADING = ("uid", "code", "name", "date", "age_months", "task", "excluded", "scoring")


class Whereabouts(NamedTuple):
    """The number of the device that was given a page, and how far it can be trusted to be here."""

    device: int
    state: Literal["open", "opening", "sending", "silent"]


class Known(BaseModel):
    """What the observer has already: these are the values of its last answer."""

    after: int = -1
    answers: int | None = None
    heading: int | None = None


@router.get("/api/drawings/{drawing_id}/strokes")
async def watch(
    studio: CurrentStudio, drawing_id: int, known: Annotated[Known, Query()]
) -> Response:
    """Answer with what the observer lacks, waiting a while if that is nothing."""
    deadline = time.monotonic() + _WAIT_SECONDS
    while True:
        signal = studio.live.signal(drawing_id)
        news, state = await run_in_threadpool(_look, studio, drawing_id, known)
        if news or studio.live.closing or time.monotonic() > deadline:
            return Response(orjson.dumps(state), media_type="application/json")
        with suppress(TimeoutError):
            await asyncio.wait_for(signal.wait(), _LOOK_SECONDS)


def whereabouts(studio: Studio, uid: str) -> Whereabouts | None:
    """Say how a page stands on the device that holds it, going by what that device has said."""
    if not (device := studio.devices.holding(uid)):
        return None
    if not device.online:
        return Whereabouts(device.number, "silent")
    if device.report.showing != uid:
        return Whereabouts(device.number, "opening")
    return Whereabouts(device.number, "sending" if device.report.unsent else "open")


def follow_from(studio: Studio, drawing: DrawingRow) -> Json:
    """Give a checksum of all that the page's heading depends on, and the page that came next."""
    uid, live = drawing["uid"], studio.live
    following = live.turned_to(uid)
    facts: list[object] = [value for name, value in drawing.items() if name in _IN_HEADING]
    facts += [whereabouts(studio, uid), live.was_left(uid), following, studio.worker.stroke_error]
    return {"heading": zlib.crc32(repr(facts).encode()), "following": following and following.id}


def _look(studio: Studio, drawing_id: int, known: Known) -> tuple[bool, Json]:
    drawing = get_drawing(studio.study, drawing_id)
    changes = list_changes(studio.study, drawing_id, known.after, known.answers)
    state = describe_strokes(studio.study, drawing_id, changes.strokes)
    state |= {"latest": changes.latest, "answers": changes.answers, "uid": drawing["uid"]}
    state |= follow_from(studio, drawing)
    news = changes.strokes or changes.latest != known.after
    return bool(news) or known.heading not in (None, state["heading"]), state
