"""Free drawings, and the stage and kinds of scribble that the model finds in each."""

from dataclasses import dataclass, replace

import orjson

from scribblescope.stages.definitions import KIND_NAMES, STAGES
from scribblescope.stages.result import DrawingStage
from scribblescope.stages.stager import Stager
from scribblescope.study.records.drawings import leave_queue
from scribblescope.study.records.images import compress, encode
from scribblescope.study.records.pictures import framing, load_page, mark_areas, renew_thumbnail
from scribblescope.study.records.scores import describe_answer
from scribblescope.study.store.database import Study
from scribblescope.study.store.rows import DrawingRow, StagingRow

NO_DRAWING = 0
UNSURE_BELOW = 0.6  # of the model's confidence
STAGE_NAMES = ("no_drawing", *(stage.name for stage in STAGES))  # by the number that is stored


@dataclass(frozen=True)
class StageStanding:
    """What may be said about a drawing's stage, on any page and in any export.

    `stage` and `kinds` are the settled ones, the latest person's or else the model's. `flag` is
    what keeps an unreviewed drawing out of summaries: waiting, failed, review or blank. An `unsure`
    guess stays in them, since leaving it out would favour the stages that are easy to tell.
    """

    stage: int | None
    kinds: tuple[str, ...]
    reviewed: bool
    flag: str | None
    unsure: bool

    @property
    def name(self) -> str | None:
        return None if self.stage is None else STAGE_NAMES[self.stage]

    @property
    def usable(self) -> bool:
        """Whether it has one of the four stages, from a person or a model that had no doubt."""
        return bool(self.stage) and not self.flag


def stage_standing(drawing: DrawingRow) -> StageStanding:
    reviewed = drawing["stage_review_id"] is not None
    status = drawing["stage_status"] or drawing["staging"]
    flag = None if reviewed or status == "staged" else status
    unsure = not reviewed and is_unsure(drawing["stage_confidence"])
    return StageStanding(
        drawing["stage"], list_shown(drawing["stage_kinds"]), reviewed, flag, unsure
    )


def is_unsure(confidence: float | None) -> bool:
    return confidence is not None and confidence < UNSURE_BELOW


def list_shown(kinds: str | None) -> tuple[str, ...]:
    """Name the kinds that a stored answer ticks, or finds more likely there than not."""
    chances = orjson.loads(kinds or "{}")
    return tuple(name for name in KIND_NAMES if chances.get(name, 0) >= 0.5)


def list_free(study: Study) -> list[DrawingRow]:
    """Give the free drawings, even those left out, the last to be added first."""
    free = "SELECT * FROM drawing_details WHERE staging NOT NULL ORDER BY id DESC"
    return study.select(DrawingRow, free)


def has_free(study: Study) -> bool:
    return bool(study.value("SELECT 1 FROM drawings WHERE staging NOT NULL LIMIT 1"))


def list_stagings(study: Study, drawing_id: int) -> list[StagingRow]:
    """Give every answer that was not withdrawn, even those from before the drawing was changed."""
    given = "SELECT * FROM staging_details WHERE drawing_id = ? ORDER BY id"
    return study.select(StagingRow, given, drawing_id)


def read_stage(study: Study, stager: Stager, drawing: DrawingRow) -> DrawingStage:
    """Have a model stage a drawing, as a person framed it and without its printed mark."""
    page, marks = load_page(study, drawing, with_marks=True), mark_areas(study, drawing)
    # As the command takes any picture: only ink is known to be a drawing, on a whole sheet.
    page = replace(page, recorded=drawing["kind"] != "picture")
    return stager.stage_page(page, marks=marks, **framing(drawing))


def save_model_stage(study: Study, drawing: DrawingRow, result: DrawingStage) -> None:
    """Store the model's answer, unless the drawing was changed while it was being read."""
    picture = compress(encode(result.picture))
    places = orjson.dumps({kind: seen for kind, seen in result.evidence.items() if seen}).decode()
    with study.transaction():
        if not leave_queue(study, drawing):
            return
        study.insert(
            "stagings",
            **describe_answer(study, drawing, result),
            stage=result.stage or NO_DRAWING,
            confidence=result.confidence,
            kinds=orjson.dumps(dict(result.kinds)).decode(),
            placement=result.placement and orjson.dumps(result.placement.cells()).decode(),
        )
        study.run(
            "REPLACE INTO staged_pictures VALUES (?, ?, ?, ?)",
            *(drawing["id"], result.rotation, picture, places),
        )
        if drawing["kind"] == "picture":
            renew_thumbnail(study, drawing["id"])
