"""The random sample that raters rate blind, and each rater's way through it."""

from scribblescope.core.errors import InputError
from scribblescope.core.wording import text
from scribblescope.study.models import Task
from scribblescope.study.store.database import Record, Study

_COUNTED = "d.excluded IS NULL AND d.kind != 'collected' AND v.child_id NOT NULL"
_DRAWINGS = "drawings d JOIN visits v ON v.id = d.visit_id"
_POPULATION = {
    "scribbles": f"SELECT d.id AS drawing_id, s.id AS stroke_id FROM {_DRAWINGS}"
    f" CROSS JOIN strokes s ON s.drawing_id = d.id WHERE s.left_out IS NULL AND {_COUNTED}",
    "figures": f"SELECT d.id AS drawing_id, NULL AS stroke_id FROM {_DRAWINGS}"
    f" WHERE d.scoring NOT NULL AND {_COUNTED}",
}
_ANSWERS = {
    "scribbles": "label_details a WHERE a.stroke_id = p.stroke_id",
    "figures": "score_details a WHERE a.drawing_id = p.drawing_id AND NOT a.outdated"
    " AND a.status != 'draft'",
}


def count_population(study: Study, task: Task) -> int:
    """Count what may be drawn: all that counts in reports."""
    return int(study.value(f"SELECT count(*) FROM ({_POPULATION[task]})"))


def draw_sample(study: Study, task: Task, size: int) -> None:
    """Add up to `size` to the sample, by lot from all that is not in it yet."""
    if not study.run(
        f"INSERT INTO sampled (drawing_id, stroke_id) SELECT * FROM ({_POPULATION[task]}"
        " EXCEPT SELECT drawing_id, stroke_id FROM sampled) ORDER BY random() LIMIT ?",
        size,
    ):
        raise InputError(text("validate.nothing_left"))


def list_sample(study: Study, task: Task, rater: str = "") -> list[Record]:
    """Give the sample in its order, with whether the rater has `answered`, and whether they may.

    One who settled a case has seen the others' answers, and none may change theirs after that.
    """
    answers = f"EXISTS (SELECT 1 FROM {_ANSWERS[task]} AND"
    rows = study.rows(
        f"SELECT p.*, {answers} a.blind AND a.author = ?) AS answered,"
        f" {answers} a.author_kind = 'settled') AS settled,"
        f" {answers} a.author_kind = 'settled' AND a.author = ?) AS settler"
        f" FROM sampled p CROSS JOIN {_DRAWINGS} AND d.id = p.drawing_id"
        " LEFT JOIN strokes s ON s.id = p.stroke_id"
        f" WHERE {_COUNTED} AND s.left_out IS NULL AND (p.stroke_id IS NULL) = ? ORDER BY p.id",
        *(rater, rater, task == "figures"),
    )
    return [
        row | {"open": not (row["settler"] or (row["settled"] and row["answered"]))} for row in rows
    ]


def next_to_rate(sample: list[Record], after: int = 0) -> int | None:
    """Give the next case that the rater has still to answer, going round at the end."""
    waiting = [row["id"] for row in sample if row["open"] and not row["answered"]]
    return min(waiting, key=lambda number: (number <= after, number), default=None)
