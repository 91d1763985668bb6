"""All that happened to one drawing, for its export: the recorder's events, and every answer."""

from typing import Any

import orjson

from scribblescope.study.store.database import Study
from scribblescope.study.store.rows import BareStroke, NumberedLabel, PhotoRow, ScoreRow

_BARE = """
SELECT number, class_id, unsure, left_out, reason FROM strokes
WHERE drawing_id = ? AND left_out {} NULL ORDER BY number
"""


def list_events(study: Study, drawing_id: int) -> list[dict[str, Any]]:
    """Give the log but for its strokes, in the recording format."""
    events = study.rows(
        "SELECT type, data FROM events WHERE drawing_id = ? AND type != 'stroke' ORDER BY id",
        drawing_id,
    )
    return [{"type": event["type"], **orjson.loads(event["data"])} for event in events]


def list_counted(study: Study, drawing_id: int) -> list[BareStroke]:
    """Give the counted strokes in order. Without their samples, that is quick."""
    return study.select(BareStroke, _BARE.format("IS"), drawing_id)


def list_left_out(study: Study, drawing_id: int) -> list[BareStroke]:
    return study.select(BareStroke, _BARE.format("NOT"), drawing_id)


def list_given_labels(study: Study, drawing_id: int) -> list[NumberedLabel]:
    """Give every label of the drawing's counted strokes."""
    return study.select(
        NumberedLabel,
        "SELECT l.*, s.number, l.id IS s.label_id AS counts FROM strokes s"
        " JOIN label_details l ON l.stroke_id = s.id"
        " WHERE s.drawing_id = ? AND s.left_out IS NULL ORDER BY s.number, l.id",
        drawing_id,
    )


def list_given_scores(study: Study, drawing_id: int) -> list[ScoreRow]:
    """Give every finished score, even those from before the drawing was changed."""
    finished = "SELECT * FROM score_details WHERE drawing_id = ? AND status != 'draft' ORDER BY id"
    return study.select(ScoreRow, finished, drawing_id)


def list_sampled_strokes(study: Study) -> set[int]:
    """Give the ids of all strokes that were ever drawn for the blind sample."""
    return {row["stroke_id"] for row in study.rows("SELECT * FROM sampled WHERE stroke_id")}


def describe_photo(study: Study, drawing_id: int) -> PhotoRow:
    found = "SELECT max(taken) AS taken, max(camera) AS camera FROM pictures WHERE drawing_id = ?"
    return study.one(PhotoRow, found, drawing_id)
