"""The columns of a study's tables, which also make its codebook.

Classes, segments, movement and scores take theirs from those results. The study's own are
described in the catalogue's `[column]` section. A new column goes at the end of its table.
"""

from dataclasses import replace

from scribblescope.core.wording import text
from scribblescope.figures.goodenough import ITEMS
from scribblescope.figures.result import SCORE_COLUMNS
from scribblescope.ink.movement.measures import MEASURES
from scribblescope.ink.movement.results import MOVEMENT_COLUMNS
from scribblescope.scribbles.results import CLASS_COLUMNS, SEGMENT_COLUMNS
from scribblescope.stages.definitions import KINDS
from scribblescope.stages.placement import PLACEMENT_COLUMNS
from scribblescope.tables.results import Column

Columns = tuple[Column, ...]

IDENTIFYING = (
    *("name", "birth_date", "date", "age_days", "created_at"),
    *("file", "page", "photo_taken", "camera"),
)

_TYPES = {
    str: "child group name birth_date date task hand device kind file page photo_taken camera"
    " author_kind author reviewer score_flag pointer colour software created_at status"
    " reason_code round attendance circumstance figure_class left_out"
    " left_out_reason answers first second part statistic setting value description table"
    " column type unit stage_name stage_flag stage_author_kind",
    int: "visit age_months age_days study_day drawing on_paper strokes unsure_strokes score"
    " reviewed disputed model_score age_equivalent_months stroke counted_number file_stroke"
    " unsure sampled cancelled counts blind outdated cases children present age_in_years"
    " round_number items_checked free stage stage_reviewed model_stage",
    float: "screen_width_mm screen_height_mm brush_size start_ms same estimate low high baseline"
    " stage_confidence",
}
_UNITS = {
    **dict.fromkeys(("age_months", "age_equivalent_months"), "months"),
    **dict.fromkeys(("age_days", "study_day"), "days"),
    **dict.fromkeys(("screen_width_mm", "screen_height_mm"), "mm"),
    **dict.fromkeys(("score", "model_score"), "points"),
    "start_ms": "ms",
}
_KNOWN = {column.name: column for column in (*CLASS_COLUMNS, *SEGMENT_COLUMNS, *SCORE_COLUMNS)} | {
    name: Column(name, kind, text(f"column.{name}"), _UNITS.get(name))
    for kind, names in _TYPES.items()
    for name in names.split()
}
_PER_DRAWING = tuple(
    replace(column, description=f"{column.description} {text(f'per_drawing.{m.per_drawing}')}")
    if column.name != "units"
    else column
    for column, m in zip(MOVEMENT_COLUMNS, MEASURES, strict=True)
)
_ITEMS = tuple(
    Column(f"item_{i.code}", float, text("column.item", name=i.name, description=i.description))
    for i in ITEMS
)
_KINDS, _SHOWS = (
    tuple(
        Column(f"{prefix}_{k.name}", cell, text(f"column.{prefix}_kind", description=k.description))
        for k in KINDS
    )
    for prefix, cell in (("has", float), ("shows", int))
)


def named(names: str) -> Columns:
    """Give the columns with these names, which have spaces between."""
    return tuple(_KNOWN[name] for name in names.split())


_WHOSE = "child drawing kind age_months"
LAYOUTS: dict[str, Columns] = {
    "children": named("child group name birth_date"),
    "rounds": named("child round round_number date group attendance"),
    "visits": named(
        "child visit date age_months age_days task hand device screen_width_mm screen_height_mm"
        " study_day round age_in_years"
    ),
    "drawings": named(
        f"{_WHOSE} group visit date on_paper file page photo_taken camera strokes unsure_strokes"
        " score reviewed author_kind reviewer disputed score_flag model_score score_low score_high"
        " age_equivalent_months"
    )
    + _PER_DRAWING
    + named("study_day round task device age_in_years circumstance items_checked")
    + (Column("counts", int, text("column.attempt_counts")),)
    + named("free stage stage_name stage_reviewed stage_author_kind stage_flag model_stage")
    + named("stage_confidence")
    + _SHOWS
    + PLACEMENT_COLUMNS,
    "strokes": named(
        f"{_WHOSE} stroke counted_number class_id class_name unsure confidence author_kind author"
        " disputed sampled pointer cancelled colour brush_size start_ms"
    )
    + MOVEMENT_COLUMNS
    + named("file_stroke round task device"),
    "class_counts": named(f"{_WHOSE} class_id class_name strokes unsure_strokes round task"),
    "segments": named(
        f"{_WHOSE} stroke segment start end class_id class_name unsure confidence author round"
    ),
    "labels": named(
        "child drawing stroke author_kind author counts blind class_id class_name unsure"
        " confidence second_class_id second_confidence software created_at"
    ),
    "scores": named(
        f"{_WHOSE} on_paper author_kind author counts blind outdated status reason figure_class"
        " score score_low score_high software created_at"
    )
    + _ITEMS
    + named("round items_checked"),
    "stages": named(
        f"{_WHOSE} round author_kind author counts blind outdated status reason stage stage_name"
        " stage_confidence software created_at"
    )
    + _KINDS,
    "reasons": named("child drawing author counts created_at reason_code reason"),
    "left_out": named("child drawing stroke left_out left_out_reason"),
    "agreement": named("answers first second part statistic cases present same estimate low high"),
    "accuracy": named("answers part statistic cases children estimate low high baseline"),
    "about": named("setting value"),
    "classes": named("class_id class_name description"),
    "codebook": named("table column description type unit"),
}
WITH_OWN_COLUMNS = (
    *("children", "rounds", "visits", "drawings"),
    *("strokes", "class_counts", "segments", "scores", "stages"),
)
"""The tables that end in the user's own columns."""
