"""The drawings in an ink file, with all that the file says of them, checked and ready to store.

A studio recording says the most: its visit, what was left out, the recorder's log and every label.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import sha256
from math import hypot
from typing import Annotated, Any, Literal

import orjson
from pydantic import ConfigDict, Field, ValidationError

from scribblescope.core.errors import InputError
from scribblescope.core.text import decode_text
from scribblescope.core.wording import say
from scribblescope.ink.formats import recording
from scribblescope.ink.formats.recording import stroke_record
from scribblescope.ink.model import Drawing
from scribblescope.ink.options import ReadOptions
from scribblescope.ink.reading import parse_ink
from scribblescope.study.records.fields import Form, Line, explain
from scribblescope.study.records.labels import ClassId, SavedLabel
from scribblescope.study.records.visits import Visit


class StrokeHistory(Form):
    """What is known of a stroke besides its shape."""

    id: Line | None = None
    left_out: Literal["undone", "palm", "excluded"] | None = None
    reason: Line | None = None
    file_number: Annotated[int, Field(gt=-(2**63), lt=2**63)] | None = None
    pointer: Line | None = None
    cancelled: bool | None = None
    prompt: ClassId | None = None
    labels: tuple[SavedLabel, ...] = ()


class LoggedEvent(Form):
    model_config = ConfigDict(extra="allow")

    type: Line
    id: Line


class _About(Visit):
    kind: Line | None = None
    study_day: int | None = None  # all that an export without names says of the date


class _Saved(Form):
    about: _About = _About()
    left_out: Any = None
    reason: Line | None = None
    strokes: list[StrokeHistory]
    events: tuple[LoggedEvent, ...] = ()


@dataclass(frozen=True)
class Arrival:
    """`ink` has every stroke, even those that `histories` leave out. `counted` has the others."""

    ink: Drawing
    counted: Drawing
    histories: list[StrokeHistory]
    visit: Visit = field(default_factory=Visit)
    events: tuple[LoggedEvent, ...] = ()
    kind: Literal["imported", "collected"] = "imported"
    excluded: str | None = None
    screen_diagonal_px: float | None = None
    is_recording: bool = False

    @cached_property
    def digest(self) -> str:
        """Of the counted strokes, whatever the format that they came in."""
        records = [stroke_record(stroke) for stroke in self.counted.strokes]
        return sha256(orjson.dumps([records, self.counted.units])).hexdigest()

    @property
    def shapes(self) -> list[int]:
        """A hash of each stroke's points, as `index_strokes` makes them."""
        return [hash((*stroke.x.tolist(), *stroke.y.tolist())) for stroke in self.ink.strokes]


def read_arrivals(data: bytes, name: str, options: ReadOptions) -> list[Arrival]:
    """Read any ink file. A fault anywhere in it raises `InputError`."""
    drawings = parse_ink(data, name, options)
    document = None
    if recording.FORMAT.encode() in data.replace(b"\0", b""):  # zeros, as in UTF-16
        with suppress(orjson.JSONDecodeError, InputError):
            document = orjson.loads(decode_text(data))
    if isinstance(document, dict) and document.get("format") == recording.FORMAT:
        return list(_read_recording(document["drawings"], name))
    return [
        Arrival(ink, ink, [StrokeHistory(file_number=number) for number in ink.numbers])
        for ink in drawings
        if ink.strokes
    ]


def _read_recording(records: list[dict[str, Any]], name: str) -> Iterator[Arrival]:
    for number, record in enumerate(records, 1):
        try:
            arrival = _read_drawing({"name": str(number), **record})
        except (InputError, ValidationError) as error:
            cause = error.cause if isinstance(error, InputError) else explain(error)
            raise InputError(
                say("drawing {number}: {cause}", number=number, cause=cause), name
            ) from None
        if arrival.ink.strokes:
            yield arrival


def _read_drawing(record: dict[str, Any]) -> Arrival:
    counted, saved = recording.read_drawing(record), _Saved.model_validate(record)
    whole = record | {"strokes": [stroke | {"left_out": None} for stroke in record["strokes"]]}
    about, diagonal = saved.about, None
    if record.get("mm_per_unit") and about.screen_width_mm and about.screen_height_mm:
        # Keep the pixels, as the recorder did, so that the screen's size can still be corrected.
        diagonal = hypot(about.screen_width_mm, about.screen_height_mm) / record["mm_per_unit"]
        whole["mm_per_unit"] = None
    ink = recording.read_drawing(whole)
    if about.date is None and about.study_day is not None:
        ink = replace(ink, visit=f"day {about.study_day}")
    return Arrival(
        ink,
        counted,
        saved.strokes,
        about,
        tuple(event for event in saved.events if event.type != "stroke"),
        "collected" if about.kind == "collected" else "imported",
        (saved.reason or "excluded") if saved.left_out else None,
        diagonal,
        is_recording=True,
    )
