"""The strokes and drawings that were sampled or that several people rated, with all answers."""

from collections import defaultdict
from dataclasses import dataclass

import orjson

from scribblescope.figures.goodenough import CODES
from scribblescope.study.models import Task, learned_from
from scribblescope.study.store.database import Record, Study

_WHO = "d.id AS drawing_id, d.code, d.child_id, d.age_months, a.author_kind, a.author, a.blind"
_ANSWERS = {
    "scribbles": f"""
        SELECT {_WHO}, s.id AS key, s.number, a.class_id, a.unsure
        FROM strokes s JOIN drawing_details d ON d.id = s.drawing_id
        JOIN label_details a ON a.stroke_id = s.id
        WHERE s.left_out IS NULL AND d.excluded IS NULL AND s.id IN (
            SELECT stroke_id FROM labels
            WHERE author_id IN (SELECT id FROM authors WHERE kind = 'rater')
            GROUP BY stroke_id HAVING max(blind) OR count(DISTINCT author_id) > 1)
        ORDER BY a.id""",
    "figures": f"""
        SELECT {_WHO}, d.id AS key, NULL AS number, a.items, a.score, a.score_low, a.score_high
        FROM drawing_details d JOIN score_details a ON a.drawing_id = d.id
        WHERE d.excluded IS NULL AND NOT a.outdated AND a.status != 'draft' AND d.id IN (
            SELECT drawing_id FROM scores WHERE status IN ('reviewed', 'unsure') AND NOT outdated
            GROUP BY drawing_id HAVING max(blind) OR count(DISTINCT author_id) > 1)
        ORDER BY a.id""",
}


@dataclass(frozen=True)
class Answer:
    """`values` is a stroke's class, or a 0 or 1 for each item; None stands for unsure.

    An unsure item adds half a point to a drawing's `total`. The rest is only a model's.
    """

    values: tuple[int | None, ...]
    total: float | None = None
    span: tuple[int, int] | None = None
    doubted: bool = False


@dataclass(frozen=True)
class Case:
    """`key` is the stroke's id or the drawing's. `raters` has each one's blind answer, if any.

    `model` is None where the model learned from this child, and so is no fair witness.
    """

    key: int
    about: Record
    blind: dict[str, Answer]
    raters: dict[str, Answer]
    settled: Answer | None
    model: Answer | None

    @property
    def disputed(self) -> bool:
        """Whether raters differ, or one is unsure, and no one has settled it."""
        answers = set(self.raters.values())
        unsure = any(None in answer.values for answer in answers)
        return not self.settled and (len(answers) > 1 or unsure)

    @property
    def reference(self) -> Answer | None:
        """The best that people know without the model: settled, else the first sure answer."""
        if not self.blind or self.settled:
            return self.settled if self.blind else None
        columns = zip(*(answer.values for answer in self.blind.values()), strict=True)
        values = tuple(next((v for v in column if v is not None), None) for column in columns)
        totals = [answer.total for answer in self.blind.values() if answer.total is not None]
        if all(value is None for value in values):
            return None
        return Answer(values, sum(totals) / len(totals) if totals else None)


def list_cases(study: Study, task: Task) -> list[Case]:
    rows_of = defaultdict(list)
    for row in study.rows(_ANSWERS[task]):
        rows_of[row["key"]].append(row)
    taught = learned_from(study, task)
    return [_build(key, rows_of[key], taught) for key in sorted(rows_of)]


def list_disputes(cases: list[Case]) -> list[Case]:
    """Where several people rate, a case waits until a second has answered it."""
    alone = len({name for case in cases for name in case.blind}) < 2
    return [case for case in cases if case.disputed and (alone or len(case.raters) > 1)]


def _build(key: int, rows: list[Record], taught: dict[str, set[int]]) -> Case:
    latest = {row["author_kind"]: row for row in rows}
    people = [row for row in rows if row["author_kind"] == "rater"]
    blind = {row["author"]: _answer(row) for row in people if row["blind"]}
    raters = {row["author"]: _answer(row) for row in people if not row["blind"]} | blind
    settled, model = latest.get("settled"), latest.get("model")
    if model and model["child_id"] in taught.get(model["author"], ()):
        model = None
    return Case(
        key,
        rows[0],
        blind,
        raters,
        _answer(settled) if settled else None,
        _answer(model) if model else None,
    )


def _answer(row: Record) -> Answer:
    by_model = row["author_kind"] == "model"
    if "class_id" in row:
        return Answer((row["class_id"],), doubted=by_model and bool(row["unsure"]))
    items = orjson.loads(row["items"])
    if by_model:  # a blank page has no items and no score
        passed = tuple(int(items.get(code, 0) >= 0.5) for code in CODES)
        return Answer(passed, row["score"] or 0, (row["score_low"] or 0, row["score_high"] or 0))
    values = tuple(items[code] for code in CODES)
    return Answer(values, None if row["score"] is None else row["score"] + values.count(None) / 2)
