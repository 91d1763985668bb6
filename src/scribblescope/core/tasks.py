"""The two things that are labelled, learned and validated."""

from typing import Literal, get_args

Task = Literal["scribbles", "figures"]
TASKS: tuple[Task, ...] = get_args(Task)
