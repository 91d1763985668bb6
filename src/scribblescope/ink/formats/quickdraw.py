"""Quick, Draw! ndjson: a drawing a line, each stroke [xs, ys] or [xs, ys, times in ms]."""

from collections.abc import Iterator
from typing import IO, Any

import orjson

from scribblescope.core.errors import InputError
from scribblescope.core.wording import say
from scribblescope.ink.model import Drawing, Stroke, sound_strokes

MAX_LINE_BYTES = 50_000_000


def read_lines(
    stream: IO[bytes], number: int = 0, count: int = 0
) -> Iterator[Drawing | InputError]:
    """Yield each line's drawing, or its fault: one bad line must not cost an archive the rest.

    `number` lines and `count` drawings came before the stream's start.
    """
    while line := stream.readline(MAX_LINE_BYTES + 1):
        number += 1
        if len(line) > MAX_LINE_BYTES:
            raise InputError(
                say("the line is over {limit} MB long", limit=MAX_LINE_BYTES // 10**6), line=number
            )
        if line.isspace():
            continue
        count += 1
        try:
            yield read_record(parse_json(line.removeprefix(b"\xef\xbb\xbf")), count)
        except InputError as error:
            yield InputError(error.cause, line=number)


def parse_json(data: bytes | str) -> Any:
    try:
        return orjson.loads(data)
    except orjson.JSONDecodeError as error:
        found = error.doc[error.pos : error.pos + 12].strip()
        cause = say("not valid JSON at {found!r}", found=found) if found else say("not valid JSON")
        raise InputError(f"{cause} ({error.msg})", line=error.lineno) from None


def is_record(record: Any) -> bool:
    """Whether a record's `drawing` lists strokes, and is not the drawing's name or its points."""
    strokes = record.get("drawing") if isinstance(record, dict) else None
    return isinstance(strokes, list) and all(isinstance(own, list) for own in strokes[:1])


def read_record(record: Any, number: int) -> Drawing:
    """Read one drawing. It is named by its `key_id`, or else by its place in the file."""
    strokes = record.get("drawing") if isinstance(record, dict) else None
    if not isinstance(strokes, list):
        raise InputError(say('expected an object with a "drawing" list of strokes'))
    name = record.get("key_id")
    return Drawing(
        sound_strokes(strokes) or [_read_stroke(own, at) for at, own in enumerate(strokes, 1)],
        name=str(name if isinstance(name, str | int) else number),
        about=list_labels(record),
    )


def list_labels(record: dict[str, Any]) -> dict[str, str]:
    """Give a record's short texts and whole numbers, which may say whose it is and of what."""
    plain = ((key, str(value)) for key, value in record.items() if type(value) in (str, int))
    return {key: value for key, value in plain if 0 < len(value) <= 200}


def _read_stroke(channels: Any, number: int) -> Stroke:
    if not isinstance(channels, list) or len(channels) not in (2, 3):
        raise InputError(say("stroke {number} must be [xs, ys] or [xs, ys, times]", number=number))
    try:
        return Stroke(channels[0], channels[1], t=channels[2] if len(channels) == 3 else None)
    except InputError as error:
        raise InputError(
            say("stroke {number}: {cause}", number=number, cause=error.cause)
        ) from None
