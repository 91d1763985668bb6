"""Ink that was recorded elsewhere, brought into a child's visit."""

from dataclasses import dataclass
from hashlib import sha256

import orjson

from scribblescope.core.errors import InputError
from scribblescope.core.wording import text
from scribblescope.ink.formats.recording import stroke_record
from scribblescope.ink.model import Drawing
from scribblescope.ink.options import ReadOptions
from scribblescope.ink.reading import parse_ink
from scribblescope.scribbles.classifier import classify
from scribblescope.study.models import stroke_model
from scribblescope.study.records.fields import MAX_TEXT, one_line
from scribblescope.study.records.labels import add_prediction
from scribblescope.study.records.strokes import add_stroke
from scribblescope.study.records.visits import Visit, open_visit
from scribblescope.study.store.database import Record, Study

MAX_STROKES = 20_000


@dataclass(frozen=True)
class Imported:
    """The new drawings' ids, how many were there already, and what the reader had to assume."""

    ids: list[int]
    repeats: int
    notes: tuple[str, ...] = ()
    matched: int = 0  # pages that found their child by a printed mark


def import_ink(
    study: Study, child_id: int, visit: Visit, data: bytes, name: str, options: ReadOptions
) -> Imported:
    """Add all of a file's drawings with their classes, or none."""
    drawings = [drawing for drawing in parse_ink(data, name, options) if drawing.strokes]
    if sum(len(drawing.strokes) for drawing in drawings) > MAX_STROKES:
        raise InputError(text("error.too_many_strokes", limit=MAX_STROKES), name)
    model, version = stroke_model(study)
    predictions = [classify(drawing, model=model) for drawing in drawings]
    ids = []
    with study.transaction():
        for drawing, classes in zip(drawings, predictions, strict=True):
            records = [stroke_record(stroke) for stroke in drawing.strokes]
            digest = sha256(orjson.dumps([records, drawing.units])).hexdigest()
            held = "SELECT 1 FROM drawing_details WHERE digest = ? AND child_id = ?"
            if study.value(held, digest, child_id):
                continue
            drawing_id = study.insert(
                "drawings",
                visit_id=open_visit(study, child_id, visit),
                digest=digest,
                **_describe(drawing, name),
            )
            for number, (record, prediction) in enumerate(zip(records, classes, strict=True), 1):
                stroke_id = add_stroke(study, drawing_id, {"id": str(number), **record})
                add_prediction(study, stroke_id, prediction, version)
            ids.append(drawing_id)
    notes = dict.fromkeys(note for drawing in drawings for note in drawing.notes)
    return Imported(ids, len(drawings) - len(ids), tuple(notes))


def _describe(drawing: Drawing, name: str) -> Record:
    width, height = map(float, drawing.canvas) if drawing.canvas else (None, None)
    return {
        "kind": "imported",
        "source_name": one_line(name)[:MAX_TEXT],
        "source_part": one_line(drawing.name)[:MAX_TEXT],
        "units": drawing.units,
        "width": width,
        "height": height,
    }
