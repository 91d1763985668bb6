"""Telling, by its task, whether an imported drawing is free, and so gets a stage."""

from collections.abc import Collection

from scribblescope.study.records.visits import says_free
from scribblescope.tables.children import fold_name

EVERY_TASK = "all"


def is_free(task: str | None, free_tasks: Collection[str] = (), *, ink: bool = False) -> bool:
    """Whether a task is among `free_tasks`, or those hold `EVERY_TASK`, or its name says so.

    For `ink` a name is not enough: staging it needs a download, and is most of an import's time.

    >>> [is_free(task, ["House"]) for task in ("task_free2", "house", "person", "freeze", None)]
    [True, True, False, False, False]
    """
    named = {fold_name(name) for name in free_tasks} & {EVERY_TASK, fold_name(task or "")}
    return bool(named) or (not ink and says_free(task))


def split_tasks(typed: str | None) -> tuple[str, ...]:
    """Give the tasks in a list that was typed with commas."""
    return tuple(filter(None, map(str.strip, (typed or "").split(","))))
