"""Draw-a-Person scores. The model's answers and each rater's are stored apart, and all are kept."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import orjson

from scribblescope.core.errors import InputError
from scribblescope.figures.goodenough import (
    CODES,
    ITEMS,
    MAX_SCORE,
    Item,
    age_equivalent_months,
    keep_consistent,
)
from scribblescope.study.drawings import get_drawing
from scribblescope.study.fields import Form, Line
from scribblescope.study.pictures import encode, renew_thumbnail
from scribblescope.study.store import Record, Study
from scribblescope.study.wording import text

if TYPE_CHECKING:
    from scribblescope.figures.result import FigureScore

READING_MARGIN = 3  # points either side of a reviewed score; a rule of thumb, and shown as one
_NORMED_AGES = range(3 * 12, 14 * 12)


class Review(Form):
    """One rater's answer. `revision` is the drawing's when the rater opened it."""

    rater: Line
    figure_class: Literal["B", "A1", "A0"]
    items: list[str]
    done: bool
    revision: int


@dataclass(frozen=True)
class Standing:
    """What may be said about a drawing's score, on any page and in any export.

    `score` is the latest review's, or else the model's; `estimate`, `low` and `high` are always
    the model's. `flag` names a status that must be shown beside it.
    """

    score: int | None
    reviewed: bool
    estimate: int | None
    low: int | None
    high: int | None
    flag: str | None
    no_age_because: str | None

    @property
    def margin(self) -> tuple[int | None, int | None]:
        if not self.reviewed or self.score is None:
            return self.low, self.high
        if self.flag:
            return None, None
        return max(self.score - READING_MARGIN, 0), min(self.score + READING_MARGIN, MAX_SCORE)

    @property
    def age_equivalent_months(self) -> int | None:
        return None if self.no_age_because else age_equivalent_months(self.score or 0)


@dataclass(frozen=True)
class Sheet:
    """The review form as one rater finds it."""

    state: str
    figure_class: str
    ticked: set[str]
    chances: dict[str, float]
    by_eye: list[str]
    doubtful: list[Item]
    others: list[Item]
    details: Record


def standing(drawing: Record) -> Standing:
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
    return Standing(score, reviewed, *model, flag, because)


def list_queue(study: Study) -> list[Record]:
    """Give the drawings that were sent to be scored, in the order in which they came."""
    return study.rows(
        "SELECT id, kind, child_id, date, excluded, scoring, review_id FROM drawing_details"
        " WHERE scoring NOT NULL ORDER BY id"
    )


def next_unreviewed(study: Study, after: int = 0) -> int | None:
    """Give the next drawing that no one has reviewed, going round to the first after the last."""
    found: int | None = study.value(
        "SELECT id FROM drawing_details WHERE scoring NOT NULL AND review_id IS NULL"
        " AND excluded IS NULL AND id != ? ORDER BY id < ?, id LIMIT 1",
        *(after, after),
    )
    return found


def send_to_scoring(study: Study, drawing_id: int) -> None:
    with study.transaction():
        drawing = get_drawing(study, drawing_id)
        if drawing["kind"] != "picture" and not drawing["strokes"]:
            raise InputError(text("error.nothing_to_score"))
        if drawing["scoring"] != "done":
            study.update("drawings", drawing_id, scoring="waiting", scoring_error=None)


def next_waiting(study: Study) -> Record | None:
    found = study.rows(
        "SELECT * FROM drawing_details WHERE scoring = 'waiting' ORDER BY id LIMIT 1"
    )
    return found[0] if found else None


def save_model_score(study: Study, drawing: Record, result: "FigureScore") -> None:
    """Store the model's answer, unless the drawing was changed while it was being scored."""
    details = {
        "rotation": result.rotation,
        "passed": result.passed,
        "doubtful": result.doubtful,
        "by_eye": result.needs_eye,
        "places": {code: [point] for code, point in result.evidence.items() if point},
    }
    figure = encode(result.picture)
    with study.transaction():
        if not _settle(study, drawing, "done", None):
            return
        score_id = study.insert(
            "scores",
            drawing_id=drawing["id"],
            author_id=study.author("model", result.model_version),
            status=result.status,
            reason=result.reason or None,
            score=result.score,
            score_low=result.score_low,
            score_high=result.score_high,
            items=orjson.dumps(result.items).decode(),
        )
        encoded = orjson.dumps(details, option=orjson.OPT_SERIALIZE_NUMPY).decode()
        study.insert("evidence", score_id=score_id, details=encoded, figure=figure)
        if drawing["kind"] == "picture" and result.rotation != (drawing["rotation"] or 0):
            renew_thumbnail(study, drawing["id"])


def save_failure(study: Study, drawing: Record, cause: str) -> None:
    _settle(study, drawing, "failed", cause)


def save_review(study: Study, drawing_id: int, review: Review) -> None:
    """Store a rater's draft, or with `done` their finished review, which then counts."""
    ticked = set(review.items) if review.figure_class == "B" else set()
    if odd := ticked - set(keep_consistent(ticked)):
        raise InputError(text("error.inconsistent", codes=", ".join(sorted(odd))[:100]))
    with study.transaction():
        drawing = get_drawing(study, drawing_id)
        if drawing["kind"] != "picture" and drawing["revision"] != review.revision:
            raise InputError(text("error.changed_meanwhile"))
        if not drawing["scoring"]:
            send_to_scoring(study, drawing_id)
        author = study.author("rater", review.rater)
        drafts = "DELETE FROM scores WHERE drawing_id = ? AND author_id = ? AND status = 'draft'"
        study.run(drafts, drawing_id, author)
        study.insert(
            "scores",
            drawing_id=drawing_id,
            author_id=author,
            status="reviewed" if review.done else "draft",
            figure_class=review.figure_class,
            score={"B": len(ticked), "A1": 1, "A0": 0}[review.figure_class],
            items=orjson.dumps({code: int(code in ticked) for code in CODES}).decode(),
        )


def list_answers(study: Study, drawing_id: int) -> list[Record]:
    """Give each model's and each rater's latest finished answer."""
    rows = study.rows(
        "SELECT * FROM score_details WHERE drawing_id = ? AND status != 'draft' AND NOT outdated"
        " ORDER BY id",
        drawing_id,
    )
    return list({row["author_id"]: row for row in rows}.values())


def open_sheet(study: Study, drawing: Record, rater: str) -> Sheet:
    """Start from the rater's own last answer, or else from the model's."""
    own = study.rows(
        "SELECT * FROM score_details WHERE drawing_id = ? AND author_kind = 'rater' AND author = ?"
        " AND NOT outdated ORDER BY id DESC LIMIT 1",
        drawing["id"],
        rater,
    )
    model = drawing["model_score_id"]
    chances = orjson.loads(study.value("SELECT items FROM scores WHERE id = ?", model) or "{}")
    stored = study.value("SELECT details FROM evidence WHERE score_id = ?", model)
    details = orjson.loads(stored or "{}")
    if own:
        state, figure_class = own[0]["status"], own[0]["figure_class"]
        ticked = {code for code, passed in orjson.loads(own[0]["items"]).items() if passed}
    else:
        no_person = drawing["model_status"] in ("not_a_person", "blank")
        state = "new"
        figure_class = ("A1" if drawing["model_score"] else "A0") if no_person else "B"
        ticked = set(keep_consistent(details.get("passed", ())))
    by_code = {item.code: item for item in ITEMS}
    by_eye = details.get("by_eye", [])
    doubtful = [by_code.pop(code) for code in dict.fromkeys(details.get("doubtful", []) + by_eye)]
    others = list(by_code.values())
    return Sheet(state, figure_class, ticked, chances, by_eye, doubtful, others, details)


def _settle(study: Study, drawing: Record, scoring: str, error: str | None) -> int:
    return study.run(
        "UPDATE drawings SET scoring = ?, scoring_error = ?"
        " WHERE id = ? AND revision = ? AND scoring = 'waiting'",
        *(scoring, error, drawing["id"], drawing["revision"]),
    )
