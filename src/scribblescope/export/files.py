"""Writing a study's drawings and labelled strokes out as files."""

from collections.abc import Iterable, Mapping
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from scribblescope.core.files import safe_filename
from scribblescope.export.disclosure import Disclosure
from scribblescope.export.drawing_rows import describe_occasion
from scribblescope.ink.formats.recording import write_recording
from scribblescope.ink.model import CHANNELS
from scribblescope.study.records.history import list_events
from scribblescope.study.records.images import media_type
from scribblescope.study.records.labels import list_examples, list_labels
from scribblescope.study.records.pictures import stored_image
from scribblescope.study.records.sharing import may_share
from scribblescope.study.records.strokes import describe_page
from scribblescope.study.store.rows import DrawingRow, StrokeRow
from scribblescope.tables.results import names_of

Fields = dict[str, Any]
"""An object of the recording format."""

_ABOUT = (
    *("child", "group", "kind", "study_day", "age_months", "task", "hand", "device"),
    *("screen_width_mm", "screen_height_mm", "round"),
)
_PRIVATE = ("date", "name", "birth_date", "file", "page")
_STROKE = ("id", "number", "left_out", "reason")
_AS_DRAWN = ("file_number", "pointer", "cancelled", "prompt", "colour", "brush_size", "span")
_LABEL = (
    *("author_kind", "author", "blind", "class_id", "unsure", "confidence"),
    *("second_class_id", "second_confidence", "software"),
)


def export_drawings(source: Disclosure, folder: Path) -> None:
    """Write a file for each drawing. Those that do not count go in a folder of their own."""
    for drawing in _shown(source):
        stem = file_stem(drawing["code"], drawing["id"])
        if drawing["kind"] != "picture":
            counts = drawing["strokes"] and not drawing["excluded"]
            path = _new(folder, "recordings" if counts else "left-out", f"{stem}.json")
            save_recording(path, [_recording_of(source, drawing)])
            continue
        whole = source.identifying and stored_image(source.study, drawing["id"])
        if image := whole or source.picture(drawing):
            name = f"{stem}.{media_type(image).removeprefix('image/')}"
            _new(folder, "left-out" if drawing["excluded"] else "pictures", name).write_bytes(image)


def export_classes(source: Disclosure, folder: Path) -> None:
    """Write each stroke that a person labelled, or drew to a prompt, into its class's folder."""
    drawings, by_drawing = {d["id"]: d for d in source.drawings}, itemgetter("drawing_id")
    for drawing_id, own in groupby(sorted(list_examples(source.study), key=by_drawing), by_drawing):
        drawing = drawings[drawing_id]
        page = describe_page(drawing) | {"about": {"child": drawing["code"]}}
        strokes = source.strokes(drawing)
        for example in own:
            stroke = _describe_stroke(strokes[example["number"] - 1])
            name = f"{file_stem(drawing['code'], drawing_id)}-{example['number']}.json"
            path = _new(folder, "classes", f"{example['class_id']:02}", name)
            save_recording(path, [page | {"strokes": [stroke]}])


def export_recordings(source: Disclosure, path: Path, about: Fields) -> None:
    """Write all of the study's ink as one recording."""
    inked = (drawing for drawing in _shown(source) if drawing["kind"] != "picture")
    save_recording(path, (_recording_of(source, drawing) for drawing in inked), about)


def file_stem(code: str | None, row_id: int) -> str:
    """The id keeps apart two codes that come to the same file name."""
    return f"{safe_filename(code or 'unmatched')}-{row_id}"


def save_recording(path: Path, drawings: Iterable[Fields], about: Fields | None = None) -> None:
    with path.open("wb") as stream:
        write_recording(stream, drawings, about)


def _shown(source: Disclosure) -> list[DrawingRow]:
    """What was excluded may be the back of a sheet, or a page with a name written on it."""
    return [drawing for drawing in source.drawings if source.identifying or not drawing["excluded"]]


def _recording_of(source: Disclosure, drawing: DrawingRow) -> Fields:
    strokes = []
    for stroke in source.strokes(drawing):
        if not (source.identifying or may_share(stroke)):
            continue
        labels = [
            _pick(label, _LABEL) | {"counts": int(label["id"] == stroke["label_id"])}
            for label in list_labels(source.study, stroke["stroke_id"])
        ]
        strokes.append(_describe_stroke(stroke) | {"labels": labels})
    about = {
        **drawing,
        **describe_occasion(source, drawing),
        "study_day": source.study_day(drawing["child_id"], drawing["date"]),
        "file": drawing["source_name"],
        "page": drawing["source_part"],
    }
    shown = (*_ABOUT, *(_PRIVATE if source.identifying else ()), *names_of(source.own.columns))
    excluded = {"left_out": "excluded", "reason": drawing["excluded"]}
    return describe_page(drawing) | {
        **(excluded if drawing["excluded"] else {}),
        "about": _pick(about, shown),
        "strokes": strokes,
        "events": list_events(source.study, drawing["id"]),
    }


def _describe_stroke(stroke: StrokeRow) -> Fields:
    return _pick(stroke, [*_STROKE, *(name for name in (*_AS_DRAWN, *CHANNELS) if name in stroke)])


def _pick(record: Mapping[str, Any], names: Iterable[str]) -> Fields:
    return {name: record[name] for name in names if record[name] is not None}


def _new(folder: Path, *parts: str) -> Path:
    path = folder.joinpath(*parts)
    path.parent.mkdir(parents=True, exist_ok=True)
    return path
