"""What the commands that read ink share: their options, and drawings in batches."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from scribblescope.cli.console import say
from scribblescope.cli.rows import Batch
from scribblescope.core.errors import InputError
from scribblescope.ink.options import ReadOptions, TimeUnit

if TYPE_CHECKING:
    from scribblescope.ink.model import Drawing

_PANEL = "Where a file does not say"
_CHUNK_STROKES = 1024
_CHUNK_POINTS = 500_000

ColumnsOption = Annotated[
    str,
    typer.Option(
        metavar="ROLE=NAME,...",
        help="A table's columns, by name or number: x=PosX,y=PosY,t=3.",
        show_default=False,
        rich_help_panel=_PANEL,
    ),
]
SvcOrderOption = Annotated[
    Literal["xy", "yx"] | None,
    typer.Option(help="Which coordinate is first in SVC files.", rich_help_panel=_PANEL),
]
TimeUnitOption = Annotated[
    TimeUnit | None,
    typer.Option(help="The unit of time in tables and SVC files.", rich_help_panel=_PANEL),
]
UnitsOption = Annotated[
    Literal["px", "mm"] | None, typer.Option(help="The unit of x and y.", rich_help_panel=_PANEL)
]


def parse_columns(text: str) -> dict[str, str]:
    from scribblescope.ink.formats.columns import ROLES

    pairs = [part.partition("=") for part in text.split(",") if part.strip()]
    columns = {role.strip().lower(): name.strip() for role, _, name in pairs}
    if not all(role in ROLES and name for role, name in columns.items()):
        message = f"write ROLE=NAME,... with roles from: {', '.join(ROLES)}"
        raise typer.BadParameter(message, param_hint="--columns")
    return columns


def read_drawings(batch: Batch, options: ReadOptions) -> Iterator[tuple[str, "Drawing"]]:
    """Yield (file, drawing). What a reader assumed is said once, for the first file it fits."""
    from scribblescope.ink.reading import stream_ink

    def accepted(path: Path) -> Iterator["Drawing"]:
        for item in stream_ink(path, options):
            if isinstance(item, InputError):
                batch.refuse(item)
            elif item.strokes:
                yield item

    said: set[str] = set()
    for file, drawing in batch.read(accepted):
        for note in drawing.notes:
            if note not in said:
                said.add(note)
                say(f"Note on {file} and files like it: {note}")
        yield file, drawing


def in_chunks(drawings: Iterable[tuple[str, "Drawing"]]) -> Iterator[list[tuple[str, "Drawing"]]]:
    """Gather enough drawings to vectorise over, and few enough to keep memory flat."""
    chunk, strokes, points = [], 0, 0
    for entry in drawings:
        chunk.append(entry)
        strokes += len(entry[1].strokes)
        points += sum(map(len, entry[1].strokes))
        if strokes >= _CHUNK_STROKES or points >= _CHUNK_POINTS:
            yield chunk
            chunk, strokes, points = [], 0, 0
    if chunk:
        yield chunk
