"""`scribblescope summary`."""

from pathlib import Path
from typing import Annotated

import typer

from scribblescope.cli.console import tell
from scribblescope.cli.rows import OverwriteOption


def summary(
    study: Annotated[Path, typer.Argument(dir_okay=False, help="The study file.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The folder for the tables and figures.")
    ],
    by: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN",
            help="Split the results by age by task, round, group, hand, device or a column of "
            "your own. May be repeated.",
        ),
    ] = None,
    task: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Keep only this task. May be repeated."),
    ] = None,
    where: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN=VALUE", help="Keep only drawings with this value. May be repeated."
        ),
    ] = None,
    band_months: Annotated[int, typer.Option(help="The width of an age band.")] = 12,
    min_size: Annotated[
        float, typer.Option(help="Leave out strokes that are smaller, in the ink's units.")
    ] = 0,
    sure_only: Annotated[
        bool, typer.Option("--sure-only", help="Leave out the model's unsure guesses.")
    ] = False,
    identifying: Annotated[
        bool,
        typer.Option("--identifying", help="Include your columns that could identify a child."),
    ] = False,
    overwrite: OverwriteOption = False,
) -> None:
    """Summarise a study by child and by age, as tables and figures."""
    from scribblescope.core.wording import text
    from scribblescope.export.summary.result import summarise

    filters = {"task": list(task)} if task else {}
    for condition in where or ():
        name, equals, value = condition.partition("=")
        if not equals:
            raise typer.BadParameter(text("summary.bad_where"), param_hint="--where")
        filters.setdefault(name.strip().casefold(), []).append(value)
    found = summarise(
        study,
        by=by or (),
        where=filters,
        band_months=band_months,
        min_size=min_size,
        sure_only=sure_only,
        identifying=identifying,
    )
    found.save(output, overwrite=overwrite)
    tell(text("summary.size", count=found.children, drawings=found.drawings, strokes=found.strokes))
    for note in found.notes:
        tell(note)
    tell(text("summary.wrote", path=output, count=len(found.figures)))
