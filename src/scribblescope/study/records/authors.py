"""Who gave an answer, and which answers each person has been shown.

A person is a name, whatever its case or Unicode form. Their answer is blind only while they have
been shown no other answer to that case, so every page that shows answers notes who looked.
"""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from scribblescope.core.errors import InputError
from scribblescope.core.tasks import RatedTask
from scribblescope.core.wording import text
from scribblescope.study.store.answers import OF_DRAWINGS
from scribblescope.study.store.database import Study

Role = Literal["rater", "settled"]

NAMED = "SELECT id FROM authors WHERE kind IN ('rater', 'settled') AND fold(name) = fold(?)"
_LATEST = {
    "scribbles": "label_details WHERE id IN (SELECT max(id) FROM label_details"
    " WHERE author_kind = 'model' GROUP BY stroke_id)",
    "figures": "score_details WHERE id IN (SELECT model_score_id FROM drawing_details)",
    "stages": "staging_details WHERE id IN (SELECT model_staging_id FROM drawing_details)",
}


class Subject(NamedTuple):
    """What an answer is about: a drawing's figure or stage, or one or all of its strokes."""

    task: RatedTask
    drawing_id: int
    stroke_id: int | None = None

    @property
    def key(self) -> int:
        return self.stroke_id or self.drawing_id


class AnsweringModel(NamedTuple):
    """A model's version, and the release of scribblescope that ran it."""

    author: str
    software: str


def list_answering_models(study: Study, task: RatedTask) -> list[AnsweringModel]:
    """Give the models behind the latest model's answer to each stroke, or to each drawing."""
    rows = study.rows(f"SELECT DISTINCT author, software FROM {_LATEST[task]} ORDER BY 1, 2")
    return [AnsweringModel(**row) for row in rows]


def find_subject(study: Study, task: RatedTask, key: int) -> Subject:
    """Give the drawing with this id, or the stroke with it."""
    if task in OF_DRAWINGS:
        return Subject(task, key)
    return Subject(task, study.row("SELECT * FROM strokes WHERE id = ?", key)["drawing_id"], key)


def known_as(study: Study, name: str) -> str | None:
    """Give the spelling under which the study knows a person, if it does."""
    spelling: str | None = study.value(f"SELECT name FROM authors WHERE id IN ({NAMED})", name)
    return spelling


def person_id(study: Study, name: str, role: Role = "rater") -> int:
    """Give a person's id as the author of ratings or of settlements, adding them if need be."""
    with study.transaction():
        return study.author(role, known_as(study, name) or name)


def note_seen(study: Study, name: str, subjects: Iterable[Subject]) -> None:
    """Record that a person was shown other answers to these, and can no longer rate them blind."""
    if new := [subject for subject in subjects if not has_seen(study, name, subject)]:
        with study.transaction():
            author_id = person_id(study, name)
            for subject in new:
                study.insert("seen", author_id=author_id, **subject._asdict())


def has_seen(study: Study, name: str, subject: Subject) -> bool:
    return bool(
        study.value(
            f"SELECT 1 FROM seen WHERE author_id IN ({NAMED}) AND task = ? AND drawing_id = ?"
            " AND (stroke_id IS NULL OR stroke_id = ?)",
            *(name, *subject),
        )
    )


def note_answer(study: Study, name: str, subject: Subject, *, blind: bool) -> None:
    """Refuse an answer that is not as blind as it claims, and note that an open one was open."""
    if not blind:
        note_seen(study, name, [subject])
    elif has_seen(study, name, subject):
        raise InputError(text("validate.closed", name=name))


def close_case(study: Study, subject: Subject) -> None:
    """End the blind rating of a settled case for its raters, who may have talked it over."""
    answers = "label_details WHERE stroke_id"
    if subject.task in OF_DRAWINGS:
        answers = f"{OF_DRAWINGS[subject.task].view} WHERE status != 'draft' AND drawing_id"
    for row in study.rows(f"SELECT DISTINCT author FROM {answers} = ? AND blind", subject.key):
        note_seen(study, row["author"], [subject])
