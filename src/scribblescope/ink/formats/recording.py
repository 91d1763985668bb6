"""The studio's own JSON format, described in docs/study-files.md.

A recording keeps all that happened, including strokes that were undone or excluded. Those carry
`left_out`, and the reader passes over them so that they never enter a count.
"""

from collections.abc import Iterable, Mapping
from typing import Any, BinaryIO

import orjson

from scribblescope.core.errors import InputError
from scribblescope.core.wording import say
from scribblescope.ink.formats.quickdraw import list_labels
from scribblescope.ink.model import CHANNELS, MAX_VALUE, Drawing, Stroke

FORMAT = "scribblescope-recording"
VERSION = 1

Record = dict[str, Any]


def read_recording(document: Mapping[str, Any]) -> list[Drawing]:
    """Read the drawings of a parsed recording, without what it marks as left out."""
    version = document.get("version")
    if type(version) not in (int, float) or not version or version < 1:
        raise InputError(say("the recording needs a version number"))
    if version > VERSION:
        raise InputError(
            say(
                "the recording has format version {version} and this scribblescope reads up to "
                "{known}; update scribblescope",
                version=version,
                known=VERSION,
            )
        )
    drawings = []
    for number, record in enumerate(_records(document, "drawings"), 1):
        if record.get("left_out"):
            continue
        try:
            drawings.append(read_drawing({"name": str(number), **record}))
        except InputError as error:
            raise InputError(
                say("drawing {number}: {cause}", number=number, cause=error.cause)
            ) from None
    drawings = [drawing for drawing in drawings if drawing.strokes]
    if not drawings:
        raise InputError(
            say("the recording has no strokes, or all of them were undone or excluded")
        )
    return drawings


def read_drawing(record: Mapping[str, Any]) -> Drawing:
    """Build one drawing from its counted strokes, in millimetres where the scale is known."""
    mm_per_unit = _size(record.get("mm_per_unit"), "mm_per_unit")
    scale = mm_per_unit or 1.0
    strokes = []
    for number, entry in enumerate(_records(record, "strokes"), 1):
        if entry.get("left_out"):
            continue
        try:
            strokes.append(read_stroke(entry, scale))
        except InputError as error:
            raise InputError(
                say("stroke {number}: {cause}", number=number, cause=error.cause)
            ) from None
    canvas = None
    if (sides := record.get("canvas")) is not None:
        if not isinstance(sides, list) or len(sides) != 2:
            raise InputError(say("canvas must be a width and a height"))
        width, height = (scale * (_size(side, "canvas") or 0) for side in sides)
        canvas = (width, height)
    units: Any = "mm" if mm_per_unit else record.get("units")
    about = record["about"] if isinstance(record.get("about"), dict) else {}
    child, visit = (
        None if about.get(key) is None else str(about[key]) for key in ("child", "date")
    )
    name = str(record["name"])
    return Drawing(
        strokes,
        name=name,
        child=child,
        visit=visit,
        about=list_labels(about),
        canvas=canvas,
        units=units,
    )


def read_stroke(record: Mapping[str, Any], scale: float = 1.0) -> Stroke:
    """Build one stroke, with its lengths multiplied by `scale`."""
    channels: Record = {name: record.get(name) for name in CHANNELS}
    for name, values in channels.items():
        if values is None and name not in ("x", "y"):
            continue
        if not _is_numbers(values):
            raise InputError(say("{name} must be a list of numbers", name=name))
        if scale != 1 and name in ("x", "y"):
            channels[name] = [value * scale for value in values]
    colour = record.get("colour")
    if not isinstance(colour, str | None):
        raise InputError(say("colour must be text"))
    size = _size(record.get("brush_size"), "brush_size")
    if (span := record.get("span")) is not None:
        if not _is_numbers(span) or len(span) != 2:
            raise InputError(say("span must be the times of pen-down and pen-up"))
        span = tuple(span)
    number = record["number"] if type(record.get("number")) is int else None
    brush = size and size * scale
    return Stroke(**channels, brush_size=brush, colour=colour, span=span, number=number)


def stroke_record(stroke: Stroke) -> Record:
    """Give a stroke's fields as the format holds them; a channel not recorded is absent."""
    record: Record = {
        "colour": stroke.colour,
        "brush_size": float(stroke.brush_size) if stroke.brush_size else None,
        "span": stroke.span and list(map(float, stroke.span)),
    }
    for name in CHANNELS:
        record[name] = None if (values := getattr(stroke, name)) is None else values.tolist()
    return {name: value for name, value in record.items() if value is not None}


def write_recording(
    stream: BinaryIO, drawings: Iterable[Record], about: Record | None = None
) -> None:
    """Write one recording, a drawing a line, so that memory stays flat."""
    head = {"format": FORMAT, "version": VERSION} | ({"about": about} if about else {})
    stream.write(orjson.dumps(head).removesuffix(b"}") + b',"drawings":[')
    for index, record in enumerate(drawings):
        stream.write((b",\n" if index else b"\n") + orjson.dumps(record))
    stream.write(b"\n]}\n")


def _records(parent: Mapping[str, Any], key: str) -> list[Record]:
    records = parent.get(key)
    if not isinstance(records, list) or not all(isinstance(entry, dict) for entry in records):
        raise InputError(say("{key} must be a list of objects", key=key))
    return records


def _is_numbers(values: Any) -> bool:
    return isinstance(values, list) and set(map(type, values)) <= {int, float}


def _size(value: Any, name: str) -> float | None:
    if value is None:
        return None
    if type(value) not in (int, float) or not 0 < value < MAX_VALUE:
        raise InputError(say("{name} must be a positive number", name=name))
    return float(value)
