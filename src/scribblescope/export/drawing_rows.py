"""The rows of the tables about children, their drawings and the answers given to those.

Whatever was undone or excluded appears only in `left_out`, so that counting the rows of any other
table can never take it in.
"""

from collections.abc import Iterator, Mapping
from datetime import date
from typing import Any

from scribblescope.core.tasks import RatedTask
from scribblescope.export.disclosure import Disclosure
from scribblescope.export.stage_cells import describe_answer, describe_stage
from scribblescope.figures.goodenough import CODES
from scribblescope.ink.movement.measures import COLUMNS as MOVEMENT
from scribblescope.scribbles.kellogg import CLASSES
from scribblescope.study.models import pinned_version
from scribblescope.study.rating.reviews import own_items
from scribblescope.study.records import history
from scribblescope.study.records.children import list_children
from scribblescope.study.records.labels import count_classes
from scribblescope.study.records.measured import SEGMENT_CELLS
from scribblescope.study.records.rounds import list_enrolled
from scribblescope.study.records.scores import spell_reasons, standing
from scribblescope.study.records.stagings import list_stagings
from scribblescope.study.records.strokes import describe_page
from scribblescope.study.records.visits import list_all_visits
from scribblescope.study.store.rows import DrawingRow, ScoreRow, VisitRow

Rows = Iterator[Mapping[str, Any]]
"""Each row has a cell for every column of its table, and may have others."""


def children(source: Disclosure) -> Rows:
    for child in map(source.show, list_children(source.study)):
        own = source.own.of(child["id"])
        yield {**child, **own, "child": child["code"], "group": child["group_name"]}


def rounds(source: Disclosure) -> Rows:
    for child in map(source.show, list_enrolled(source.study)):
        held = source.rounds[child["round_id"]]
        yield {
            **child,
            **source.own.of(child["id"], held["id"]),
            "child": child["code"],
            "round": held["name"],
            "round_number": held["position"],
            "date": held["date"],
            "group": child["group_name"],
        }


def visits(source: Disclosure) -> Rows:
    for visit in map(source.show, list_all_visits(source.study)):
        day, born = visit["date"], visit["birth_date"]
        lived = date.fromisoformat(day) - date.fromisoformat(born) if day and born else None
        yield {
            **visit,
            **describe_occasion(source, visit),
            "visit": visit["id"],
            "age_days": None if lived is None else lived.days,
            "study_day": source.study_day(visit["child_id"], day),
        }


def drawings(source: Disclosure) -> Rows:
    disputed = _disputed(source, "figures") | _disputed(source, "stages")
    for drawing in _counted(source):
        own, result = history.list_counted(source.study, drawing["id"]), standing(drawing)
        whole = source.measured.movement(drawing["id"]).whole if own else [None] * len(MOVEMENT)
        photo = history.describe_photo(source.study, drawing["id"])
        kinds = {
            "settled": drawing["settled"],
            "rater": result.reviewed,
            "model": drawing["model_status"],
        }
        yield {
            **drawing,
            **_whose(source, drawing),
            **dict(zip(MOVEMENT, whole, strict=True)),
            **describe_stage(drawing),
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
            "disputed": drawing["id"] in disputed
            if drawing["scoring"] or drawing["staging"]
            else None,
            "score_flag": result.flag,
            "age_equivalent_months": result.age_equivalent_months,
            "counts": drawing["counts"] if drawing["scoring"] else None,
        }


def strokes(source: Disclosure) -> Rows:
    disputed, sampled = _disputed(source, "scribbles"), history.list_sampled_strokes(source.study)
    for drawing in _inked(source):
        whose, scale = _whose(source, drawing), describe_page(drawing)["mm_per_unit"] or 1.0
        own = [stroke for stroke in source.strokes(drawing) if not stroke["left_out"]]
        measured = zip(own, source.measured.movement(drawing["id"]).strokes, strict=True)
        for number, (stroke, measures) in enumerate(measured, 1):
            clock, brush = stroke.get("t") or stroke.get("span"), stroke.get("brush_size")
            yield {
                **stroke,
                **whose,
                **dict(zip(MOVEMENT, measures, strict=True)),
                "stroke": stroke["number"],
                "counted_number": number,
                "file_stroke": stroke.get("file_number"),
                "class_name": _class_name(stroke["class_id"]),
                "disputed": stroke["stroke_id"] in disputed,
                "sampled": stroke["stroke_id"] in sampled,
                "pointer": stroke.get("pointer"),
                "cancelled": stroke.get("cancelled"),
                "colour": stroke.get("colour"),
                "brush_size": brush and brush * scale,
                "start_ms": clock[0] if clock else None,
            }


def class_counts(source: Disclosure) -> Rows:
    for drawing in _counted(source):
        for count in count_classes(source.study, drawing["id"]):
            more = {"class_name": _class_name(count["class_id"]), "unsure_strokes": count["unsure"]}
            yield {**_whose(source, drawing), **count, **more}


def segments(source: Disclosure) -> Rows:
    version = pinned_version(source.study, "scribbles")
    for drawing in _inked(source):
        whose = _whose(source, drawing) | {"author": version}
        own = history.list_counted(source.study, drawing["id"])
        for stroke, parts in zip(own, source.measured.segments(drawing["id"]), strict=False):
            for part in parts:
                cells: dict[str, Any] = dict(zip(SEGMENT_CELLS, part, strict=True))
                more = {"stroke": stroke["number"], "class_name": _class_name(cells["class_id"])}
                yield {**whose, **cells, **more}


def labels(source: Disclosure) -> Rows:
    for drawing in _counted(source):
        whose = {"child": drawing["code"], "drawing": drawing["id"]}
        for label in history.list_given_labels(source.study, drawing["id"]):
            more = {"stroke": label["number"], "class_name": _class_name(label["class_id"])}
            yield {**label, **whose, **more}


def scores(source: Disclosure) -> Rows:
    for drawing in _counted(source):
        for score in history.list_given_scores(source.study, drawing["id"]):
            items = own_items(score)
            yield {
                **score,
                **_whose(source, drawing),
                **{f"item_{code}": items.get(code) for code in CODES},
                "on_paper": drawing["on_paper"],
                "counts": _counts(score, drawing),
                "reason": spell_reasons(score["reason"]),
            }


def stages(source: Disclosure) -> Rows:
    for drawing in (each for each in _counted(source) if each["staging"]):
        counting = drawing["stage_review_id"] or drawing["model_staging_id"]
        for given in list_stagings(source.study, drawing["id"]):
            yield {
                **given,
                **_whose(source, drawing),
                **describe_answer(given),
                "counts": given["id"] == counting,
                "reason": spell_reasons(given["reason"]),
            }


def reasons(source: Disclosure) -> Rows:
    for drawing in _counted(source):
        for score in history.list_given_scores(source.study, drawing["id"]):
            whose = {**score, **_whose(source, drawing), "counts": _counts(score, drawing)}
            for code in (score["reason"] or "").split():
                yield whose | {"reason_code": code, "reason": spell_reasons(code)}


def left_out(source: Disclosure) -> Rows:
    for drawing in source.drawings:
        gone: list[tuple[int | None, str | None, str | None]]
        if drawing["excluded"]:
            gone = [(None, "excluded", drawing["excluded"])]
        else:
            own = map(source.show, history.list_left_out(source.study, drawing["id"]))
            gone = [(s["number"], s["left_out"], s["reason"]) for s in own if s["left_out"]]
        for number, how, why in gone:
            yield {
                **_whose(source, drawing),
                "stroke": number,
                "left_out": how,
                "left_out_reason": why,
            }


def describe_occasion(source: Disclosure, row: DrawingRow | VisitRow) -> dict[str, Any]:
    """Give the cells that say who drew, when and how, with the user's own columns."""
    return {
        **source.own.of(row["child_id"], row["round_id"]),
        "child": row["code"],
        "group": row["group_name"],
        "round": row["round_name"],
        "age_months": row["age_months"],
        "task": row["task"],
        "device": row["device"],
    }


def _whose(source: Disclosure, drawing: DrawingRow) -> dict[str, Any]:
    return describe_occasion(source, drawing) | {"drawing": drawing["id"], "kind": drawing["kind"]}


def _counts(score: ScoreRow, drawing: DrawingRow) -> bool:
    return score["id"] == (drawing["review_id"] or drawing["model_score_id"])


def _counted(source: Disclosure) -> Iterator[DrawingRow]:
    return (drawing for drawing in source.drawings if not drawing["excluded"])


def _inked(source: Disclosure) -> Iterator[DrawingRow]:
    return (drawing for drawing in _counted(source) if drawing["strokes"])


def _disputed(source: Disclosure, task: RatedTask) -> set[int]:
    return {case.key for case in source.findings[task].cases if case.disputed}


def _class_name(class_id: int | None) -> str | None:
    return None if class_id is None else CLASSES[class_id].name
