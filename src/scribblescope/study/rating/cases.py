"""The strokes and drawings that were rated blind, each with all its answers.

A review or a correction made in the open is no part of a case: its author saw the model's answer.
"""

from collections import defaultdict
from dataclasses import dataclass, field

import orjson

from scribblescope.core.tasks import RatedTask
from scribblescope.core.wording import text
from scribblescope.figures.goodenough import CODES
from scribblescope.stages.definitions import KIND_NAMES
from scribblescope.study.models import learned_from
from scribblescope.study.records.authors import Subject
from scribblescope.study.records.stagings import is_unsure, list_shown
from scribblescope.study.store.answers import OF_DRAWINGS
from scribblescope.study.store.database import NotFoundError, Record, Study

_WHO = "d.id AS drawing_id, d.child_id, d.age_months, a.id, a.author_kind, a.author, a.blind"
_COUNTED = "d.excluded IS NULL AND d.child_id NOT NULL"
_ANSWERS = {
    "scribbles": f"""
        SELECT {_WHO}, s.id AS key, s.id AS stroke_id, a.class_id, a.unsure
        FROM strokes s JOIN drawing_details d ON d.id = s.drawing_id
        JOIN label_details a ON a.stroke_id = s.id
        WHERE s.left_out IS NULL AND {_COUNTED} AND s.id IN (
            SELECT stroke_id FROM labels WHERE blind AND NOT withdrawn
            AND author_id IN (SELECT id FROM authors WHERE kind = 'rater'))
        ORDER BY a.id""",
    **{
        task: f"""
        SELECT a.*, {_WHO}, d.id AS key, NULL AS stroke_id
        FROM drawing_details d JOIN {view} a ON a.drawing_id = d.id
        WHERE {_COUNTED} AND NOT a.outdated AND a.status != 'draft' AND d.id IN (
            SELECT drawing_id FROM {view} WHERE blind AND status != 'draft' AND NOT outdated)
        ORDER BY a.id"""
        for task, (_, view, _) in OF_DRAWINGS.items()
    },
}
_WITHDRAWN = {
    "scribbles": "labels WHERE blind GROUP BY stroke_id, author_id",
    **{
        task: f"{answers.table} WHERE blind AND status != 'draft' GROUP BY drawing_id, author_id"
        for task, answers in OF_DRAWINGS.items()
    },
}


@dataclass(frozen=True)
class Answer:
    """`values` is a stroke's class, a 0 or 1 for each item, or a stage and then a 0 or 1 for each
    kind of scribble. None stands for unsure.

    An unsure item adds half a point to a drawing's `total`. Only a model has a `span` or is
    `doubted`. Two answers are equal if they say the same, whatever their `id` and `author`.
    """

    values: tuple[int | None, ...]
    total: float | None = None
    span: tuple[int, int] | None = None
    doubted: bool = False
    id: int | None = field(default=None, compare=False)
    author: str = field(default="", compare=False)

    @property
    def kinds(self) -> list[str]:
        """Of an answer on a stage, the kinds of scribble that it finds."""
        return [name for name, shows in zip(KIND_NAMES, self.values[1:], strict=True) if shows]


@dataclass(frozen=True)
class Case:
    """`blind` has each rater's latest blind answer.

    `model` is None where the model learned from this child, and so is no fair witness.
    """

    subject: Subject
    child_id: int
    age_months: int | None
    blind: dict[str, Answer]
    settled: Answer | None
    model: Answer | None

    @property
    def key(self) -> int:
        """The stroke's id, or the drawing's."""
        return self.subject.key

    @property
    def contested(self) -> bool:
        """Whether the blind raters differ, or one is unsure."""
        answers = set(self.blind.values())
        return len(answers) > 1 or any(None in answer.values for answer in answers)

    @property
    def disputed(self) -> bool:
        """Whether it is contested, and no one has settled it."""
        return self.contested and not self.settled

    @property
    def reference(self) -> Answer | None:
        """The best that people know without the model: settled, else the first sure answer."""
        if self.settled:
            return self.settled
        columns = zip(*(answer.values for answer in self.blind.values()), strict=True)
        values = tuple(next((v for v in column if v is not None), None) for column in columns)
        totals = [answer.total for answer in self.blind.values() if answer.total is not None]
        if all(value is None for value in values):
            return None
        return Answer(values, sum(totals) / len(totals) if totals else None)


def list_cases(study: Study, task: RatedTask) -> list[Case]:
    """Give every stroke, or every drawing, that counts and has a blind answer."""
    rows_of = defaultdict(list)
    for row in study.rows(_ANSWERS[task]):
        rows_of[row["key"]].append(row)
    taught = learned_from(study, task)
    return [_build(task, rows_of[key], taught) for key in sorted(rows_of)]


def find_case(study: Study, task: RatedTask, key: int) -> Case:
    for case in list_cases(study, task):
        if case.key == key:
            return case
    raise NotFoundError(text("error.not_found"))


def count_withdrawn(study: Study, task: RatedTask) -> int:
    """Count the blind answers that were withdrawn, and not given again."""
    each = f"SELECT 1 FROM {_WITHDRAWN[task]} HAVING min(withdrawn)"
    return int(study.value(f"SELECT count(*) FROM ({each})"))


def _build(task: RatedTask, rows: list[Record], taught: dict[str, set[int]]) -> Case:
    first, latest = rows[0], {row["author_kind"]: row for row in rows}
    settled, model = latest.get("settled"), latest.get("model")
    if model and model["child_id"] in taught.get(model["author"], ()):
        model = None
    return Case(
        Subject(task, first["drawing_id"], first["stroke_id"]),
        first["child_id"],
        first["age_months"],
        blind={row["author"]: _answer(row) for row in rows if row["blind"]},
        settled=_answer(settled) if settled else None,
        model=_answer(model) if model else None,
    )


def _answer(row: Record) -> Answer:
    by_model, whose = row["author_kind"] == "model", {"id": row["id"], "author": row["author"]}
    if "class_id" in row:
        return Answer((row["class_id"],), doubted=by_model and bool(row["unsure"]), **whose)
    if "stage" in row:
        shown = list_shown(row["kinds"])
        kinds = (None if row["stage"] is None else int(name in shown) for name in KIND_NAMES)
        doubted = row["status"] == "review" or is_unsure(row["confidence"])
        return Answer((row["stage"], *kinds), doubted=doubted, **whose)
    items = orjson.loads(row["items"])
    if by_model:  # a blank page has no items and no score
        passed = tuple(int(items.get(code, 0) >= 0.5) for code in CODES)
        span = (row["score_low"] or 0, row["score_high"] or 0)
        return Answer(passed, row["score"] or 0, span, **whose)
    values = tuple(items[code] for code in CODES)
    total = None if row["score"] is None else row["score"] + values.count(None) / 2
    return Answer(values, total, **whose)
