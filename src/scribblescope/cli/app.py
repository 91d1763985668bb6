"""The `scribblescope` command. Command modules import their heavy parts only when run."""

import gc
import io
import sys
from typing import Annotated

import typer

import scribblescope
from scribblescope.cli import (
    audit,
    classify,
    compare,
    export,
    importing,
    measure,
    score,
    serve,
    stage,
    summary,
    train,
)
from scribblescope.cli.console import tell
from scribblescope.core.errors import OutputError, ScribblescopeError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for _command in (
    serve.serve,
    classify.classify,
    score.score,
    stage.stage,
    measure.measure,
    summary.summary,
    export.export,
    train.train,
    compare.compare,
    audit.audit,
):
    app.command()(_command)
app.command("import")(importing.import_files)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"scribblescope {scribblescope.__version__}")
        raise typer.Exit


@app.callback()
def _describe(
    _: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Measure children's drawing development. No drawing leaves this computer."""


def main() -> None:
    # Imports and lists of points leave few cycles, so a search every 700 objects is time lost.
    gc.set_threshold(20_000)
    # Into a file or a pipe, Windows would write its local code page, which lacks most letters.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=stream.errors)
    try:
        app(prog_name="scribblescope")
    except (ScribblescopeError, OSError) as error:
        tell(f"Error: {error}")
        sys.exit(2 if isinstance(error, OutputError) else 1)
