"""`scribblescope export`."""

from pathlib import Path
from typing import Annotated

import typer

from scribblescope.cli.console import tell
from scribblescope.cli.rows import OverwriteOption


def export(
    study: Annotated[Path, typer.Argument(dir_okay=False, help="The study file.")],
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            help="A new folder or a .zip; or a .xlsx of all tables, a .csv of one, a .json of "
            "the recordings, or a .study as a backup.",
        ),
    ],
    part: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="For a folder or .zip: tables, drawings, reports or classes. May be repeated.",
            show_default="tables and drawings",
        ),
    ] = None,
    table: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="For a .csv: which table.", show_default="drawings"),
    ] = None,
    identifying: Annotated[
        bool,
        typer.Option("--identifying", help="Include names, dates, file names and whole photos."),
    ] = False,
    overwrite: OverwriteOption = False,
) -> None:
    """Write a study's tables, drawings or reports."""
    from scribblescope.core.wording import text
    from scribblescope.export.tables import TABLES
    from scribblescope.export.writing import PARTS, SINGLE_FILES, USUAL_PARTS, export_study
    from scribblescope.study.store.database import Study

    suffix = output.suffix.lower()
    if part and (suffix in SINGLE_FILES or not set(part) <= set(PARTS)):
        raise typer.BadParameter(text("export.part", names=", ".join(PARTS)), param_hint="--part")
    if table and (suffix != ".csv" or table not in TABLES):
        names = ", ".join(TABLES)
        raise typer.BadParameter(text("export.table", names=names), param_hint="--table")
    with Study(study, read_only=True) as opened:
        held_back = export_study(
            opened,
            output,
            part or USUAL_PARTS,
            table=table or "drawings",
            identifying=identifying,
            overwrite=overwrite,
        )
    tell(text("export.wrote_identifying" if identifying else "export.wrote", path=output))
    if held_back.pictures:
        tell(text("export.held_back", count=held_back.pictures))
    if held_back.columns:
        tell(text("export.columns_held_back", headings=", ".join(held_back.columns)))
