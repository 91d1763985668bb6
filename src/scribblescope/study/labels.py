"""Classes given to strokes. Every label is kept with its author; none replaces another."""

from typing import Annotated

from pydantic import Field

from scribblescope.scribbles.classifier import Prediction, default_classifier
from scribblescope.scribbles.kellogg import CLASSES
from scribblescope.study.store import Record, Study

ClassId = Annotated[int, Field(ge=0, lt=len(CLASSES))]

_EXAMPLES = """
FROM labels l JOIN strokes s ON s.id = l.stroke_id JOIN drawings d ON d.id = s.drawing_id
WHERE l.author_id IN (SELECT id FROM authors WHERE kind != 'model')
  AND s.label_id = l.id AND s.left_out IS NULL AND d.excluded IS NULL
"""


def add_prediction(study: Study, stroke_id: int, prediction: Prediction) -> None:
    _add_label(
        study,
        stroke_id,
        ("model", default_classifier().version),
        class_id=prediction.class_id,
        unsure=prediction.unsure,
        confidence=prediction.confidence,
        second_class_id=prediction.second_class_id,
        second_confidence=prediction.second_confidence,
    )


def add_prompt(study: Study, stroke_id: int, class_id: int) -> None:
    """Note the class that a stroke was drawn to show."""
    _add_label(study, stroke_id, ("prompt", "collect"), class_id=class_id)


def add_rating(study: Study, stroke_id: int, rater: str, class_id: int) -> None:
    _add_label(study, stroke_id, ("rater", rater), class_id=class_id)


def list_labels(study: Study, stroke_id: int) -> list[Record]:
    return study.rows("SELECT * FROM label_details WHERE stroke_id = ? ORDER BY id", stroke_id)


def count_classes(study: Study, drawing_id: int) -> list[Record]:
    """Count a drawing's strokes by class, and how many of them are unsure guesses."""
    return study.rows(
        "SELECT class_id, count(*) AS strokes, sum(unsure) AS unsure FROM strokes"
        " WHERE drawing_id = ? AND left_out IS NULL AND class_id NOT NULL GROUP BY class_id",
        drawing_id,
    )


def count_examples(study: Study) -> dict[int, int]:
    """Count by class the strokes that people have labelled or drawn to a prompt."""
    rows = study.rows(f"SELECT s.class_id, count(*) AS strokes {_EXAMPLES} GROUP BY s.class_id")
    return {row["class_id"]: row["strokes"] for row in rows}


def list_examples(study: Study) -> list[Record]:
    return study.rows(f"SELECT s.drawing_id, s.number, s.class_id {_EXAMPLES} ORDER BY s.id")


def _add_label(study: Study, stroke_id: int, author: tuple[str, str], **answer: object) -> None:
    """Add a label. The latest rater's counts, else the prompt, else the latest model's."""
    with study.transaction():
        study.row("SELECT id FROM strokes WHERE id = ?", stroke_id)
        study.insert("labels", stroke_id=stroke_id, author_id=study.author(*author), **answer)
        counting = study.row(
            "SELECT id AS label_id, class_id, unsure FROM label_details WHERE stroke_id = ?"
            " ORDER BY author_kind = 'rater' DESC, author_kind = 'prompt' DESC, id DESC",
            stroke_id,
        )
        study.update("strokes", stroke_id, **counting)
