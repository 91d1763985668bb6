"""People's answers on a free drawing's stage: in the open, blind, or settling a disagreement."""

from typing import Annotated, Self

import orjson
from pydantic import Field, model_validator

from scribblescope.core.errors import InputError
from scribblescope.core.wording import text
from scribblescope.stages.definitions import KIND_NAMES, STAGES
from scribblescope.study.rating.reviews import Mode
from scribblescope.study.rating.sampling import list_sample, next_after
from scribblescope.study.records.authors import (
    Subject,
    close_case,
    known_as,
    note_answer,
    person_id,
)
from scribblescope.study.records.drawings import get_drawing
from scribblescope.study.records.fields import Form, Line
from scribblescope.study.records.stagings import list_shown, list_stagings
from scribblescope.study.store.database import Study
from scribblescope.study.store.rows import StagingRow


class StageRating(Form):
    """All that a person says of one drawing. `stage` is 0 for no drawing, and None for unsure."""

    stage: Annotated[int, Field(ge=0, le=len(STAGES))] | None
    kinds: list[str]

    @model_validator(mode="after")
    def _known_kinds(self) -> Self:
        if odd := set(self.kinds) - set(KIND_NAMES if self.stage else ()):
            raise ValueError(text("staging.odd_kinds", names=", ".join(sorted(odd))[:100]))
        return self

    def repeats(self, given: StagingRow) -> bool:
        return (self.stage, set(self.kinds)) == (given["stage"], set(list_shown(given["kinds"])))


class StageReview(StageRating):
    """One rater's answer, with the `revision` that their page showed and the answer that then
    stood, which this one `replaces`.
    """

    rater: Line
    revision: int
    replaces: int | None = None


def save_stage(study: Study, drawing_id: int, review: StageReview, mode: Mode = "open") -> None:
    """Store a person's answer, which counts unless it is unsure. Only a blind one may be."""
    blind, subject = mode == "blind", Subject("stages", drawing_id)
    with study.transaction():
        drawing = get_drawing(study, drawing_id)
        if drawing["revision"] != review.revision or not drawing["staging"]:
            raise InputError(text("error.changed_meanwhile"))
        if review.stage is None and not blind:
            raise InputError(text("error.must_decide"))
        # To change a settled answer in the open is to settle it anew.
        settles = mode == "settle" or (mode == "open" and drawing["stage_settled"])
        standing = (
            drawing["stage_review_id"] if mode == "open" or drawing["stage_settled"] else None
        )
        if not blind and standing != review.replaces:
            raise InputError(text("review.overtaken"))
        note_answer(study, review.rater, subject, blind=blind)
        kinds = {name: int(name in review.kinds) for name in KIND_NAMES if review.stage}
        study.insert(
            "stagings",
            drawing_id=drawing_id,
            author_id=person_id(study, review.rater, "settled" if settles else "rater"),
            status="unsure" if review.stage is None else "reviewed",
            blind=blind,
            stage=review.stage,
            kinds=orjson.dumps(kinds).decode(),
        )
        if settles:
            close_case(study, subject)


def list_answers(study: Study, drawing_id: int) -> list[StagingRow]:
    """Give each author's latest answer to the drawing as it now is, blind and open."""
    current = (row for row in list_stagings(study, drawing_id) if not row["outdated"])
    latest = {(row["author_id"], row["blind"]): row for row in current}
    return sorted(latest.values(), key=lambda row: row["id"])


def blind_answer(study: Study, drawing_id: int, rater: str) -> StagingRow | None:
    name, answers = known_as(study, rater), list_answers(study, drawing_id)
    return next((row for row in answers if row["blind"] and row["author"] == name), None)


def list_withheld(study: Study, viewer: str) -> set[int]:
    """Give the sampled drawings that this person has still to rate blind."""
    sample = list_sample(study, "stages", viewer) if viewer else []
    return {entry.subject.key for entry in sample if entry.open and not entry.answered}


def next_unconfirmed(study: Study, viewer: str, after: int = 0) -> int | None:
    """Give another drawing that no person has staged, going round after the last."""
    rows = study.rows(
        "SELECT id FROM drawing_details WHERE staging NOT NULL AND excluded IS NULL"
        " AND stage_review_id IS NULL AND id != ?",
        after,
    )
    return next_after({row["id"] for row in rows} - list_withheld(study, viewer), after)
