"""A drawing's strokes: adding them, leaving them out, and reading them back."""

import zlib
from math import hypot
from typing import Any, NamedTuple

import orjson

from scribblescope.ink.formats.recording import read_drawing
from scribblescope.ink.geometry import Paths
from scribblescope.ink.model import Drawing, Stroke
from scribblescope.study.records.drawings import mark_changed
from scribblescope.study.store.database import Record, Study
from scribblescope.study.store.rows import (
    DrawingRow,
    StoredDrawing,
    StrokeRow,
)

# Not through label_details: to left-join a view of a join, SQLite first builds all of it.
_STROKES = """
SELECT s.id AS stroke_id, s.number, s.left_out, s.reason, s.label_id, s.class_id, s.unsure, e.data,
       a.kind AS author_kind, a.name AS author, l.confidence, l.second_class_id, l.second_confidence
FROM strokes s JOIN events e ON e.id = s.id
LEFT JOIN labels l ON l.id = s.label_id LEFT JOIN authors a ON a.id = l.author_id
"""


class Changes(NamedTuple):
    """`latest` is the last event's id, and `answers` a checksum of every stroke's standing."""

    latest: int
    answers: int
    strokes: list[StrokeRow]


def add_stroke(study: Study, drawing_id: int, data: Record, left_out: str | None = None) -> int:
    """Log a stroke, given in the recording format's fields, and give its id."""
    return add_strokes(study, drawing_id, [(data, left_out)])[0]


def add_strokes(study: Study, drawing_id: int, strokes: list[tuple[Record, str | None]]) -> range:
    """As `add_stroke`, for each stroke's fields and why it is left out."""
    logged = {"drawing_id": drawing_id, "type": "stroke"}
    events = [logged | {"uid": s["id"], "data": orjson.dumps(s).decode()} for s, _ in strokes]
    with study.transaction():
        last = study.value("SELECT max(number) FROM strokes WHERE drawing_id = ?", drawing_id) or 0
        ids = study.insert_many("events", events)
        study.run_many(
            "INSERT INTO strokes (id, drawing_id, number, left_out) VALUES (?, ?, ?, ?)",
            ((ids[at], drawing_id, last + at + 1, why) for at, (_, why) in enumerate(strokes)),
        )
    return ids


def find_stroke(study: Study, drawing_id: int, number: int) -> StrokeRow:
    where = "WHERE s.drawing_id = ? AND s.number = ?"
    return _unpack(study.row(f"{_STROKES} {where}", drawing_id, number))


def list_strokes(study: Study, drawing_id: int) -> list[StrokeRow]:
    """Give every stroke in the order drawn, with its samples and the label that counts."""
    rows = study.rows(f"{_STROKES} WHERE s.drawing_id = ? ORDER BY s.number", drawing_id)
    return [_unpack(row) for row in rows]


def list_changes(study: Study, drawing_id: int, after: int, answers: int | None = None) -> Changes:
    """Give what a reader lacks, from the `latest` and `answers` of the last changes that it had.

    New strokes come whole. If an earlier one was labelled, taken back or excluded meanwhile, the
    earlier ones come too, without their samples.
    """
    latest = study.value("SELECT max(id) FROM events WHERE drawing_id = ?", drawing_id) or 0
    rows = study.rows(
        f"{_STROKES.replace('e.data', 'iif(s.id > ?, e.data, json_object()) AS data')}"
        " WHERE s.drawing_id = ? AND s.id <= ? ORDER BY s.number",
        *(after, drawing_id, latest),
    )
    earlier = [row for row in rows if row["stroke_id"] <= after]
    lacking = rows[len(earlier) :] if answers in (None, _checksum(earlier)) else rows
    return Changes(latest, _checksum(rows), [_unpack(row) for row in lacking])


def exclude_stroke(study: Study, drawing_id: int, number: int, reason: str | None) -> None:
    """Leave a stroke out of every count. With no reason it counts again, whatever left it out."""
    with study.transaction():
        stroke_id = find_stroke(study, drawing_id, number)["stroke_id"]
        study.update("strokes", stroke_id, left_out=reason and "excluded", reason=reason)
        mark_changed(study, drawing_id)


def canvas_of(drawing: StoredDrawing) -> tuple[float, float] | None:
    """Give the page's width and height in the drawing's own units, if they are known."""
    width, height = drawing["width"], drawing["height"]
    return (width, height) if width and height else None


def describe_page(drawing: DrawingRow) -> dict[str, Any]:
    """Give the recording format's account of a drawing's canvas and scale."""
    mm_per_unit = None
    if drawing["screen_width_mm"] and drawing["screen_diagonal_px"]:
        # Diagonals agree whichever way the tablet was held.
        diagonal_mm = hypot(drawing["screen_width_mm"], drawing["screen_height_mm"] or 0)
        mm_per_unit = diagonal_mm / drawing["screen_diagonal_px"]
    return {
        "name": str(drawing["id"]),
        "units": drawing["units"],
        "mm_per_unit": mm_per_unit,
        "canvas": list(canvas_of(drawing) or ()) or None,
    }


def counted_ink(drawing: DrawingRow, strokes: list[StrokeRow]) -> Drawing:
    """Build the drawing from its counted strokes, just as its exported recording would be read."""
    return read_drawing(describe_page(drawing) | {"strokes": strokes})


def all_ink(drawing: DrawingRow, strokes: list[StrokeRow]) -> Drawing:
    return counted_ink(drawing, [stroke | {"left_out": None} for stroke in strokes])


def stroke_in_context(study: Study, drawing: DrawingRow, stroke: StrokeRow) -> Drawing:
    """Build a drawing of one stroke, counted or not, after the counted stroke before it."""
    before = study.rows(
        f"{_STROKES} WHERE s.drawing_id = ? AND s.number < ? AND s.left_out IS NULL"
        " ORDER BY s.number DESC LIMIT 1",
        *(drawing["id"], stroke["number"]),
    )
    return counted_ink(drawing, [*map(_unpack, before), stroke | {"left_out": None}])


def stroke_alone(study: Study, drawing: DrawingRow, stroke_id: int) -> tuple[Drawing, float]:
    """Centre a stroke on a page of its own, and give the share of its real page that it spans."""
    strokes = list_strokes(study, drawing["id"])
    whole, at = all_ink(drawing, strokes), [s["stroke_id"] for s in strokes].index(stroke_id)
    low, high = Paths.of_strokes(whole.strokes).boxes()
    page = max(whole.canvas or high.max(axis=0) - low.min(axis=0)) or 1
    own, start, end = whole.strokes[at], low[at], high[at]
    side = max(1.15 * max(end - start), 0.2 * page)  # so that a dot still looks like one
    left, top = (start + end - side) / 2
    span = max(end - start) / page
    moved = Stroke(own.x - left, own.y - top, brush_size=side / (130 if span > 0.01 else 50))
    return Drawing([moved], canvas=(side, side)), span


def _checksum(rows: list[Record]) -> int:
    return zlib.crc32(orjson.dumps([[row[key] for key in row if key != "data"] for row in rows]))


def _unpack(row: Record) -> StrokeRow:
    stroke: StrokeRow = orjson.loads(row.pop("data")) | row
    return stroke
