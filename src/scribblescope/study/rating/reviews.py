"""People's answers to Goodenough's items: in the open, blind, or settling a disagreement."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import orjson

from scribblescope.core.errors import InputError
from scribblescope.core.tasks import RatedTask
from scribblescope.core.wording import text
from scribblescope.figures.goodenough import CODES, MAX_SCORE
from scribblescope.figures.questions import ALSO_PASS, Outlook, settle, weigh_answers
from scribblescope.study.rating.hints import read_hints
from scribblescope.study.rating.sampling import next_after
from scribblescope.study.records.authors import NAMED, Subject, close_case, note_answer, person_id
from scribblescope.study.records.drawings import get_drawing
from scribblescope.study.records.fields import Form, Line
from scribblescope.study.records.scores import send_to_scoring
from scribblescope.study.store.answers import OF_DRAWINGS
from scribblescope.study.store.database import Record, Study
from scribblescope.study.store.rows import ScoreRow

Mode = Literal["open", "blind", "settle"]
Status = Literal["draft", "unsure", "reviewed"]

# A draft that is older than the review that counts was overtaken by it.
_LIVE_DRAFT = (
    "s.drawing_id = d.id AND s.status = 'draft' AND NOT s.blind AND NOT s.outdated"
    " AND s.id > coalesce(d.review_id, 0)"
)


class Ticks(Form):
    """The codes that a person was `asked`, in order. They failed all but `items` and `unsure`."""

    asked: list[str]
    items: list[str]
    unsure: list[str] = []  # noqa: RUF012  (pydantic copies a default)

    @property
    def sure(self) -> dict[str, bool]:
        return {code: code in self.items for code in self.asked if code not in self.unsure}


class Rating(Ticks):
    """All that a person says of one drawing. Only class B has items."""

    figure_class: Literal["B", "A1", "A0", "unsure"]


class Review(Rating):
    """One rater's answer, with what their page showed: the drawing's `revision`, and the review
    or settlement that then stood, which this one `replaces`.
    """

    rater: Line
    done: bool
    revision: int
    replaces: int | None = None


@dataclass(frozen=True)
class Given:
    """A stored answer. `items` has a person's 0, 1 or None, or a model's probability, by code.

    A person's items add up to their score, those that they did not check being the model's guess.
    """

    id: int
    author_kind: str
    author: str
    status: str
    blind: bool
    figure_class: str | None
    score: int | None
    items: dict[str, float | None]
    asked: str | None
    items_checked: int | None

    def says(self, columns: Record) -> bool:
        """Whether it is the answer that `weigh_rating` gave these columns for, in any order."""
        own = (self.figure_class, self.items, self.items_checked)
        return own == (
            columns["figure_class"],
            orjson.loads(columns["items"]),
            columns["items_checked"],
        )

    @property
    def is_blind_draft(self) -> bool:
        """Such a draft is for its rater's eyes alone."""
        return self.blind and self.status == "draft"


class Saved(NamedTuple):
    """The state that a rater's answer is now in. There is an `outlook` if the model guides them."""

    state: Status
    outlook: Outlook | None


def save_review(study: Study, drawing_id: int, review: Review, mode: Mode = "open") -> Saved:
    """Store a draft, or with `done` a finished answer. That counts, unless part of it is unsure.

    It cannot be finished while there is a question to ask. In the open the model fills in what it
    is sure of; a blind or settling answer needs every item.
    """
    blind, subject = mode == "blind", Subject("figures", drawing_id)
    with study.transaction():
        drawing = get_drawing(study, drawing_id)
        if drawing["revision"] != review.revision:
            raise InputError(text("error.changed_meanwhile"))
        guide = read_hints(study, drawing).guide if mode == "open" else None
        answer, outlook = weigh_rating(review, guide)
        guided = outlook if guide else None
        unsure = review.figure_class == "unsure" or (review.figure_class == "B" and review.unsure)
        if unsure and not blind:
            raise InputError(text("error.must_decide"))
        if review.done and outlook.question and answer["items_checked"] < MAX_SCORE:
            raise InputError(text("review.unfinished", code=outlook.question))
        if mode == "open" and review.figure_class != "B" and drawing["model_status"] == "blank":
            raise InputError(text("review.blank"))
        status: Status = "draft" if not review.done else "unsure" if unsure else "reviewed"
        # To change a settled answer in the open is to settle it anew.
        settles = mode == "settle" or (mode == "open" and drawing["settled"])
        standing = drawing["review_id"] if mode == "open" or drawing["settled"] else None
        if review.done and not blind and standing != review.replaces:
            raise InputError(text("review.overtaken"))
        note_answer(study, review.rater, subject, blind=blind)
        if not drawing["scoring"]:
            send_to_scoring(study, drawing_id)
        author = person_id(study, review.rater, "settled" if settles else "rater")
        discard_draft(study, drawing_id, review.rater, mode)
        confirmed = (a for a in list_answers(study, drawing_id) if a.id == drawing["review_id"])
        if mode == "open" and not review.done and any(a.says(answer) for a in confirmed):
            return Saved("reviewed", guided)  # the answers are back as they were confirmed
        study.insert(
            "scores", drawing_id=drawing_id, author_id=author, status=status, blind=blind, **answer
        )
        if settles and review.done:
            close_case(study, subject)
    return Saved(status, guided)


def weigh_rating(rating: Rating, guide: dict[str, float] | None) -> tuple[Record, Outlook]:
    """Check a rating against the scale's rules. Give its columns, and what is left to ask."""
    person = rating.figure_class == "B"
    asked = list(dict.fromkeys(rating.asked)) if person else []
    sure = rating.sure if person else dict.fromkeys(CODES, False)
    unsure = set(rating.unsure if person else CODES if rating.figure_class == "unsure" else ())
    odd = set(asked) - set(CODES) | {*rating.items, *unsure} - set(asked) if person else set()
    denied = {code for code in asked if not sure.get(code)}
    if odd := odd or {code for code in sure if sure[code] and denied & set(ALSO_PASS[code])}:
        raise InputError(text("error.inconsistent", codes=", ".join(sorted(odd))[:100]))
    outlook = weigh_answers(guide, sure)
    items = {code: None if code in unsure else int(code in outlook.passed) for code in CODES}
    columns = {
        "figure_class": rating.figure_class,
        "score": {"B": len(outlook.passed), "A1": 1, "A0": 0}.get(rating.figure_class),
        "items": orjson.dumps(items).decode(),
        "items_checked": len(settle(sure).keys() | unsure),
        "asked": " ".join(asked),
    }
    return columns, outlook


def own_items(score: ScoreRow) -> dict[str, float | None]:
    """Give what an answer's author said of each item, less what the model filled in for them."""
    items: dict[str, float | None] = orjson.loads(score["items"])
    if score["asked"] is None or score["items_checked"] == MAX_SCORE:
        return items
    known = settle({code: bool(items[code]) for code in score["asked"].split()})
    return {code: items[code] for code in known}


def discard_draft(study: Study, drawing_id: int, rater: str, mode: Mode) -> None:
    study.run(
        "DELETE FROM scores WHERE drawing_id = ? AND blind = ? AND status = 'draft'"
        f" AND NOT outdated AND author_id IN ({NAMED})",
        *(drawing_id, mode == "blind", rater),
    )


def withdraw_review(
    study: Study, drawing_id: int, answer_id: int, task: RatedTask = "figures"
) -> None:
    """Discard a draft, or take back a person's score or stage along with its earlier versions."""
    table, view, _ = OF_DRAWINGS[task]
    with study.transaction():
        answer = study.row(
            f"SELECT * FROM {view} WHERE id = ? AND drawing_id = ? AND author_kind != 'model'",
            *(answer_id, drawing_id),
        )
        theirs = "WHERE drawing_id = ? AND author_id = ? AND blind = ? AND NOT outdated"
        which = (drawing_id, answer["author_id"], answer["blind"])
        study.run(f"DELETE FROM {table} {theirs} AND status = 'draft'", *which)
        if answer["status"] != "draft":
            study.run(f"UPDATE {table} SET withdrawn = 1 {theirs}", *which)


def list_answers(study: Study, drawing_id: int) -> list[Given]:
    """Give each author's latest finished answer, blind and open, then the drafts under way."""
    rows = study.rows(
        "SELECT s.* FROM drawing_details d CROSS JOIN score_details s ON s.drawing_id = d.id"
        f" WHERE d.id = ? AND NOT s.outdated AND (s.status != 'draft' OR s.blind OR {_LIVE_DRAFT})"
        " ORDER BY s.id",
        drawing_id,
    )
    latest = {(row["author_id"], row["blind"], row["status"] == "draft"): row for row in rows}
    names = Given.__dataclass_fields__
    answers = [
        Given(**{name: row[name] for name in names} | {"items": orjson.loads(row["items"])})
        for row in latest.values()
    ]
    return sorted(answers, key=lambda answer: (answer.status == "draft", answer.id))


def list_retired(study: Study, drawing_id: int, task: RatedTask = "figures") -> list[str]:
    """Name the people whose ticks were made before the drawing changed, and not made again."""
    rows = study.rows(
        f"SELECT author FROM {OF_DRAWINGS[task].view} WHERE drawing_id = ?"
        " AND author_kind != 'model' GROUP BY author HAVING min(outdated)",
        drawing_id,
    )
    return [row["author"] for row in rows]


def list_unfinished(study: Study) -> list[int]:
    """Give the drawings with no review, or with changes to it that no one has confirmed.

    An attempt that was passed over for another needs none.
    """
    rows = study.rows(
        "SELECT id FROM drawing_details d WHERE scoring NOT NULL AND excluded IS NULL"
        " AND NOT EXISTS (SELECT 1 FROM attempts a WHERE a.chosen AND a.id != d.id"
        " AND a.child_id = d.child_id AND a.round_id = d.round_id)"
        f" AND (review_id IS NULL OR EXISTS (SELECT 1 FROM scores s WHERE {_LIVE_DRAFT}))"
    )
    return [row["id"] for row in rows]


def next_unreviewed(study: Study, after: int) -> int | None:
    """Give another unfinished drawing of the same round, going round after the last."""
    fellows = study.rows(
        "SELECT id FROM drawing_details WHERE scoring NOT NULL AND model_status IS NOT 'blank'"
        " AND id != ?1 AND round_id IS (SELECT round_id FROM drawing_details WHERE id = ?1)",
        after,
    )
    return next_after({row["id"] for row in fellows} & set(list_unfinished(study)), after)


def last_place(study: Study) -> int | None:
    """Give the drawing that someone last worked on in the open."""
    found: int | None = study.value(
        "SELECT drawing_id FROM scores WHERE status IN ('draft', 'reviewed') AND NOT blind"
        " ORDER BY id DESC LIMIT 1"
    )
    return found


def resume_at(study: Study, among: list[int] | None = None) -> int | None:
    """Give the review left half done, or else the next after the last one finished."""
    unfinished = list_unfinished(study) if among is None else among
    return next_after(unfinished, (last_place(study) or 1) - 1)
