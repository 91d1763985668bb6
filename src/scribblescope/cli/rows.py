"""What the commands that give rows share: their options, the walk over files and the output."""

import io
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated, TextIO, TypeVar

import typer

from scribblescope.cli.console import printable, say
from scribblescope.core.errors import InputError
from scribblescope.core.files import find_files, replacing, safe_filename
from scribblescope.core.writing import Row, write_csv, write_json

T = TypeVar("T")


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


_EXTENSIONS = {".txt": Format.TABLE, ".csv": Format.CSV, ".json": Format.JSON}

Paths = Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files, or folders of them.")]
FormatOption = Annotated[
    Format | None,
    typer.Option("--format", help="A table to read (the default), or csv or json to analyse."),
]
OutputOption = Annotated[
    Path | None,
    typer.Option("--output", "-o", dir_okay=False, help="Write to this .csv, .json or .txt file."),
]
PlotOption = Annotated[
    Path | None,
    typer.Option("--plot", file_okay=False, metavar="DIR", help="Save pictures in this folder."),
]


class Batch:
    """One run of a row command: its files, its refusals and where its rows go."""

    def __init__(self, paths: Sequence[Path], form: Format | None, output: Path | None) -> None:
        self.format = form or _choose_format(output)
        self._output = output
        self._refused = 0
        self._plots: set[str] = set()
        self.files: list[Path] = []
        for path in paths:
            found = list(find_files(path))
            if not found:
                self.refuse(InputError("the folder has no files", str(path)))
            self.files += found
        if (
            output
            and output.exists()
            and any(f.exists() and output.samefile(f) for f in self.files)
        ):
            raise typer.BadParameter(
                f"{output} is one of the inputs and would be overwritten; write somewhere else",
                param_hint="--output",
            )

    def refuse(self, error: InputError) -> None:
        """Report one refused input. The run goes on, and ends with exit status 1."""
        self._refused += 1
        say(f"Refused {printable(str(error))}")

    def read(self, reader: Callable[[Path], Iterable[T]]) -> Iterator[tuple[str, T]]:
        """Yield (file name, item) for all that `reader` yields from each file."""
        for path in self.files:
            name = str(path).encode(errors="replace").decode()
            try:
                for item in reader(path):
                    yield name, item
            except InputError as error:
                self.refuse(error.at(name))

    def plot_path(self, folder: Path, file: str, part: str) -> Path:
        """Name a picture after its file and its page or drawing, and after no other picture."""
        folder.mkdir(parents=True, exist_ok=True)
        name = stem = f"{safe_filename(Path(file).stem)}-{safe_filename(part)}"
        copy = 1
        while name.casefold() in self._plots:
            copy += 1
            name = f"{stem}-{copy}"
        self._plots.add(name.casefold())
        return folder / f"{name}.png"

    def write(
        self,
        columns: Sequence[str],
        items: Iterable[T],
        to_row: Callable[[T], Row],
        to_text: Callable[[Iterable[T]], Iterable[str]],
    ) -> None:
        """Write the items, as rows or as the lines of the table view, and end the command."""
        items = self._unless_all_refused(items)
        with _open_output(self._output, self.format) as stream:
            if self.format is Format.TABLE:
                stream.writelines(f"{line}\n" for line in to_text(items))
            else:
                write = write_csv if self.format is Format.CSV else write_json
                write(stream, columns, map(to_row, items))
        if self._refused:
            raise typer.Exit(1)

    def _unless_all_refused(self, items: Iterable[T]) -> Iterator[T]:
        """Stop before an earlier result file is replaced by one that holds nothing."""
        empty = True
        for item in items:
            empty = False
            yield item
        if empty and self._refused and self._output:
            raise typer.Exit(1)


def align(rows: Sequence[Sequence[str]], right: Iterable[int] = ()) -> Iterator[str]:
    """Lay rows of text out in columns; those numbered in `right` are flush right."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    flush_right = set(right)
    for row in cells:
        yield "  ".join(
            cell.rjust(width) if index in flush_right else cell.ljust(width)
            for index, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()


def _choose_format(output: Path | None) -> Format:
    if output is None:
        return Format.TABLE
    if output.suffix.lower() not in _EXTENSIONS:
        raise typer.BadParameter(
            f"end the name with {', '.join(_EXTENSIONS)}, or give --format", param_hint="--output"
        )
    return _EXTENSIONS[output.suffix.lower()]


@contextmanager
def _open_output(output: Path | None, form: Format) -> Iterator[TextIO]:
    if output is None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", newline="" if form is Format.CSV else None)
        yield sys.stdout
        return
    with replacing(output) as scratch, scratch.open("w", encoding="utf-8", newline="") as stream:
        yield stream
