"""The options of every command that reads ink."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any, Literal

import typer

from scribblescope.core.errors import InputError
from scribblescope.ink.options import ReadOptions, parse_lifts


def _option(text: str, metavar: str | None = None) -> Any:
    panel = "Where an ink file does not say"
    return typer.Option(help=text, metavar=metavar, show_default=False, rich_help_panel=panel)


_COLUMNS_HELP = "A table's columns, by name or number: x=PosX,y=PosY,t=3. t=- leaves one out."
_LIFTS_HELP = "Where the pen lifts if no column says: none, jumps, or at gaps of over so many ms."


def _read_options(
    columns: Annotated[str, _option(_COLUMNS_HELP, "ROLE=NAME,...")] = "",
    lifts: Annotated[str | None, _option(_LIFTS_HELP, "HOW")] = None,
    units: Annotated[Literal["px", "mm"] | None, _option("The unit of x and y.")] = None,
    y_axis: Annotated[Literal["down", "up"] | None, _option("Which way y runs.")] = None,
    time_unit: Annotated[
        str | None, _option("The unit of time: s, ms, us, ns, or a tick such as 0.1ms.", "UNIT")
    ] = None,
    svc_order: Annotated[
        Literal["xy", "yx"] | None, _option("Which coordinate is first in SVC files.")
    ] = None,
) -> ReadOptions:
    from scribblescope.ink.formats.table.columns import parse_columns

    try:
        chosen = parse_columns(columns)
    except InputError as error:
        raise typer.BadParameter(error.cause, param_hint="--columns") from None
    try:
        return ReadOptions(
            columns=chosen,
            lifts=parse_lifts(lifts),
            units=units,
            y_axis=y_axis,
            time_unit=time_unit,
            svc_order=svc_order,
        )
    except InputError as error:
        raise typer.BadParameter(error.cause) from None


def reads_ink(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the readers' options, which reach it as `*, options: ReadOptions`."""
    own = [p for p in inspect.signature(command).parameters.values() if p.name != "options"]
    added = inspect.signature(_read_options).parameters

    @wraps(command)
    def run(**arguments: Any) -> None:
        options = _read_options(**{name: arguments.pop(name) for name in added})
        command(**arguments, options=options)

    parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (*own, *added.values())]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
