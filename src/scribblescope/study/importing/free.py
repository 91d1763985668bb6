"""Telling, by its task, whether an imported picture is a free drawing or a person test."""

import re
from collections.abc import Collection

from scribblescope.core.alphabet import plain_letters
from scribblescope.tables.children import fold_name

EVERY_TASK = "all"

_FREE = re.compile(r"(?<![a-z])(free(draw(ing)?)?|libre|livre|scribbl(es?|ing))(?![a-z])")


def is_free(task: str | None, free_tasks: Collection[str] = ()) -> bool:
    """Whether a task's name says so, or is among `free_tasks`, or those hold `EVERY_TASK`.

    >>> [is_free(task, ["House"]) for task in ("task_free2", "house", "person", "freeze", None)]
    [True, True, False, False, False]
    """
    named, task = {fold_name(name) for name in free_tasks}, task or ""
    return bool(named & {EVERY_TASK, fold_name(task)} or _FREE.search(plain_letters(task)))


def split_tasks(typed: str | None) -> tuple[str, ...]:
    """Give the tasks in a list that was typed with commas."""
    return tuple(filter(None, map(str.strip, (typed or "").split(","))))
