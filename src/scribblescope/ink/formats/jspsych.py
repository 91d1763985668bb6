"""Results of jsPsych's sketchpad plugin, saved as JSON or as CSV.

A stroke is a list of events. Only its "start" and "end" have a time, and "end" has no position.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from scribblescope.core.errors import InputError
from scribblescope.core.wording import say
from scribblescope.ink.formats.quickdraw import list_labels, parse_json
from scribblescope.ink.formats.samples import plain_label
from scribblescope.ink.model import Drawing, Stroke
from scribblescope.tables.children import CHILD_HEADINGS, VAGUE_HEADINGS
from scribblescope.tables.reading import Line, column_key

_WHO = (*CHILD_HEADINGS[: -len(VAGUE_HEADINGS)], "runid", "prolificpid")
_VISIT = ("session", "sessionid", "visit")


def is_header(cells: list[str]) -> bool:
    keys = {column_key(cell[:40]) for cell in cells}
    return "strokes" in keys and bool(keys & {"trialtype", "trialindex", "rt"})


def is_trial(record: Any) -> bool:
    """Whether a record holds strokes as jsPsych's do, which other programs' `strokes` may not."""
    if not isinstance(record, dict) or (strokes := record.get("strokes")) in (None, ""):
        return False
    first = strokes
    while isinstance(first, list) and first:
        first = first[0]
    acts = isinstance(first, dict) and first.get("action") == "start"
    return acts or isinstance(strokes, str) or bool(record.keys() & {"trial_type", "trial_index"})


def read_trials(records: Iterable[Any]) -> Iterator[Drawing]:
    """Read the trials that hold strokes, and pass over instructions and questions."""
    for number, record in enumerate(filter(is_trial, records), 1):
        yield _read_trial(record, number)


def read_trial_rows(header: list[str], rows: Iterable[Line]) -> Iterator[Drawing]:
    names = [name.casefold().replace(" ", "_") for name in header]
    for number, (line, cells) in enumerate(rows, 1):
        record = dict(zip(names, cells, strict=False))
        if cells != header and record.get("strokes", "") not in ("", "NA", "null", '"'):
            try:
                yield _read_trial(record, number)
            except InputError as error:
                raise InputError(error.cause, line=line) from None


def _read_trial(record: dict[str, Any], number: int) -> Drawing:
    given = {
        column_key(key[:40]): plain_label(str(v)[:200])
        for key, v in record.items()
        if v not in (None, "") and key != "strokes"
    }
    child, visit = (next((given[k] for k in keys if k in given), None) for keys in (_WHO, _VISIT))
    name = "/".join(filter(None, (child, visit, given.get("trialindex", str(number)))))
    strokes = record["strokes"]
    strokes = parse_json(strokes.replace("\xa0", " ")) if isinstance(strokes, str) else strokes
    try:
        if not isinstance(strokes, list):
            raise TypeError
        return Drawing(
            [*map(_read_stroke, strokes)],
            name=name,
            child=child,
            visit=visit,
            about=list_labels(record),
            units="px",
        )
    except InputError as error:
        raise InputError(say("trial {name}: {cause}", name=name, cause=error.cause)) from None
    except (AttributeError, KeyError, IndexError, TypeError, ValueError):
        raise InputError(
            say("trial {name}: strokes must be lists of events with x and y", name=name)
        ) from None


def _read_stroke(events: list[dict[str, Any]]) -> Stroke:
    points = [event for event in events if event.get("action") != "end"]
    first, last = events[0], events[-1]
    timed = "t" in first and "t" in last and last.get("action") == "end"
    return Stroke(
        [point["x"] for point in points],  # type: ignore[arg-type]
        [point["y"] for point in points],  # type: ignore[arg-type]
        colour=str(first["color"]) if first.get("color") else None,
        span=(float(first["t"]), float(last["t"])) if timed else None,
    )
