"""Ink as a free drawing. It gets a stage as well as its strokes' classes, and loses nothing by it.

Unlike a picture, it stays in its round's list and counts, as ink that has no stage does.
"""

from collections.abc import Iterable
from typing import TypedDict

from scribblescope.core.alphabet import alphabetical
from scribblescope.study.records.visits import says_free
from scribblescope.study.store.database import Study

# What was sent to be scored was asked for as a person, whatever its task is called.
_STAGEABLE = """kind IN ('recorded', 'imported') AND scoring IS NULL
    AND EXISTS (SELECT 1 FROM strokes WHERE drawing_id = d.id AND left_out IS NULL)"""


class InkTask(TypedDict):
    """Of a task's ink `drawings` that could have a stage, how many are `staged` or queued."""

    task: str | None
    drawings: int
    staged: int


def list_ink_tasks(study: Study) -> list[InkTask]:
    tasks = study.select(
        InkTask,
        "SELECT task, count(*) AS drawings, count(staging) AS staged"
        f" FROM drawings d JOIN visits v ON v.id = d.visit_id WHERE {_STAGEABLE} GROUP BY task",
    )
    return sorted(tasks, key=lambda row: alphabetical(row["task"] or ""))


def stage_ink(study: Study, drawing_ids: Iterable[int]) -> None:
    """Queue for a stage those of these drawings that can have one, and are not queued yet."""
    study.run_many(
        "UPDATE drawings AS d SET staging = 'waiting', scoring_error = NULL"
        f" WHERE id = ? AND staging IS NULL AND {_STAGEABLE}",
        ((number,) for number in drawing_ids),
    )


def stage_if_free(study: Study, drawing_ids: Iterable[int]) -> None:
    """Queue those of these drawings whose task's name says that they are free."""
    task = "SELECT task FROM visits WHERE id = (SELECT visit_id FROM drawings WHERE id = ?)"
    if free := [number for number in drawing_ids if says_free(study.value(task, number))]:
        stage_ink(study, free)


def stage_task(study: Study, task: str | None, staged: bool) -> None:
    """Queue all of a task's ink for a stage, or hide its stages, which are kept all the same."""
    own = "kind != 'picture' AND visit_id IN (SELECT id FROM visits WHERE task IS ?)"
    if staged:
        rows = study.rows(f"SELECT id FROM drawings WHERE {own}", task)
        stage_ink(study, [row["id"] for row in rows])
    else:
        study.run(f"UPDATE drawings SET staging = NULL WHERE {own}", task)
