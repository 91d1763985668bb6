"""The blind sample for raters who are elsewhere, and the answers that they send back.

Each case goes out under a tag that tells nothing of it. Only this study can match a tag to its
case, and only while the case shows what it showed then.
"""

from collections import Counter
from dataclasses import dataclass
from hashlib import sha256
from typing import Literal

from pydantic import AwareDatetime, ValidationError

from scribblescope.core.errors import InputError
from scribblescope.core.tasks import RatedTask
from scribblescope.core.wording import text
from scribblescope.ink.formats.svg.writing import write_svg
from scribblescope.study.rating import stages
from scribblescope.study.rating.reviews import Rating, Review, save_review, weigh_rating
from scribblescope.study.rating.sampling import Entry, list_sample
from scribblescope.study.rating.sheets import blind_sheet
from scribblescope.study.rating.stages import StageRating
from scribblescope.study.records import labels
from scribblescope.study.records.drawings import get_drawing
from scribblescope.study.records.fields import Form, Line
from scribblescope.study.records.images import compress
from scribblescope.study.records.sharing import approved_picture
from scribblescope.study.records.strokes import stroke_alone
from scribblescope.study.store.database import Study
from scribblescope.study.store.rows import DrawingRow

FORMAT = "scribblescope ratings 1"

Outcome = Literal["taken", "same", "gone", "seen"]

_ANSWERS: dict[RatedTask, tuple[type, ...]] = {
    "scribbles": (int, str),
    "figures": (Rating,),
    "stages": (StageRating,),
}


@dataclass(frozen=True)
class SentCase:
    """All that a rater gets of a case. A stroke has the `share` of its page that it spans."""

    tag: str
    picture: bytes
    share: float | None = None


class Returned(Form):
    """The file that a rater sends back. By tag, it has a stroke's class or a drawing's rating."""

    format: Literal["scribblescope ratings 1"]
    sample: str
    rater: Line
    saved: AwareDatetime
    answers: dict[str, labels.ClassId | Literal["unsure"] | Rating | StageRating]


def name_sample(study: Study, task: RatedTask) -> str:
    """Give the tag of the study's sample as a whole."""
    return _tag(study.uid, task)


def pack_sample(study: Study, task: RatedTask) -> list[SentCase]:
    """Give the sample in its order, less any photo that no one has seen to be free of names."""
    cases = []
    for entry in list_sample(study, task):
        drawing = get_drawing(study, entry.subject.drawing_id)
        tag = _tag_case(study, entry, drawing)
        if task == "scribbles":
            stroke, share = stroke_alone(study, drawing, entry.subject.key)
            cases.append(SentCase(tag, write_svg(stroke).encode(), share))
        elif picture := approved_picture(study, drawing):
            cases.append(SentCase(tag, compress(picture)))
    return cases


def count_held_back(study: Study, task: RatedTask) -> int:
    """Count the sampled pictures that `pack_sample` leaves out."""
    if task == "scribbles":
        return 0
    drawings = (get_drawing(study, entry.subject.key) for entry in list_sample(study, task))
    return sum(approved_picture(study, drawing) is None for drawing in drawings)


def take_answers(study: Study, task: RatedTask, content: bytes) -> tuple[str, Counter[Outcome]]:
    """Store a returned file's answers as blind ratings: all that can be, or on an error none.

    Gives the rater's name, and how many answers were `taken`, were the `same` as before, were for
    a case that has changed or is `gone`, or came after the rater had `seen` other answers to it.
    """
    try:
        returned = Returned.model_validate_json(content)
    except ValidationError:
        raise InputError(text("remote.not_answers")) from None
    if returned.sample != name_sample(study, task):
        raise InputError(text("remote.other_sample"))
    rater, outcomes = returned.rater, Counter[Outcome]()
    with study.transaction():
        latest = f"returned {_tag(task, rater.casefold())}"
        if returned.saved.timestamp() < float(study.setting(latest) or "-inf"):
            raise InputError(text("remote.older", name=rater))
        study.set_setting(latest, str(returned.saved.timestamp()))
        for entry in list_sample(study, task, rater):
            drawing = get_drawing(study, entry.subject.drawing_id)
            answer = returned.answers.get(_tag_case(study, entry, drawing))
            if answer is None:
                continue
            if not isinstance(answer, _ANSWERS[task]):
                raise InputError(text("remote.not_answers"))
            outcomes[_take(study, entry, drawing, rater, answer)] += 1
    outcomes["gone"] = len(returned.answers) - outcomes.total()
    return rater, outcomes


def _take(
    study: Study,
    entry: Entry,
    drawing: DrawingRow,
    rater: str,
    answer: Rating | StageRating | int | str,
) -> Outcome:
    key, class_id = entry.subject.key, answer if isinstance(answer, int) else None
    if isinstance(answer, Rating):
        own, columns = blind_sheet(study, key, rater).finished, weigh_rating(answer, None)[0]
        same: object = own and own.says(columns)
    elif isinstance(answer, StageRating):
        given = stages.blind_answer(study, key, rater)
        same = given and answer.repeats(given)
    else:
        label = labels.blind_answer(study, key, rater)
        same = label and label["class_id"] == class_id
    if same or not entry.open:
        return "same" if same else "seen"
    if isinstance(answer, Rating):
        review = Review(**dict(answer), rater=rater, done=True, revision=drawing["revision"])
        save_review(study, key, review, "blind")
    elif isinstance(answer, StageRating):
        staged = stages.StageReview(**dict(answer), rater=rater, revision=drawing["revision"])
        stages.save_stage(study, key, staged, "blind")
    else:
        labels.add_blind_rating(study, key, rater, class_id)
    return "taken"


def _tag_case(study: Study, entry: Entry, drawing: DrawingRow) -> str:
    """A stroke never changes. A figure does with its page's crop, or with its strokes."""
    if entry.subject.stroke_id:
        return _tag(study.uid, drawing["uid"], entry.subject.stroke_id)
    counted = "SELECT id FROM strokes WHERE drawing_id = ? AND left_out IS NULL ORDER BY id"
    strokes = [row["id"] for row in study.rows(counted, drawing["id"])]
    return _tag(study.uid, drawing["uid"], drawing["crop"], strokes)


def _tag(*parts: object) -> str:
    return sha256(repr(parts).encode()).hexdigest()[:16]
