"""The options of the commands that read ink."""

from typing import Annotated, Literal

import typer

from scribblescope.ink.options import TimeUnit

_PANEL = "Where a file does not say"

ColumnsOption = Annotated[
    str,
    typer.Option(
        metavar="ROLE=NAME,...",
        help="A table's columns, by name or number: x=PosX,y=PosY,t=3. t=- leaves one out.",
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
    typer.Option(help="The unit of time in tables, SVC and InkML.", rich_help_panel=_PANEL),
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
