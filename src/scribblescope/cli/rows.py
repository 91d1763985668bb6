"""What the commands that give rows share: their options, and where their output goes."""

import atexit
import gc
import io
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

import typer

from scribblescope.batch.runner import Batch, Job, Listener, expand_folders
from scribblescope.batch.saving import PlotFolder, resumable_rows
from scribblescope.cli.console import printable, tell
from scribblescope.core.errors import InputError, require_extra
from scribblescope.core.files import read_head, replacing
from scribblescope.core.outputs import check_output, is_our_plot
from scribblescope.core.progress import showing_progress
from scribblescope.tables.results import names_of
from scribblescope.tables.writing import Format, holds_columns, save_rows, write_csv, write_json

ToText = Callable[[Iterable[Any]], Iterable[str]]
"""Lays a job's results out as lines to read."""

_OUR_TEXT = re.compile(
    rb".*, drawing .*\n +strokes?  |file +page +status +(score +90% range|stage +confidence)"
)
_EXTENSIONS = {".txt" if form is Format.TABLE else f".{form}": form for form in Format}

Paths = Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files, or folders of them.")]
FormatOption = Annotated[
    Format | None, typer.Option("--format", help="A table to read (the default), or data.")
]
OutputOption = Annotated[
    Path | None,
    typer.Option("--output", "-o", dir_okay=False, help="Write to a file, such as results.csv."),
]
OverwriteOption = Annotated[
    bool,
    typer.Option(
        "--overwrite",
        help="Replace a file that is not an earlier result; never an input or a study.",
    ),
]
ModelOption = Annotated[
    Path | None, typer.Option("--model", metavar="MODEL", help="A model file made by train.")
]
PlotOption = Annotated[
    Path | None,
    typer.Option("--plot", file_okay=False, metavar="DIR", help="Save pictures in this folder."),
]
SchedulerOption = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Send the drawings to your Dask cluster to be worked on."),
]


class _Console(Listener):
    """Goes on past a refusal, and says everything."""

    refusals = 0

    def refused(self, error: InputError) -> None:
        self.refusals += 1
        tell(f"Refused {printable(str(error))}")

    def noted(self, note: str, file: str) -> None:
        tell(f"Note on {printable(file)} and files like it: {note}")

    def resumed(self) -> None:
        tell("Resuming where the last run stopped.")


@dataclass(frozen=True)
class Output:
    """Where a command's rows and pictures go."""

    form: Format | None
    file: Path | None
    plots: Path | None
    overwrite: bool


def run(
    job: Job, paths: Sequence[Path], output: Output, scheduler: str | None, to_text: ToText
) -> None:
    """Do the work, write the results and end the command."""
    atexit.register(gc.freeze)  # or Python takes 0.1 s to pull its modules apart
    form, console = _choose_format(output.form, output.file), _Console()
    files = list(_list_inputs(paths, output))
    if output.file:
        check_output(output.file, is_ours=_is_result, inputs=files, overwrite=output.overwrite)
    job.version()
    batch = Batch(job, files, console, scheduler)

    def write(items: Iterator[Any]) -> None:
        first = next(items, None)
        # An earlier result must not be replaced by an empty one.
        if first is not None or not (console.refusals and output.file):
            items = chain([] if first is None else [first], items)
            _write(job, form, output.file, to_text(items) if form is Format.TABLE else items)

    with showing_progress():
        if form is Format.TABLE or output.plots:
            results = _plotted(batch, output.plots)
            write(results if form is Format.TABLE else (r for own in results for r in own.rows()))
        elif output.file:
            with resumable_rows(batch, output.file) as rows:
                write(rows)
        else:
            write(row for outcome in batch.run(rows_only=True) for row in outcome.rows)
    if console.refusals:
        raise typer.Exit(1)


def _list_inputs(paths: Sequence[Path], output: Output) -> Iterator[Path]:
    """The files to read, without what the same command left in their folder the last time."""
    file, plots = (path and path.resolve() for path in (output.file, output.plots))

    def is_left(found: Path) -> bool:
        if plots and found.parent.resolve() == plots and is_our_plot(found):
            return True
        return (
            file is not None
            and found.name == file.name
            and (found.resolve() == file and _is_result(found))
        )

    for path in paths:
        yield from (
            found for found in expand_folders([path]) if found == path or not is_left(found)
        )


def _is_result(path: Path) -> bool:
    """Whether `classify`, `score`, `stage` or `measure` wrote this file."""
    from scribblescope.figures.result import FigureScore
    from scribblescope.ink.movement.results import DrawingMeasures, StrokeMeasures
    from scribblescope.scribbles.results import Predictions, Segments
    from scribblescope.stages.result import DrawingStage

    kinds = (Predictions, Segments, StrokeMeasures, DrawingMeasures, FigureScore, DrawingStage)
    layouts = (names_of(kind.columns) for kind in kinds)
    return holds_columns(path, layouts) or bool(_OUR_TEXT.match(read_head(path, 10_000)))


def _plotted(batch: Batch, folder: Path | None) -> Iterator[Any]:
    plots = folder and PlotFolder(folder, batch.sources)
    for outcome in batch.run():
        for result in outcome.results:
            if plots:
                plots.save(result)
            yield result


def _write(job: Job, form: Format, file: Path | None, items: Iterable[Any]) -> None:
    """Write rows or, for the table view, lines."""
    if file and form is Format.TABLE:
        with replacing(file) as scratch, scratch.open("w", encoding="utf-8", newline="") as stream:
            stream.writelines(f"{line}\n" for line in items)
    elif file:
        save_rows(file, form, job.columns, items)
    else:
        if form is Format.CSV and isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(newline="")
        if form is Format.TABLE:
            sys.stdout.writelines(f"{line}\n" for line in items)
        else:
            write = write_csv if form is Format.CSV else write_json
            write(sys.stdout, names_of(job.columns), items)


def _choose_format(form: Format | None, output: Path | None) -> Format:
    form = form or (_EXTENSIONS.get(output.suffix.lower()) if output else Format.TABLE)
    if form is None:
        message = f"end the name with {', '.join(_EXTENSIONS)}, or give --format"
        raise typer.BadParameter(message, param_hint="--output")
    if form is Format.PARQUET:
        if output is None:
            raise typer.BadParameter("Parquet needs -o FILE", param_hint="--format")
        require_extra("parquet", "Parquet", "pyarrow")
    return form
