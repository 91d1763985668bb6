"""Writing a study's tables, drawings and labelled strokes out as files."""

from collections.abc import Iterable, Mapping
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import orjson

from scribblescope.core.files import safe_filename
from scribblescope.export.tables import Tables, each_drawing
from scribblescope.ink.formats.recording import write_recording
from scribblescope.ink.model import CHANNELS
from scribblescope.study.records.drawings import get_drawing
from scribblescope.study.records.images import media_type
from scribblescope.study.records.labels import list_examples, list_labels
from scribblescope.study.records.pictures import figure_alone, stored_image
from scribblescope.study.records.strokes import describe_page, list_strokes
from scribblescope.study.store.database import Record, Study
from scribblescope.tables.workbook import write_workbook
from scribblescope.tables.writing import save_csv

_ABOUT = (
    *("child", "group", "kind", "date", "age_months", "task", "hand", "device"),
    *("screen_width_mm", "screen_height_mm"),
)
_PRIVATE = ("name", "birth_date", "file", "page")
_STROKE = (
    *("id", "number", "left_out", "reason", "pointer", "cancelled", "prompt", "colour"),
    *("brush_size", "span", *CHANNELS),
)
_LABEL = (
    *("author_kind", "author", "blind", "class_id", "unsure", "confidence"),
    *("second_class_id", "second_confidence"),
)


def save_tables(folder: Path, tables: Tables) -> None:
    for name, (columns, rows) in tables.items():
        save_csv(_new(folder, "tables", f"{name}.csv"), columns, rows)
    save_workbook(folder / "tables.xlsx", tables)


def export_drawings(study: Study, folder: Path, identifying: bool) -> None:
    """Write a file for each drawing. Those that do not count go in a folder of their own."""
    for drawing in each_drawing(study):
        stem = file_stem(drawing["code"], drawing["id"])
        if drawing["kind"] == "picture":
            # A whole page may show the child's name, face or home.
            whole = identifying and stored_image(study, drawing["id"])
            image = whole or figure_alone(study, drawing)
            name = f"{stem}.{media_type(image).removeprefix('image/')}"
            _new(folder, "left-out" if drawing["excluded"] else "pictures", name).write_bytes(image)
        else:
            counts = drawing["strokes"] and not drawing["excluded"]
            path = _new(folder, "recordings" if counts else "left-out", f"{stem}.json")
            save_recording(path, [recording_of(study, drawing, identifying)])


def export_classes(study: Study, folder: Path, identifying: bool) -> None:
    """Write each stroke that a person labelled, or drew to a prompt, into its class's folder."""
    by_drawing = itemgetter("drawing_id")
    for drawing_id, examples in groupby(sorted(list_examples(study), key=by_drawing), by_drawing):
        drawing = get_drawing(study, drawing_id)
        page = describe_page(drawing) | {"about": {"child": drawing["code"]}}
        strokes = list_strokes(study, drawing_id)
        for example in examples:
            stroke = _pick(strokes[example["number"] - 1], _STROKE)
            name = f"{file_stem(drawing['code'], drawing_id)}-{example['number']}.json"
            path = _new(folder, "classes", f"{example['class_id']:02}", name)
            save_recording(path, [page | {"strokes": [stroke]}])


def recording_of(study: Study, drawing: Any, identifying: bool) -> Record:
    """Give all that the study holds of one drawing's ink, in the recording format."""
    strokes = []
    for stroke in list_strokes(study, drawing["id"]):
        labels = [
            _pick(label, _LABEL) | {"counts": int(label["id"] == stroke["label_id"])}
            for label in list_labels(study, stroke["stroke_id"])
        ]
        strokes.append(_pick(stroke, _STROKE) | {"labels": labels})
    events = study.rows(
        "SELECT type, data FROM events WHERE drawing_id = ? AND type != 'stroke' ORDER BY id",
        drawing["id"],
    )
    excluded = {"left_out": "excluded", "reason": drawing["excluded"]}
    return describe_page(drawing) | {
        **(excluded if drawing["excluded"] else {}),
        "about": _pick(drawing, _ABOUT + (_PRIVATE if identifying else ())),
        "strokes": strokes,
        "events": [{"type": event["type"], **orjson.loads(event["data"])} for event in events],
    }


def file_stem(code: str | None, row_id: int) -> str:
    """The id keeps apart two codes that come to the same file name."""
    return f"{safe_filename(code or 'unmatched')}-{row_id}"


def save_workbook(path: Path, tables: Tables) -> None:
    write_workbook(path, ((name, *table) for name, table in tables.items()))


def save_recording(path: Path, drawings: Iterable[Record], about: Record | None = None) -> None:
    with path.open("wb") as stream:
        write_recording(stream, drawings, about)


def _pick(record: Mapping[str, Any], names: Iterable[str]) -> Record:
    return {name: record[name] for name in names if record.get(name) is not None}


def _new(folder: Path, *parts: str) -> Path:
    path = folder.joinpath(*parts)
    path.parent.mkdir(parents=True, exist_ok=True)
    return path
