"""Draw-a-Person scores. The model's answers and each rater's are stored apart, and all are kept."""

from dataclasses import dataclass

import orjson

from scribblescope.core.errors import InputError
from scribblescope.core.tasks import RatedTask
from scribblescope.core.wording import text
from scribblescope.figures.goodenough import MAX_SCORE, age_equivalent_months
from scribblescope.figures.reasons import describe_reasons
from scribblescope.figures.result import FigureScore
from scribblescope.figures.scorer import Scorer
from scribblescope.stages.result import DrawingStage
from scribblescope.study.models import SOFTWARE
from scribblescope.study.records.drawings import get_drawing, leave_queue, set_free
from scribblescope.study.records.images import encode
from scribblescope.study.records.pictures import framing, load_page, mark_areas, renew_thumbnail
from scribblescope.study.records.twins import find_twin, outline_of
from scribblescope.study.store.answers import OF_DRAWINGS
from scribblescope.study.store.database import Record, Study
from scribblescope.study.store.rows import (
    DrawingRow,
)
from scribblescope.study.weights import FigureScorer

_NORMED_AGES = range(3 * 12, 14 * 12)
_REVIEWED = "FROM drawing_details WHERE reviewed_score NOT NULL AND excluded IS NULL"


@dataclass(frozen=True)
class Standing:
    """What may be said about a drawing's score, on any page and in any export.

    `score` is the settled one, the latest review's or else the model's; `estimate`, `low` and
    `high` are always the model's. `flag` names a status that must be shown beside it.
    """

    score: int | None
    reviewed: bool
    estimate: int | None
    low: int | None
    high: int | None
    flag: str | None
    no_age_because: str | None
    complete: bool  # whether a person checked every item

    @property
    def age_equivalent_months(self) -> int | None:
        return None if self.no_age_because else age_equivalent_months(self.score or 0)


def standing(drawing: DrawingRow) -> Standing:
    reviewed = drawing["review_id"] is not None
    score = drawing["reviewed_score"] if reviewed else drawing["model_score"]
    if reviewed:
        flag = None if drawing["figure_class"] == "B" else "class_a"
    elif drawing["model_status"] is None:
        flag = drawing["scoring"]
    else:
        flag = None if drawing["model_status"] == "scored" else drawing["model_status"]
        # The model may simply have missed the figure, so its 0 or 1 waits for a person.
        score = None if flag == "not_a_person" else score
    age = drawing["age_months"]
    bars = {
        "screen": not drawing["on_paper"],
        "unreviewed": not reviewed,
        "off_scale": flag or not score,
        "outside_ages": age is not None and age not in _NORMED_AGES,
        "excluded": drawing["excluded"],
    }
    because = next((name for name, applies in bars.items() if applies), None)
    model = (drawing["model_score"], drawing["score_low"], drawing["score_high"])
    return Standing(score, reviewed, *model, flag, because, drawing["items_checked"] == MAX_SCORE)


def name_status(drawing: DrawingRow) -> str | None:
    """Give the key of the words for a score's flag. With no person, they say what was drawn."""
    flag = standing(drawing).flag
    if flag == "class_a":
        return "scribble" if drawing["figure_class"] == "A0" else "shapes"
    if flag == "not_a_person":
        return "seems_shapes" if drawing["model_score"] else "seems_scribble"
    return flag


def describe_answer(
    study: Study, drawing: DrawingRow, result: FigureScore | DrawingStage
) -> Record:
    """Give the columns that a model's scores and its stages share."""
    return {
        "drawing_id": drawing["id"],
        "author_id": study.author("model", result.model_version),
        "software": SOFTWARE,
        "status": result.status,
        "reason": " ".join(result.reasons) or None,
    }


def spell_reasons(stored: str | None) -> str | None:
    """Word a model's reasons, which the study holds as codes with spaces between."""
    return stored and describe_reasons(stored.split())


def list_reviewed(study: Study) -> list[DrawingRow]:
    """Give the drawings that count and whose score a person has reviewed."""
    return study.select(DrawingRow, f"SELECT * {_REVIEWED} ORDER BY id")


def has_review(study: Study, round_id: int) -> bool:
    return bool(study.value(f"SELECT 1 {_REVIEWED} AND round_id = ? LIMIT 1", round_id))


def send_to_scoring(study: Study, drawing_id: int) -> None:
    with study.transaction():
        drawing = get_drawing(study, drawing_id)
        if drawing["free_picture"]:
            raise InputError(text("free.not_scored"))
        set_free(study, drawing_id, False)
        if drawing["kind"] != "picture" and not drawing["strokes"]:
            raise InputError(text("error.nothing_to_score"))
        if drawing["scoring"] != "done":
            study.update("drawings", drawing_id, scoring="waiting", scoring_error=None)


def next_waiting(study: Study, task: RatedTask = "figures", start: int = 0) -> DrawingRow | None:
    """Give the first drawing, from the id `start` on, that is queued for this task's model."""
    queued = f"SELECT * FROM drawing_details WHERE {OF_DRAWINGS[task].queue} = 'waiting'"
    found = study.select(DrawingRow, f"{queued} AND id >= ? ORDER BY id LIMIT 1", start)
    return found[0] if found else None


def read_figure(study: Study, scorer: FigureScorer | Scorer, drawing: DrawingRow) -> FigureScore:
    """Have a model score a drawing, as a person framed it and without its printed mark."""
    page, marks = load_page(study, drawing, with_marks=True), mark_areas(study, drawing)
    return scorer.score_page(page, marks=marks, **framing(drawing))


def save_model_score(study: Study, drawing: DrawingRow, result: FigureScore) -> None:
    """Store the model's answer, unless the drawing was changed while it was being scored."""
    details = {
        "rotation": result.rotation,
        "places": {code: [point] for code, point in result.evidence.items() if point},
    }
    figure = encode(result.picture)
    outline = outline_of(result.picture) if drawing["kind"] == "picture" else None
    twin_id = outline and find_twin(study, drawing["id"], result.picture, outline)
    with study.transaction():
        if not leave_queue(study, drawing):
            return
        score_id = study.insert(
            "scores",
            **describe_answer(study, drawing, result),
            score=result.score,
            score_low=result.score_low,
            score_high=result.score_high,
            items=orjson.dumps(result.items).decode(),
        )
        encoded = orjson.dumps(details, option=orjson.OPT_SERIALIZE_NUMPY).decode()
        study.insert("evidence", score_id=score_id, details=encoded, outline=outline, figure=figure)
        study.run(
            "UPDATE drawings SET twin_id = (SELECT id FROM drawings WHERE id = ?) WHERE id = ?",
            *(twin_id, drawing["id"]),
        )
        if drawing["kind"] == "picture" and result.rotation != (drawing["rotation"] or 0):
            renew_thumbnail(study, drawing["id"])
