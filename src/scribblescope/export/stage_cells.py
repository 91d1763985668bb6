"""A free drawing's stage as cells. A page with no drawing has no stage, and so an empty cell."""

import orjson

from scribblescope.stages.definitions import KIND_NAMES
from scribblescope.stages.placement import PLACEMENT_COLUMNS
from scribblescope.study.records.stagings import STAGE_NAMES, stage_standing
from scribblescope.study.store.rows import DrawingRow, StagingRow
from scribblescope.tables.results import Cell, Cells


def describe_stage(drawing: DrawingRow) -> Cells:
    """Give the answer that counts, with the model's own and where the marks lie."""
    result, placement = stage_standing(drawing), orjson.loads(drawing["placement"] or "{}")
    authors = {
        "settled": drawing["stage_settled"],
        "rater": result.reviewed,
        "model": drawing["model_staging_id"],
    }
    return {
        "free": True if drawing["staging"] else False if drawing["kind"] == "picture" else None,
        **_name_stage(result.stage),
        "stage_reviewed": result.reviewed if drawing["staging"] else None,
        "stage_author_kind": next((kind for kind, applies in authors.items() if applies), None),
        "stage_flag": result.flag,
        "model_stage": drawing["model_stage"] or None,
        **{f"shows_{name}": name in result.kinds if result.stage else None for name in KIND_NAMES},
        **{c.name: placement.get(c.name) if result.stage else None for c in PLACEMENT_COLUMNS},
    }


def describe_answer(given: StagingRow) -> Cells:
    kinds = orjson.loads(given["kinds"])
    cells = _name_stage(given["stage"]) | {"stage_confidence": given["confidence"]}
    return cells | {f"has_{name}": kinds.get(name) for name in KIND_NAMES}


def _name_stage(stage: int | None) -> dict[str, Cell]:
    return {"stage": stage or None, "stage_name": None if stage is None else STAGE_NAMES[stage]}
