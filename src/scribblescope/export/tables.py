"""A study as tidy tables, with a codebook.

Whatever was undone or excluded appears only in `left_out`, so that counting the rows of any other
table can never take it in.
"""

from collections.abc import Collection, Iterable, Iterator
from datetime import date
from itertools import chain
from typing import Any

import orjson

from scribblescope.core.statistics import Estimate
from scribblescope.core.wording import text
from scribblescope.figures.goodenough import ITEMS
from scribblescope.ink.model import Drawing
from scribblescope.ink.movement.kinematics import measure_drawing, measure_strokes
from scribblescope.ink.movement.measures import COLUMNS as MOVEMENT
from scribblescope.ink.movement.measures import MEASURES
from scribblescope.scribbles.kellogg import CLASSES
from scribblescope.scribbles.segmentation import segment
from scribblescope.study.models import TASKS, DriftError, Task, stroke_model
from scribblescope.study.rating.agreement import compare_raters
from scribblescope.study.rating.cases import list_cases
from scribblescope.study.records.labels import count_classes
from scribblescope.study.records.scores import spell_reasons, standing
from scribblescope.study.records.strokes import counted_ink, list_strokes
from scribblescope.study.store.database import Record, Study
from scribblescope.tables.writing import Row

IDENTIFYING = ("name", "birth_date", "age_days", "file", "page", "photo_taken", "camera")

_WHOSE = "child drawing kind age_months"
_LAYOUT = {
    "children": "child group name birth_date",
    "visits": "child visit date age_months age_days task hand device screen_width_mm"
    " screen_height_mm",
    "drawings": f"{_WHOSE} group visit date on_paper file page photo_taken camera strokes"
    " unsure_strokes score reviewed author_kind reviewer disputed score_flag model_score"
    " score_low score_high"
    f" age_equivalent_months {' '.join(MOVEMENT)}",
    "strokes": f"{_WHOSE} stroke counted_number class_id class_name unsure confidence author_kind"
    f" author disputed sampled pointer cancelled colour brush_size start_ms {' '.join(MOVEMENT)}",
    "class_counts": f"{_WHOSE} class_id class_name strokes unsure_strokes",
    "segments": f"{_WHOSE} stroke segment start end class_id class_name unsure confidence author",
    "labels": "child drawing stroke author_kind author counts blind class_id class_name unsure"
    " confidence second_class_id second_confidence software created_at",
    "scores": f"{_WHOSE} on_paper author_kind author counts blind outdated status reason"
    " figure_class score score_low score_high software created_at"
    f" {' '.join(f'item_{item.code}' for item in ITEMS)}",
    "left_out": "child drawing stroke left_out left_out_reason",
    "agreement": "answers first second part statistic cases present same estimate low high",
    "accuracy": "answers part statistic cases children estimate low high baseline",
    "about": "setting value",
    "classes": "class_id class_name description",
    "codebook": "table column description",
}
TABLES = tuple(_LAYOUT)

Tables = dict[str, tuple[list[str], list[Row]]]


def build_tables(
    study: Study,
    *,
    identifying: bool = False,
    wanted: Collection[str] = TABLES,
    more: Iterable[tuple[str, Record]] = (),
) -> Tables:
    """Give each wanted table's columns and rows. `more` has records, each with its table's name."""
    layouts: Tables = {
        name: ([c for c in layout.split() if identifying or c not in IDENTIFYING], [])
        for name, layout in _LAYOUT.items()
    }
    tables = {name: layouts[name] for name in wanted}
    flagged: dict[str, set[int]] = {
        task: {case.key for case in list_cases(study, task) if case.disputed} for task in TASKS
    }
    flagged["sampled"] = {row["stroke_id"] for row in study.rows("SELECT stroke_id FROM sampled")}
    drawn = (_about_drawing(study, drawing, flagged, wanted) for drawing in each_drawing(study))
    agreement = _agreement(study) if "agreement" in wanted else ()
    for records in chain([_codebook(layouts), _people(study), agreement, more], drawn):
        for name, record in records:
            if name in tables:
                _append(tables, name, record)
    return tables


def each_drawing(study: Study) -> Iterator[Any]:
    """Read the drawings one by one, so that a recording in progress is never kept waiting."""
    for row in study.rows("SELECT id FROM drawings ORDER BY id"):
        yield from study.rows(
            "SELECT d.*, code AS child, group_name AS 'group', id AS drawing, visit_id AS visit,"
            " source_name AS file, source_part AS page, taken AS photo_taken, camera"
            " FROM drawing_details d LEFT JOIN pictures ON drawing_id = id WHERE id = ?",
            row["id"],
        )


def _append(tables: Tables, name: str, record: Record) -> None:
    columns, rows = tables[name]
    if record.get("class_id") is not None:
        record = record | {"class_name": CLASSES[record["class_id"]].name}
    rows.append(tuple(_cell(record.get(column)) for column in columns))


def _cell(value: Any) -> Any:
    if isinstance(value, float):
        return float(f"{value:.10g}")
    return int(value) if isinstance(value, bool) else value


def _codebook(tables: Tables) -> Iterator[tuple[str, Record]]:
    known = {measure.name: measure.definition for measure in MEASURES} | {
        f"item_{item.code}": text("column.item", name=item.name, description=item.description)
        for item in ITEMS
    }
    rules = {m.name: text(f"per_drawing.{m.per_drawing}") for m in MEASURES}
    for name, (columns, _) in tables.items():
        yield "codebook", {"table": name, "description": text(f"table.{name}")}
        for column in columns:
            description = known.get(column) or text(f"column.{column}")
            if name == "drawings" and column in rules and column != "units":
                description = f"{description} {rules[column]}"
            yield "codebook", {"table": name, "column": column, "description": description}
    for entry in CLASSES:
        yield "classes", {"class_id": entry.id, "description": entry.description}


def _people(study: Study) -> Iterator[tuple[str, Record]]:
    for child in study.rows("SELECT * FROM children ORDER BY folded_code"):
        yield "children", child | {"child": child["code"], "group": child["group_name"]}
    for visit in study.rows("SELECT * FROM visit_details ORDER BY code, date, id"):
        if visit["age_months"] is not None:
            lived = date.fromisoformat(visit["date"]) - date.fromisoformat(visit["birth_date"])
            visit["age_days"] = lived.days
        yield "visits", visit | {"child": visit["code"], "visit": visit["id"]}


def _agreement(study: Study) -> Iterator[tuple[str, Record]]:
    for task in TASKS:
        for pair in compare_raters(list_cases(study, task), task):
            who = {"answers": task, "first": pair.first, "second": pair.second}
            for part, found in [(None, pair.overall), *pair.parts.items()]:
                statistic = "icc" if task == "figures" and part is None else "kappa"
                place = {"part": part and name_part(task, part), "statistic": statistic}
                yield "agreement", who | place | vars(found) | spread(found.estimate)


def name_part(task: Task, part: str) -> str:
    return f"{'class' if task == 'scribbles' else 'item'}_{part}"


def spread(estimate: Estimate | None) -> Record:
    return dict(zip(("estimate", "low", "high"), estimate or (None,) * 3, strict=True))


def _about_drawing(
    study: Study, drawing: Any, flagged: dict[str, set[int]], wanted: Collection[str]
) -> Iterator[tuple[str, Record]]:
    whose = {column: drawing[column] for column in _WHOSE.split()}
    if drawing["excluded"]:
        yield "left_out", whose | {"left_out": "excluded", "left_out_reason": drawing["excluded"]}
        return
    strokes: list[Any] = list_strokes(study, drawing["id"])
    for stroke in strokes:
        stroke |= whose | {"stroke": stroke["number"]}
        stroke["disputed"] = stroke["stroke_id"] in flagged["scribbles"]
        stroke["sampled"] = stroke["stroke_id"] in flagged["sampled"]
        if stroke["left_out"]:
            yield "left_out", stroke | {"left_out_reason": stroke["reason"]}
    counted = [stroke for stroke in strokes if not stroke["left_out"]]
    result = standing(drawing)
    kinds = {
        "settled": drawing["settled"],
        "rater": result.reviewed,
        "model": drawing["model_status"],
    }
    row = drawing | {
        "score": result.score,
        "reviewed": result.reviewed if drawing["scoring"] else None,
        "author_kind": next((kind for kind, applies in kinds.items() if applies), None),
        "disputed": drawing["id"] in flagged["figures"] if drawing["scoring"] else None,
        "score_flag": result.flag,
        "age_equivalent_months": result.age_equivalent_months,
        "strokes": None if drawing["kind"] == "picture" else len(counted),
        "unsure_strokes": sum(stroke["unsure"] for stroke in counted) if counted else None,
    }
    if counted:
        ink = counted_ink(drawing, counted)
        measures = measure_strokes(ink)
        row |= measure_drawing(ink, measures)
        for number, (stroke, measured) in enumerate(zip(counted, measures, strict=True), 1):
            start = (stroke.get("t") or stroke.get("span") or [None])[0]
            size = ink.strokes[number - 1].brush_size
            extra = {"counted_number": number, "start_ms": start, "brush_size": size}
            yield "strokes", stroke | measured | extra
        for count in count_classes(study, drawing["id"]):
            yield "class_counts", whose | count | {"unsure_strokes": count["unsure"]}
        if "segments" in wanted:
            yield from _segments(study, ink, counted)
    yield "drawings", row
    yield from _answers(study, drawing, whose)


def _segments(study: Study, ink: Drawing, counted: list[Record]) -> Iterator[tuple[str, Record]]:
    try:
        model, version = stroke_model(study)
    except DriftError:  # the stored answers can still be exported, and nothing new is worked out
        return
    for stroke, parts in zip(counted, segment(ink, model=model), strict=True):
        for number, part in enumerate(parts, 1):
            answer = part.prediction
            place = {"segment": number, "start": part.start + 1, "end": part.end + 1}
            guess = {name: getattr(answer, name) for name in ("class_id", "confidence", "unsure")}
            yield "segments", stroke | place | guess | {"author": version}


def _answers(study: Study, drawing: Record, whose: Record) -> Iterator[tuple[str, Record]]:
    for label in study.rows(
        "SELECT l.*, s.number AS stroke, l.id = s.label_id AS counts FROM strokes s"
        " JOIN label_details l ON l.stroke_id = s.id"
        " WHERE s.drawing_id = ? AND s.left_out IS NULL ORDER BY s.number, l.id",
        drawing["id"],
    ):
        yield "labels", label | whose
    counting = drawing["review_id"] or drawing["model_score_id"]
    finished = "SELECT * FROM score_details WHERE drawing_id = ? AND status != 'draft' ORDER BY id"
    for score in study.rows(finished, drawing["id"]):
        items = {f"item_{code}": value for code, value in orjson.loads(score["items"]).items()}
        extra = {"counts": score["id"] == counting, "on_paper": drawing["on_paper"]}
        extra["reason"] = spell_reasons(score["reason"])
        yield "scores", score | whose | items | extra
