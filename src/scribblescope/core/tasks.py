"""The two things that are labelled, learned and validated."""

from typing import Literal, get_args

from scribblescope.core.errors import InputError

Task = Literal["scribbles", "figures"]
TASKS: tuple[Task, ...] = get_args(Task)


def check_task(task: object) -> None:
    if task not in TASKS:
        raise InputError(f"the task must be {' or '.join(map(repr, TASKS))}, not {task!r}")
