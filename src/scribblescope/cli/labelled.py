"""What `train`, `compare` and `audit` share."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from scribblescope.cli.console import tell
from scribblescope.core.errors import InputError, ValidityWarning
from scribblescope.core.progress import showing_progress
from scribblescope.core.tasks import Task
from scribblescope.figures.methods import METHODS as FIGURE_METHODS
from scribblescope.ink.options import ReadOptions
from scribblescope.scribbles.methods import METHODS as STROKE_METHODS

if TYPE_CHECKING:
    from scribblescope.evaluation.datasets.dataset import Dataset
    from scribblescope.learning.method import Method

METHOD_HELP = (
    f"For scribbles: {', '.join(STROKE_METHODS.homes)}. "
    f"For figures: {', '.join(FIGURE_METHODS.homes)}. "
    "Settings follow a colon, as in svm:c=10,augment=5."
)

TaskArgument = Annotated[Task, typer.Argument(help="What the data shows.")]
DataArgument = Annotated[
    Path, typer.Argument(help="A folder per class, a label table, or a study file.")
]
FolderOption = Annotated[
    Path, typer.Option("--output", "-o", metavar="DIR", file_okay=False, help="Write here.")
]
ClassesOption = Annotated[
    Literal["4", "8"], typer.Option(help="For figures: 8 single years, or 4 pairs of years.")
]
SearchOption = Annotated[
    bool, typer.Option("--search", help="Search the settings of svm, forest and ckp. Slow.")
]
FoldsOption = Annotated[int, typer.Option(min=2, help="Folds, unless the data has its own.")]
SeedOption = Annotated[int, typer.Option(min=0, max=2**32 - 1, help="For every random choice.")]


def choose(task: Task, text: str, **shared: Any) -> "Method":
    from scribblescope.evaluation.comparison.choosing import parse_method

    try:
        method = parse_method(task, text, **shared)
    except InputError as error:
        raise typer.BadParameter(str(error), param_hint="--method") from None
    method.check_settings()
    return method


def load(task: Task, path: Path, classes: str, options: ReadOptions) -> "Dataset":
    from scribblescope.evaluation.datasets.loading import load_dataset

    with showing_progress():
        data = load_dataset(task, path, classes=int(classes), options=options)
    tell(f"Read {len(data.examples):,} samples in {len(data.classes)} classes.")
    for note in data.notes:
        tell(f"Note: {note}")
    return data


@contextmanager
def working() -> Iterator[None]:
    """Show progress, and say each warning once, in plain words."""
    said = set()

    def show(message: Warning | str, *_: Any) -> None:
        if str(message) not in said:
            said.add(str(message))
            tell(f"Warning: {message}")

    with showing_progress(), warnings.catch_warnings():
        warnings.simplefilter("always", ValidityWarning)
        warnings.showwarning = show  # type: ignore[assignment]
        yield
