"""The rows of the tables about children, their drawings and the answers given to those.

Whatever was undone or excluded appears only in `left_out`, so that counting the rows of any other
table can never take it in.
"""

from collections.abc import Iterator, Mapping
from datetime import date
from typing import Any

import orjson

from scribblescope.core.tasks import Task
from scribblescope.export.disclosure import Disclosure
from scribblescope.figures.goodenough import CODES
from scribblescope.ink.movement.kinematics import measure_drawing, measure_strokes
from scribblescope.ink.movement.results import MOVEMENT_COLUMNS
from scribblescope.scribbles.kellogg import CLASSES
from scribblescope.scribbles.segmentation import segment
from scribblescope.study.models import DriftError, pinned_model, stroke_model
from scribblescope.study.records import history
from scribblescope.study.records.children import list_children
from scribblescope.study.records.labels import count_classes
from scribblescope.study.records.scores import spell_reasons, standing
from scribblescope.study.records.strokes import counted_ink
from scribblescope.study.records.visits import list_all_visits
from scribblescope.study.store.rows import DrawingRow, StrokeRow

Rows = Iterator[Mapping[str, Any]]
"""Each row has a cell for every column of its table, and may have others."""


def children(source: Disclosure) -> Rows:
    for child in map(source.show, list_children(source.study)):
        yield {**child, "child": child["code"], "group": child["group_name"]}


def visits(source: Disclosure) -> Rows:
    for visit in map(source.show, list_all_visits(source.study)):
        day, born = visit["date"], visit["birth_date"]
        lived = date.fromisoformat(day) - date.fromisoformat(born) if day and born else None
        yield {
            **visit,
            "child": visit["code"],
            "visit": visit["id"],
            "age_days": None if lived is None else lived.days,
            "study_day": source.study_day(visit["child_id"], day),
        }


def drawings(source: Disclosure) -> Rows:
    disputed = _disputed(source, "figures")
    unmeasured = {column.name: None for column in MOVEMENT_COLUMNS}
    for drawing in _counted(source):
        own, result = _counted_strokes(source, drawing), standing(drawing)
        photo = history.describe_photo(source.study, drawing["id"])
        kinds = {
            "settled": drawing["settled"],
            "rater": result.reviewed,
            "model": drawing["model_status"],
        }
        yield {
            **drawing,
            **_whose(drawing),
            **(measure_drawing(counted_ink(drawing, own)) if own else unmeasured),
            "group": drawing["group_name"],
            "visit": drawing["visit_id"],
            "study_day": source.study_day(drawing["child_id"], drawing["date"]),
            "file": drawing["source_name"],
            "page": drawing["source_part"],
            "photo_taken": photo["taken"],
            "camera": photo["camera"],
            "strokes": None if drawing["kind"] == "picture" else len(own),
            "unsure_strokes": sum(stroke["unsure"] for stroke in own) if own else None,
            "score": result.score,
            "reviewed": result.reviewed if drawing["scoring"] else None,
            "author_kind": next((kind for kind, applies in kinds.items() if applies), None),
            "disputed": drawing["id"] in disputed if drawing["scoring"] else None,
            "score_flag": result.flag,
            "age_equivalent_months": result.age_equivalent_months,
        }


def strokes(source: Disclosure) -> Rows:
    disputed, sampled = _disputed(source, "scribbles"), history.list_sampled_strokes(source.study)
    for drawing, own in _inked(source):
        ink = counted_ink(drawing, own)
        measured = zip(own, ink.strokes, measure_strokes(ink), strict=True)
        for number, (stroke, scaled, measures) in enumerate(measured, 1):
            clock = stroke.get("t") or stroke.get("span")
            yield {
                **stroke,
                **_whose(drawing),
                **measures,
                "stroke": stroke["number"],
                "counted_number": number,
                "file_stroke": stroke.get("file_number"),
                "class_name": _class_name(stroke["class_id"]),
                "disputed": stroke["stroke_id"] in disputed,
                "sampled": stroke["stroke_id"] in sampled,
                "pointer": stroke.get("pointer"),
                "cancelled": stroke.get("cancelled"),
                "colour": stroke.get("colour"),
                "brush_size": scaled.brush_size,
                "start_ms": clock[0] if clock else None,
            }


def class_counts(source: Disclosure) -> Rows:
    for drawing in _counted(source):
        for count in count_classes(source.study, drawing["id"]):
            more = {"class_name": _class_name(count["class_id"]), "unsure_strokes": count["unsure"]}
            yield {**_whose(drawing), **count, **more}


def segments(source: Disclosure) -> Rows:
    if not pinned_model(source.study, "scribbles"):
        return
    try:
        model, version = stroke_model(source.study)
    except DriftError:  # the stored answers can still be exported, and nothing new is worked out
        return
    for drawing, own in _inked(source):
        for stroke, parts in zip(own, segment(counted_ink(drawing, own), model=model), strict=True):
            place = {**_whose(drawing), "stroke": stroke["number"], "author": version}
            yield from (place | part.cells(number) for number, part in enumerate(parts, 1))


def labels(source: Disclosure) -> Rows:
    for drawing in _counted(source):
        for label in history.list_given_labels(source.study, drawing["id"]):
            more = {"stroke": label["number"], "class_name": _class_name(label["class_id"])}
            yield {**label, **_whose(drawing), **more}


def scores(source: Disclosure) -> Rows:
    for drawing in _counted(source):
        for score in history.list_given_scores(source.study, drawing["id"]):
            items = orjson.loads(score["items"])
            yield {
                **score,
                **_whose(drawing),
                **{f"item_{code}": items.get(code) for code in CODES},
                "on_paper": drawing["on_paper"],
                "counts": score["id"] == (drawing["review_id"] or drawing["model_score_id"]),
                "reason": spell_reasons(score["reason"]),
                "reason_codes": score["reason"],
            }


def left_out(source: Disclosure) -> Rows:
    for drawing in source.drawings:
        gone: list[tuple[int | None, str | None, str | None]]
        if drawing["excluded"]:
            gone = [(None, "excluded", drawing["excluded"])]
        else:
            own = source.strokes(drawing)
            gone = [(s["number"], s["left_out"], s["reason"]) for s in own if s["left_out"]]
        for number, how, why in gone:
            yield {**_whose(drawing), "stroke": number, "left_out": how, "left_out_reason": why}


def _whose(drawing: DrawingRow) -> dict[str, Any]:
    return {
        "child": drawing["code"],
        "drawing": drawing["id"],
        "kind": drawing["kind"],
        "age_months": drawing["age_months"],
    }


def _counted(source: Disclosure) -> Iterator[DrawingRow]:
    return (drawing for drawing in source.drawings if not drawing["excluded"])


def _counted_strokes(source: Disclosure, drawing: DrawingRow) -> list[StrokeRow]:
    return [stroke for stroke in source.strokes(drawing) if not stroke["left_out"]]


def _inked(source: Disclosure) -> Iterator[tuple[DrawingRow, list[StrokeRow]]]:
    return ((d, _counted_strokes(source, d)) for d in _counted(source) if d["strokes"])


def _disputed(source: Disclosure, task: Task) -> set[int]:
    return {case.key for case in source.findings[task].cases if case.disputed}


def _class_name(class_id: int | None) -> str | None:
    return None if class_id is None else CLASSES[class_id].name
