"""The random sample that raters rate blind, and each rater's way through it."""

from collections.abc import Iterable
from dataclasses import dataclass

from scribblescope.core.errors import InputError
from scribblescope.core.tasks import RatedTask
from scribblescope.core.wording import text
from scribblescope.study.records.authors import NAMED, Subject
from scribblescope.study.records.sharing import list_unwiped
from scribblescope.study.store.answers import OF_DRAWINGS
from scribblescope.study.store.database import NotFoundError, Study

_COUNTED = "d.excluded IS NULL AND d.kind != 'collected' AND v.child_id NOT NULL"
_DRAWINGS = "drawings d JOIN visits v ON v.id = d.visit_id"
_POPULATION = {
    "scribbles": f"SELECT d.id AS drawing_id, s.id AS stroke_id FROM {_DRAWINGS}"
    f" CROSS JOIN strokes s ON s.drawing_id = d.id WHERE s.left_out IS NULL AND {_COUNTED}",
    **{
        task: f"SELECT d.id AS drawing_id, NULL AS stroke_id FROM {_DRAWINGS}"
        f" WHERE d.{answers.queue} NOT NULL AND {_COUNTED}"
        for task, answers in OF_DRAWINGS.items()
    },
}
_BLIND_ANSWERS = {
    "scribbles": "SELECT 1 FROM label_details a WHERE a.stroke_id = p.stroke_id AND a.blind",
    **{
        task: f"SELECT 1 FROM {answers.view} a WHERE a.drawing_id = p.drawing_id AND a.blind"
        " AND NOT a.outdated AND a.status != 'draft'"
        for task, answers in OF_DRAWINGS.items()
    },
}
_DRAWN_FOR = "draw_id IN (SELECT id FROM draws WHERE task = ?)"


@dataclass(frozen=True)
class Draw:
    """One drawing of lots: `size` cases from a `population`, as it then stood.

    Release 0.1.0 did not keep the population. `rated` is whether any case has a blind answer.
    """

    id: int
    size: int
    population: int | None
    rated: bool


@dataclass(frozen=True)
class Entry:
    """A case's place in the sample, as one rater finds it. `open` is whether they are blind."""

    id: int
    subject: Subject
    answered: bool
    open: bool


@dataclass(frozen=True)
class Progress:
    """Where a rater stands at one entry, of those that they have rated or may rate.

    `previous` and `next` are its neighbours' ids, and `unrated` is the next one to answer.
    """

    entry: Entry
    place: int
    size: int
    done: int
    previous: int | None
    next: int | None
    unrated: int | None


def count_population(study: Study, task: RatedTask) -> int:
    """Count what may be drawn today: all that counts in reports."""
    return int(study.value(f"SELECT count(*) FROM ({_POPULATION[task]})"))


def usual_task(study: Study) -> RatedTask:
    """Give the task that most of the study's drawings are for."""
    task: RatedTask | None = study.value(
        "SELECT iif(kind = 'picture', iif(staging IS NULL, 'figures', 'stages'), 'scribbles')"
        " FROM drawings GROUP BY 1 ORDER BY count(*) DESC"
    )
    return task or "scribbles"


def draw_sample(study: Study, task: RatedTask, size: int, *, after: int | None = None) -> None:
    """Add up to `size` to the sample, by lot from all that is not in it yet.

    `after` is the latest draw that the asker knows of, so that a repeated request adds nothing.
    """
    with study.transaction():
        if after != study.value("SELECT max(id) FROM draws WHERE task = ?", task):
            raise InputError(text("validate.sample_changed"))
        population = count_population(study, task)
        draw_id = study.insert("draws", task=task, size=0, population=population)
        drawn = study.run(
            "INSERT INTO sampled (drawing_id, stroke_id, draw_id)"
            f" SELECT *, ? FROM ({_POPULATION[task]}"
            f" EXCEPT SELECT drawing_id, stroke_id FROM sampled WHERE {_DRAWN_FOR})"
            " ORDER BY random() LIMIT ?",
            *(draw_id, task, size),
        )
        if not drawn:
            raise InputError(text("validate.nothing_left"))
        study.update("draws", draw_id, size=drawn)


def list_draws(study: Study, task: RatedTask) -> list[Draw]:
    rows = study.rows(
        "SELECT id, size, population, EXISTS (SELECT 1 FROM sampled p"
        f" WHERE p.draw_id = draws.id AND EXISTS ({_BLIND_ANSWERS[task]})) AS rated"
        " FROM draws WHERE task = ? ORDER BY id",
        task,
    )
    return [Draw(**row) for row in rows]


def undo_draw(study: Study, task: RatedTask, draw_id: int) -> None:
    """Take back the latest draw. Once it has answers, dropping it would be choosing by result."""
    with study.transaction():
        draws = list_draws(study, task)
        if not draws or draws[-1].id != draw_id:
            raise InputError(text("validate.sample_changed"))
        if draws[-1].rated:
            raise InputError(text("validate.draw_rated"))
        study.run("DELETE FROM draws WHERE id = ?", draw_id)


def list_sample(study: Study, task: RatedTask, rater: str = "") -> list[Entry]:
    """Give the sample in its order, less what no longer counts."""
    counts = (
        f"d.{OF_DRAWINGS[task].queue} NOT NULL" if task in OF_DRAWINGS else "s.left_out IS NULL"
    )
    rows = study.rows(
        f"SELECT p.*, EXISTS ({_BLIND_ANSWERS[task]} AND +a.author_id IN ({NAMED})) AS answered,"
        " EXISTS (SELECT 1 FROM seen e WHERE e.drawing_id = p.drawing_id AND e.task = ?"
        f" AND (e.stroke_id IS NULL OR e.stroke_id = p.stroke_id) AND e.author_id IN ({NAMED}))"
        f" AS seen FROM sampled p CROSS JOIN {_DRAWINGS} AND d.id = p.drawing_id"
        " LEFT JOIN strokes s ON s.id = p.stroke_id"
        f" WHERE {_COUNTED} AND {counts} AND {_DRAWN_FOR} ORDER BY p.id",
        *(rater, task, rater, task),
    )
    return [
        Entry(
            row["id"],
            Subject(task, row["drawing_id"], row["stroke_id"]),
            answered=bool(row["answered"]),
            open=not row["seen"],
        )
        for row in rows
    ]


def list_held(study: Study, task: RatedTask) -> set[int]:
    """Give the sampled drawings that no rater may see until someone has looked for a name."""
    sample = list_sample(study, task) if task in OF_DRAWINGS else []
    return list_unwiped(study, (entry.subject.drawing_id for entry in sample))


def list_offered(study: Study, task: RatedTask, rater: str) -> list[Entry]:
    """Give the sample, less what is held back."""
    held = list_held(study, task)
    return [e for e in list_sample(study, task, rater) if e.subject.drawing_id not in held]


def find_progress(study: Study, task: RatedTask, rater: str, number: int) -> Progress:
    sample = list_offered(study, task, rater)
    theirs = [entry for entry in sample if entry.open or entry.answered or entry.id == number]
    ids = [entry.id for entry in theirs]
    if number not in ids:
        raise NotFoundError(text("error.not_found"))
    at, neighbours = ids.index(number), [None, *ids, None]
    return Progress(
        theirs[at],
        place=at + 1,
        size=len(theirs),
        done=sum(entry.answered for entry in theirs),
        previous=neighbours[at],
        next=neighbours[at + 2],
        unrated=next_to_rate(sample, number),
    )


def find_sampled(study: Study, task: RatedTask, number: int) -> Subject:
    """Give the case that has this place in the sample."""
    row = study.row(f"SELECT * FROM sampled WHERE id = ? AND {_DRAWN_FOR}", number, task)
    return Subject(task, row["drawing_id"], row["stroke_id"])


def next_to_rate(sample: list[Entry], after: int = 0) -> int | None:
    """Give the next case that the rater has still to answer."""
    return next_after((entry.id for entry in sample if entry.open and not entry.answered), after)


def next_after(numbers: Iterable[int], after: int) -> int | None:
    """Give the lowest number above `after`, going round to the lowest of all at the end."""
    return min(numbers, key=lambda number: (number <= after, number), default=None)
