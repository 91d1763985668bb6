"""The two things that users can train a model for, and the three that a study rates."""

from typing import Literal, get_args

from scribblescope.core.errors import InputError

Task = Literal["scribbles", "figures"]
TASKS: tuple[Task, ...] = get_args(Task)

RatedTask = Literal[Task, "stages"]
RATED_TASKS: tuple[RatedTask, ...] = get_args(RatedTask)


def check_task(task: object) -> None:
    if task not in TASKS:
        raise InputError(f"the task must be {' or '.join(map(repr, TASKS))}, not {task!r}")
