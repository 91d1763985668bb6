"""People's answers to Goodenough's items: in the open, blind, or settling a disagreement."""

from dataclasses import dataclass, field
from typing import Literal

import orjson

from scribblescope.core.errors import InputError
from scribblescope.core.wording import text
from scribblescope.figures.goodenough import CODES, ITEMS, Item, keep_consistent
from scribblescope.study.records.drawings import get_drawing
from scribblescope.study.records.fields import Form, Line
from scribblescope.study.records.scores import send_to_scoring
from scribblescope.study.store.database import Record, Study
from scribblescope.study.store.rows import (
    DrawingRow,
)

Mode = Literal["open", "blind", "settle"]


class Review(Form):
    """One rater's answer. `revision` is the drawing's when the rater opened it."""

    rater: Line
    figure_class: Literal["B", "A1", "A0", "unsure"]
    items: list[str]
    unsure: list[str] = []  # noqa: RUF012  (pydantic copies a default)
    done: bool
    revision: int


@dataclass(frozen=True)
class Sheet:
    """The form as one rater finds it. `details` and `chances` are the model's, if on show."""

    state: str = "new"
    figure_class: str = "B"
    ticked: set[str] = field(default_factory=set)
    unsure: set[str] = field(default_factory=set)
    first: list[str] = field(default_factory=list)
    chances: dict[str, float] = field(default_factory=dict)
    details: Record = field(default_factory=dict)

    @property
    def doubtful(self) -> list[Item]:
        return [ITEMS[CODES.index(code)] for code in dict.fromkeys(self.first)]

    @property
    def others(self) -> list[Item]:
        return [item for item in ITEMS if item.code not in self.first]


def save_review(study: Study, drawing_id: int, review: Review, mode: Mode = "open") -> None:
    """Store a draft, or with `done` a finished answer. That counts, unless part of it is unsure."""
    person = review.figure_class == "B"
    ticked = set(review.items) - set(review.unsure) if person else set()
    unsure = set(review.unsure if person else CODES if review.figure_class == "unsure" else ())
    if odd := ticked - set(keep_consistent(ticked)) | unsure - set(CODES):
        raise InputError(text("error.inconsistent", codes=", ".join(sorted(odd))[:100]))
    if unsure and mode != "blind":
        raise InputError(text("error.must_decide"))
    items = {code: None if code in unsure else int(code in ticked) for code in CODES}
    with study.transaction():
        drawing = get_drawing(study, drawing_id)
        if drawing["kind"] != "picture" and drawing["revision"] != review.revision:
            raise InputError(text("error.changed_meanwhile"))
        if not drawing["scoring"]:
            send_to_scoring(study, drawing_id)
        author = study.author(_kind(drawing, mode), review.rater)
        study.run(
            "DELETE FROM scores WHERE drawing_id = ? AND author_id = ? AND blind = ?"
            " AND status = 'draft'",
            *(drawing_id, author, mode == "blind"),
        )
        study.insert(
            "scores",
            drawing_id=drawing_id,
            author_id=author,
            status="draft" if not review.done else "unsure" if unsure else "reviewed",
            blind=mode == "blind",
            figure_class=review.figure_class,
            score={"B": len(ticked), "A1": 1, "A0": 0}.get(review.figure_class),
            items=orjson.dumps(items).decode(),
        )


def list_answers(study: Study, drawing_id: int) -> list[Record]:
    """Give each model's and each rater's latest finished answer."""
    rows = study.rows(
        "SELECT * FROM score_details WHERE drawing_id = ? AND status != 'draft' AND NOT outdated"
        " ORDER BY id",
        drawing_id,
    )
    return list({row["author_id"]: row for row in rows}.values())


def own_answer(study: Study, drawing: DrawingRow, rater: str, mode: Mode) -> Record:
    """Give, as a sheet's fields, where the rater left off; nothing if they have not begun."""
    found = study.rows(
        "SELECT * FROM score_details WHERE drawing_id = ? AND NOT outdated AND author_kind = ?"
        " AND (author = ? OR (author_kind = 'settled' AND status = 'reviewed'))"
        " AND (blind OR NOT ?) AND (? OR NOT blind OR status = 'reviewed')"
        " ORDER BY id DESC LIMIT 1",
        *(drawing["id"], _kind(drawing, mode), rater, mode == "blind", mode == "blind"),
    )
    if not found:
        return {}
    items, itemised = orjson.loads(found[0]["items"]), found[0]["figure_class"] == "B"
    return {
        "state": found[0]["status"],
        "figure_class": found[0]["figure_class"],
        "ticked": {code for code, passed in items.items() if passed},
        "unsure": {code for code, passed in items.items() if passed is None and itemised},
    }


def open_sheet(study: Study, drawing: DrawingRow, rater: str) -> Sheet:
    """Start from the settled answer, the rater's own last one, or else the model's."""
    model = drawing["model_score_id"]
    chances = orjson.loads(study.value("SELECT items FROM scores WHERE id = ?", model) or "{}")
    stored = study.value("SELECT details FROM evidence WHERE score_id = ?", model)
    details = orjson.loads(stored or "{}")
    no_person = drawing["model_status"] in ("not_a_person", "blank")
    start = own_answer(study, drawing, rater, "open") or {
        "figure_class": ("A1" if drawing["model_score"] else "A0") if no_person else "B",
        "ticked": set(keep_consistent(details.get("passed", ()))),
    }
    first = details.get("doubtful", []) + details.get("by_eye", [])
    return Sheet(first=first, chances=chances, details=details, **start)


def next_unreviewed(study: Study, after: int) -> int | None:
    """Give the next drawing that no one has reviewed, going round to the first after the last."""
    found: int | None = study.value(
        "SELECT id FROM drawings d WHERE scoring NOT NULL AND excluded IS NULL AND id != ?"
        " AND NOT EXISTS (SELECT 1 FROM scores WHERE drawing_id = d.id AND status = 'reviewed'"
        " AND NOT outdated) ORDER BY id < ?, id LIMIT 1",
        *(after, after),
    )
    return found


def last_place(study: Study) -> int | None:
    """Give the drawing that someone last worked on in the open."""
    found: int | None = study.value(
        "SELECT drawing_id FROM scores WHERE status IN ('draft', 'reviewed') AND NOT blind"
        " ORDER BY id DESC LIMIT 1"
    )
    return found


def resume_at(study: Study) -> int | None:
    """Give the review left half done, or else the next after the last one finished."""
    before = (last_place(study) or 1) - 1
    found = next_unreviewed(study, before)
    if found is None and before:  # the search passes over the drawing that it starts from
        return next_unreviewed(study, 0)
    return found


def _kind(drawing: DrawingRow, mode: Mode) -> str:
    """To change a settled answer in the open is to settle it anew."""
    return "settled" if mode == "settle" or (mode == "open" and drawing["settled"]) else "rater"
