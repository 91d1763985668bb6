"""The recorder's append-only log: what an event holds, and how it is added."""

import logging
from math import hypot
from typing import Annotated, Literal

import orjson
from pydantic import BaseModel, ConfigDict, Field

from scribblescope.core.errors import ScribblescopeError
from scribblescope.ink.formats.recording import read_stroke
from scribblescope.ink.model import Drawing
from scribblescope.scribbles.classifier import classify
from scribblescope.study.models import stroke_model
from scribblescope.study.records.drawings import find_recording, mark_changed
from scribblescope.study.records.labels import ClassId, add_prediction, add_prompt
from scribblescope.study.records.strokes import add_stroke, canvas_of
from scribblescope.study.store.database import Record, StorageError, Study
from scribblescope.study.store.rows import StoredDrawing

Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")]
Colour = Annotated[str, Field(pattern=r"^#[0-9a-f]{6}$")]
Size = Annotated[float, Field(gt=0, lt=100_000)]

_TRUE_TO_SCALE = 0.98


class _Event(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    id: Name
    time: Annotated[float, Field(ge=0, lt=1e14)]  # the recorder's clock, in ms since 1970


class Canvas(_Event):
    type: Literal["canvas"]
    width: Size
    height: Size
    screen_width: Size
    screen_height: Size
    pixel_ratio: Size


class Brush(_Event):
    type: Literal["brush"]
    colour: Colour
    brush_size: Size


class Retraction(_Event):
    """Takes back an earlier stroke: the undo button, or a touch that proved to be a palm."""

    type: Literal["undo", "palm"]
    stroke: Name


class Ink(_Event):
    type: Literal["stroke"]
    pointer: Literal["pen", "touch", "mouse", "unknown"]
    colour: Colour
    brush_size: Size
    cancelled: bool = False
    palm: bool = False
    prompt: ClassId | None = None
    zoom: Annotated[float, Field(gt=0, le=1)] | None = None  # if the page was shown shrunk
    x: list[float]
    y: list[float]
    t: list[float]  # ms after `time`
    pressure: list[float] | None = None
    tilt_x: list[float] | None = None
    tilt_y: list[float] | None = None


Event = Annotated[Canvas | Brush | Retraction | Ink, Field(discriminator="type")]


def append_event(study: Study, uid: str, event: Event) -> int:
    """Save one event and what follows from it, and give the drawing's id.

    The event is on disk when this returns. One that was saved before is ignored, so a recorder
    may send it again whenever it is in doubt.
    """
    with study.transaction():
        drawing = find_recording(study, uid)
        drawing_id: int = drawing["id"]
        if _event_id(study, drawing_id, event.id):
            return drawing_id
        if (origin := drawing["clock_origin"]) is None:
            origin = event.time
            study.update("drawings", drawing_id, clock_origin=event.time)
        data = event.model_dump(exclude={"type"}, exclude_none=True)
        data["time"] = round(event.time - origin, 3)
        if isinstance(event, Ink):
            _append_ink(study, drawing, event, data)
            return drawing_id
        encoded = orjson.dumps(data).decode()
        study.insert("events", drawing_id=drawing_id, uid=event.id, type=event.type, data=encoded)
        if isinstance(event, Canvas):
            _resize(study, drawing, event)
        elif isinstance(event, Retraction):
            study.run(
                "UPDATE strokes SET left_out = ?, reason = NULL WHERE id = ?",
                "undone" if event.type == "undo" else "palm",
                _event_id(study, drawing_id, event.stroke),
            )
            mark_changed(study, drawing_id)
    return drawing_id


def _event_id(study: Study, drawing_id: int, uid: str) -> int | None:
    found = study.value("SELECT id FROM events WHERE drawing_id = ? AND uid = ?", drawing_id, uid)
    return found and int(found)


def _append_ink(study: Study, drawing: StoredDrawing, event: Ink, data: Record) -> None:
    start = data.pop("time")
    data["t"] = [round(start + offset, 3) for offset in event.t]
    for channel in _unmeasured(event):
        data.pop(channel, None)
    stroke = read_stroke(data)
    stroke_id = add_stroke(study, drawing["id"], data, "palm" if data.pop("palm") else None)
    try:
        model, version = stroke_model(study)
        [prediction] = classify(
            Drawing([stroke], canvas=canvas_of(drawing), units="px"), model=model
        )
    except StorageError:
        raise
    except Exception as error:  # a child's stroke cannot be had again, so it is saved regardless
        study.update("drawings", drawing["id"], reclassify=1)
        if not isinstance(error, ScribblescopeError):
            logging.getLogger(__name__).exception("A stroke was saved without a class")
    else:
        add_prediction(study, stroke_id, prediction, version)
    if (event.zoom or 1) < _TRUE_TO_SCALE and not event.palm:
        # The hand moved less than the page says, so the screen's size no longer gives millimetres.
        study.update("drawings", drawing["id"], screen_diagonal_px=None)
    if event.prompt is not None:
        add_prompt(study, stroke_id, event.prompt)
    mark_changed(study, drawing["id"])


def _unmeasured(event: Ink) -> list[str]:
    """Name the channels that hold only what browsers report when there is no sensor."""
    names = []
    levels = set(event.pressure or ())
    if event.pointer == "mouse" or levels <= {0, 0.5} or levels == {1}:
        names.append("pressure")
    if not any(event.tilt_x or ()) and not any(event.tilt_y or ()):
        names += ["tilt_x", "tilt_y"]
    return names


def _resize(study: Study, drawing: StoredDrawing, event: Canvas) -> None:
    """Once there is ink the page only grows, so that it holds every stroke."""
    if study.value("SELECT 1 FROM strokes WHERE drawing_id = ?", drawing["id"]):
        width = max(event.width, drawing["width"] or 0)
        height = max(event.height, drawing["height"] or 0)
        diagonal = drawing["screen_diagonal_px"]
    else:
        width, height = event.width, event.height
        diagonal = hypot(event.screen_width, event.screen_height)
    study.update("drawings", drawing["id"], width=width, height=height, screen_diagonal_px=diagonal)
