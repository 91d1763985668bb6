"""What the commands that give rows share: their options, the run over files and the output."""

import io
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from hashlib import sha256
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TextIO

import typer

from scribblescope.cli.console import printable, say
from scribblescope.core.errors import require_extra
from scribblescope.core.files import find_files, replacing, safe_filename
from scribblescope.core.progress import Meter, showing_progress
from scribblescope.tables.writing import Row, write_csv, write_json, write_parquet

if TYPE_CHECKING:
    from scribblescope.batch.tasks import Job, Outcome, Position


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"
    PARQUET = "parquet"


_EXTENSIONS = {".txt" if form is Format.TABLE else f".{form}": form for form in Format}

Paths = Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files, or folders of them.")]
FormatOption = Annotated[
    Format | None, typer.Option("--format", help="A table to read (the default), or data.")
]
OutputOption = Annotated[
    Path | None,
    typer.Option("--output", "-o", dir_okay=False, help="Write to a file, such as results.csv."),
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


@dataclass(frozen=True)
class View:
    """How a command shows the items that its job gives."""

    columns: Mapping[str, type]
    to_rows: Callable[[Any], Iterable[Row]]
    to_text: Callable[[Iterable[Any]], Iterable[str]]
    locate: Callable[[Any], tuple[str, str]]
    """An item's file, and its page or drawing."""

    part: str
    plot: Callable[[Any, str, Path], None]


class Batch:
    """One run of a row command."""

    def __init__(
        self,
        paths: Sequence[Path],
        form: Format | None,
        output: Path | None,
        plot: Path | None,
        scheduler: str | None,
    ) -> None:
        self._format = _choose_format(form, output)
        self._output, self._plot, self._scheduler = output, plot, scheduler
        self._refused = 0
        self._plotted: set[str] = set()
        self._files: list[Path] = []
        for path in paths:
            found = list(find_files(path))
            if not found:
                self._refuse(f"{path}: the folder has no files")
            self._files += found
        if (
            output
            and output.exists()
            and any(f.exists() and output.samefile(f) for f in self._files)
        ):
            raise typer.BadParameter(
                f"{output} is one of the inputs and would be overwritten; write somewhere else",
                param_hint="--output",
            )

    def run(self, job: "Job", view: View) -> None:
        """Do the work, write the results and end the command."""
        if self._output and self._format is not Format.TABLE and not self._plot:
            self._run_resumably(job, view, self._output)
        else:
            items = (item for outcome, _ in self._work(job, view) for item in outcome.items)
            rows = (row for item in items for row in view.to_rows(item))
            self._write(view, items if self._format is Format.TABLE else rows)
        if self._refused:
            raise typer.Exit(1)

    def _run_resumably(self, job: "Job", view: View, output: Path) -> None:
        from scribblescope.batch.journal import open_journal

        fingerprint = sha256(ascii((job, job.version(), list(view.columns))).encode())
        for file in self._files:
            stamp = (file.stat().st_size, file.stat().st_mtime_ns) if file.exists() else None
            fingerprint.update(ascii((str(file), stamp)).encode())
        with open_journal(output, fingerprint.hexdigest()) as journal:
            if any(start := journal.position()):
                say("Resuming where the last run stopped.")
            for refusal in journal.refusals():
                self._refuse(refusal)
            for outcome, end in self._work(job, view, start):
                rows = [row for item in outcome.items for row in view.to_rows(item)]
                journal.add(end, outcome.refusals, rows)
            self._write(view, journal.rows())

    def _work(
        self, job: "Job", view: View, start: "Position" = (0, 0)
    ) -> Iterator[tuple["Outcome", "Position"]]:
        from scribblescope.batch.tasks import run_job

        with showing_progress():
            meter = Meter("Working")
        said: set[str] = set()
        for outcome, end, share in run_job(job, self._files, start, self._scheduler):
            for refusal in outcome.refusals:
                self._refuse(refusal)
            for note in [note for note in outcome.notes if note not in said]:
                said.add(note)
                say(f"Note on {printable(outcome.notes[note])} and files like it: {note}")
            for item in outcome.items if self._plot else ():
                file, part = view.locate(item)
                title = printable(f"{Path(file).name}, {view.part} {part}")
                view.plot(item, title, self._name_plot(file, part))
            meter.update(share)
            yield outcome, end
        meter.close()

    def _refuse(self, message: str) -> None:
        self._refused += 1
        say(f"Refused {printable(message)}")

    def _name_plot(self, file: str, part: str) -> Path:
        """Name a picture after its file and its page or drawing, and after no other picture."""
        assert self._plot is not None
        self._plot.mkdir(parents=True, exist_ok=True)
        name = stem = f"{safe_filename(Path(file).stem)}-{safe_filename(part)}"
        copy = 1
        while name.casefold() in self._plotted or self._is_input(self._plot / f"{name}.png"):
            copy += 1
            name = f"{stem}-{copy}"
        self._plotted.add(name.casefold())
        return self._plot / f"{name}.png"

    def _is_input(self, path: Path) -> bool:
        return path.exists() and path.resolve() in self._resolved

    @cached_property
    def _resolved(self) -> set[Path]:
        return {file.resolve() for file in self._files}

    def _write(self, view: View, results: Iterator[Any]) -> None:
        """Write rows or, for the table view, items."""
        first = next(results, None)
        if first is None and self._refused and self._output:
            return  # an earlier result must not be replaced by an empty one
        results = chain([] if first is None else [first], results)
        if self._output is None:
            if isinstance(sys.stdout, io.TextIOWrapper):
                newline = "" if self._format is Format.CSV else None
                sys.stdout.reconfigure(encoding="utf-8", newline=newline)
            self._write_text(sys.stdout, view, results)
            return
        with replacing(self._output) as scratch:
            if self._format is Format.PARQUET:
                write_parquet(scratch, view.columns, results)
            else:
                with scratch.open("w", encoding="utf-8", newline="") as stream:
                    self._write_text(stream, view, results)

    def _write_text(self, stream: TextIO, view: View, results: Iterator[Any]) -> None:
        if self._format is Format.TABLE:
            stream.writelines(f"{line}\n" for line in view.to_text(results))
        else:
            write = write_csv if self._format is Format.CSV else write_json
            write(stream, list(view.columns), results)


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
