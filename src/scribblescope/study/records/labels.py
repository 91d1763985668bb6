"""Classes given to strokes. Every label is kept with its author, even one that is withdrawn."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Literal

from pydantic import Field

from scribblescope.core.errors import InputError
from scribblescope.core.wording import text
from scribblescope.scribbles.classifier import classify
from scribblescope.scribbles.kellogg import CLASSES
from scribblescope.scribbles.results import Prediction
from scribblescope.study.models import SOFTWARE, stroke_model
from scribblescope.study.records.authors import (
    Role,
    close_case,
    find_subject,
    has_seen,
    known_as,
    note_answer,
    person_id,
)
from scribblescope.study.records.fields import Form, Line
from scribblescope.study.records.strokes import all_ink, list_strokes
from scribblescope.study.store.database import Record, Study
from scribblescope.study.store.rows import (
    ClassCount,
    DrawingRow,
    LabelledStroke,
    LabelRow,
)

ClassId = Annotated[int, Field(ge=0, lt=len(CLASSES))]

_PRECEDENCE = ("model", "prompt", "rater", "settled")  # a later kind outranks an earlier
_EXAMPLES = """
FROM labels l JOIN strokes s ON s.id = l.stroke_id JOIN drawings d ON d.id = s.drawing_id
WHERE l.author_id IN (SELECT id FROM authors WHERE kind != 'model')
  AND s.label_id = l.id AND s.left_out IS NULL AND d.excluded IS NULL
"""


class SavedLabel(Form):
    """A label as the recording format holds it."""

    author_kind: Literal["model", "prompt", "rater", "settled"]
    author: Line
    class_id: ClassId | None = None
    unsure: bool = False
    blind: bool = False
    confidence: float | None = None
    second_class_id: ClassId | None = None
    second_confidence: float | None = None
    software: Line | None = None


def add_prediction(study: Study, stroke_id: int, prediction: Prediction, version: str) -> None:
    _add_label(study, stroke_id, study.author("model", version), **_as_label(prediction))


def add_first_predictions(study: Study, answers: Mapping[int, Prediction], version: str) -> None:
    """As `add_prediction`, but quickly, for strokes that have no label yet, by their ids."""
    with study.transaction():
        author = {"author_id": study.author("model", version)}
        rows = [{"stroke_id": key, **author, **_as_label(own)} for key, own in answers.items()]
        labels = zip(study.insert_many("labels", rows), rows, strict=True)
        study.run_many(
            "UPDATE strokes SET label_id = ?, class_id = ?, unsure = ? WHERE id = ?",
            ((key, row["class_id"], row["unsure"], row["stroke_id"]) for key, row in labels),
        )


def reclassify_next(study: Study) -> bool:
    """Have the pinned model name the strokes of one queued drawing; False if none is queued."""
    queued = "SELECT min(id) FROM drawings WHERE reclassify"
    if not study.value(queued):
        return False
    with study.transaction():
        model, version = stroke_model(study)
        first = f"SELECT * FROM drawing_details WHERE id = ({queued})"
        for drawing in study.select(DrawingRow, first):
            strokes = list_strokes(study, drawing["id"])
            answers = classify(all_ink(drawing, strokes), model=model) if strokes else []
            for stroke, answer in zip(strokes, answers, strict=True):
                earlier = list_labels(study, stroke["stroke_id"])
                models = [label["author"] for label in earlier if label["author_kind"] == "model"]
                if models[-1:] != [version]:
                    add_prediction(study, stroke["stroke_id"], answer, version)
            study.update("drawings", drawing["id"], reclassify=0)
    return True


def add_prompt(study: Study, stroke_id: int, class_id: int) -> None:
    """Note the class that a stroke was drawn to show."""
    _add_label(study, stroke_id, study.author("prompt", "collect"), class_id=class_id)


def add_rating(study: Study, stroke_id: int, rater: str, class_id: int) -> None:
    """Correct a class in the open. To correct one that was settled is to settle it anew."""
    settled = _settlement(study, stroke_id)
    _add_answer(study, stroke_id, rater, "settled" if settled else "rater", class_id)


def add_blind_rating(study: Study, stroke_id: int, rater: str, class_id: int | None) -> None:
    """With no class, the rater is unsure. One who has seen other answers to it is refused."""
    _add_answer(study, stroke_id, rater, "rater", class_id, blind=True)


def settle_stroke(
    study: Study, stroke_id: int, rater: str, class_id: int, *, replaces: int | None = None
) -> None:
    """`replaces` is the settled label that the person was shown. Any other is not overruled."""
    with study.transaction():
        if _settlement(study, stroke_id) != replaces:
            raise InputError(text("validate.settled_meanwhile"))
        _add_answer(study, stroke_id, rater, "settled", class_id)


def copy_label(study: Study, stroke_id: int, label: SavedLabel) -> None:
    """Add a label that another study gave, under the same author."""
    kind, name = label.author_kind, label.author
    if kind in ("rater", "settled"):
        blind = label.blind and not has_seen(
            study, name, find_subject(study, "scribbles", stroke_id)
        )
        _add_answer(study, stroke_id, name, kind, label.class_id, blind)
    else:
        answer = label.model_dump(exclude={"author_kind", "author", "blind"})
        _add_label(study, stroke_id, study.author(kind, name), **answer)


def withdraw_label(study: Study, stroke_id: int, label_id: int) -> None:
    """Take back a person's label, along with its earlier versions."""
    with study.transaction():
        label = study.row(
            "SELECT * FROM label_details WHERE id = ? AND stroke_id = ? AND author_kind != 'model'",
            *(label_id, stroke_id),
        )
        study.run(
            "UPDATE labels SET withdrawn = 1 WHERE stroke_id = ? AND +author_id = ? AND blind = ?",
            *(stroke_id, label["author_id"], label["blind"]),
        )
        choose_labels(study, [stroke_id])


def list_answers(study: Study, stroke_id: int) -> list[LabelRow]:
    """Give each author's latest label, blind and open."""
    latest = {(row["author_id"], row["blind"]): row for row in list_labels(study, stroke_id)}
    return sorted(latest.values(), key=lambda label: label["id"])


def blind_answer(study: Study, stroke_id: int, rater: str) -> LabelRow | None:
    name, answers = known_as(study, rater), list_answers(study, stroke_id)
    return next((label for label in answers if label["blind"] and label["author"] == name), None)


def list_labels(study: Study, stroke_id: int) -> list[LabelRow]:
    return study.select(
        LabelRow, "SELECT * FROM label_details WHERE stroke_id = ? ORDER BY id", stroke_id
    )


def count_classes(study: Study, drawing_id: int) -> list[ClassCount]:
    """Count a drawing's strokes by class, and how many of them are unsure guesses."""
    return study.select(
        ClassCount,
        "SELECT class_id, count(*) AS strokes, sum(unsure) AS unsure FROM strokes"
        " WHERE drawing_id = ? AND left_out IS NULL AND class_id NOT NULL GROUP BY class_id",
        drawing_id,
    )


def count_examples(study: Study) -> dict[int, int]:
    """Count by class the strokes that people have labelled or drawn to a prompt."""
    rows = study.rows(f"SELECT s.class_id, count(*) AS strokes {_EXAMPLES} GROUP BY s.class_id")
    return {row["class_id"]: row["strokes"] for row in rows}


def list_examples(study: Study) -> list[LabelledStroke]:
    found = f"SELECT s.drawing_id, s.number, s.class_id {_EXAMPLES} ORDER BY s.id"
    return study.select(LabelledStroke, found)


def choose_labels(study: Study, stroke_ids: Iterable[int]) -> None:
    """Find which label of each stroke now counts: see `_PRECEDENCE`, and then the latest."""
    for stroke_id in stroke_ids:
        latest = {label["author_id"]: label for label in list_labels(study, stroke_id)}
        counting: Record = max(
            (dict(label) for label in latest.values() if label["class_id"] is not None),
            key=lambda label: (_PRECEDENCE.index(label["author_kind"]), label["id"]),
            default={"id": None, "class_id": None, "unsure": 0},
        )
        copied = {name: counting[name] for name in ("class_id", "unsure")}
        study.update("strokes", stroke_id, label_id=counting["id"], **copied)


def _as_label(prediction: Prediction) -> Record:
    return {
        "class_id": prediction.class_id,
        "unsure": prediction.unsure,
        "confidence": prediction.confidence,
        "second_class_id": prediction.second_class_id,
        "second_confidence": prediction.second_confidence,
        "software": SOFTWARE,
    }


def _settlement(study: Study, stroke_id: int) -> int | None:
    given = list_labels(study, stroke_id)
    return max((label["id"] for label in given if label["author_kind"] == "settled"), default=None)


def _add_answer(
    study: Study, stroke_id: int, name: str, role: Role, class_id: int | None, blind: bool = False
) -> None:
    with study.transaction():
        subject = find_subject(study, "scribbles", stroke_id)
        note_answer(study, name, subject, blind=blind)
        answer = {"class_id": class_id, "unsure": class_id is None, "blind": blind}
        _add_label(study, stroke_id, person_id(study, name, role), **answer)
        if role == "settled":
            close_case(study, subject)


def _add_label(study: Study, stroke_id: int, author_id: int, **answer: object) -> None:
    with study.transaction():
        study.insert("labels", stroke_id=stroke_id, author_id=author_id, **answer)
        choose_labels(study, [stroke_id])
