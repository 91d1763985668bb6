"""`scribblescope import`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, get_args

import typer

from scribblescope.cli import ink
from scribblescope.cli.console import align, tell
from scribblescope.ink.options import ReadOptions

if TYPE_CHECKING:
    from scribblescope.study.importing.results import ImportReport

_TABLE = "Where the table of children does not say"
_SHOWN = ("file", "part", "status", "child", "round", "task", "date", "strokes")


def _option(text: str, metavar: str | None = None, panel: str | None = None, **more: Any) -> Any:
    return typer.Option(
        help=text, metavar=metavar, show_default=False, rich_help_panel=panel, **more
    )


def _table(text: str) -> Any:
    return _option(text, "TABLE", exists=True, dir_okay=False)


@ink.reads_ink
def import_files(
    study: Annotated[Path, typer.Argument(dir_okay=False, help="The study, made if it is new.")],
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Files, folders or ZIPs.", show_default=False)
    ] = None,
    children: Annotated[
        Path | None,
        _table("A row for each child, or each child and round: ages, and your columns."),
    ] = None,
    manifest: Annotated[
        Path | None, _table("A row for each file, with its child, round, task, date or device.")
    ] = None,
    pattern: Annotated[
        str | None, _option("What the names mean, such as '{round}/{child}_{task}'.")
    ] = None,
    round: Annotated[str | None, _option("The round of files that name none.", "NAME")] = None,
    task: Annotated[str | None, _option("The task of files that name none.", "NAME")] = None,
    device: Annotated[str | None, _option("The device of files that name none.", "NAME")] = None,
    add_children: Annotated[
        bool | None, _option("Take an unknown code for a new child. Usual while there is no table.")
    ] = None,
    paper: Annotated[
        bool | None, _option("Whether pictures are of paper. Each one usually shows it.")
    ] = None,
    free: Annotated[
        list[str] | None,
        _option("Tasks to stage, or all. Pictures of a 'free' task always are.", "TASK,..."),
    ] = None,
    score: Annotated[bool, typer.Option(help="Score or stage the pictures now.")] = True,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what would go where, and change nothing.")
    ] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Undo the study's latest import.")] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Undo even if its drawings were rated or reviewed.")
    ] = False,
    children_columns: Annotated[
        str,
        _option("What its columns are: code=ID,age_months=3,skip=Phone.", "ROLE=NAME,...", _TABLE),
    ] = "",
    encoding: Annotated[
        str | None, _option("Of text that is not Unicode, such as cp1251.", "NAME", _TABLE)
    ] = None,
    dates: Annotated[
        Literal["dmy", "mdy", "ymd"] | None, _option("The order in 03/04/2021.", None, _TABLE)
    ] = None,
    correct: Annotated[
        bool, _option("Let it replace names and birth dates in the study.", None, _TABLE)
    ] = False,
    *,
    options: ReadOptions,
) -> None:
    """Load ink and pictures for many children into a study. Only what is new is added."""
    from scribblescope.core.progress import showing_progress
    from scribblescope.core.wording import text
    from scribblescope.study.importing.calls import import_drawings, undo_import
    from scribblescope.study.roster.reading import RosterOptions

    if undo == bool(paths or children) or (undo and dry_run):
        raise typer.BadParameter(text("importing.paths_or_undo"), param_hint="PATHS")
    if undo:
        drawings, gone = undo_import(study, force=force)
        return tell(text("importing.undone", drawings=drawings, children=gone))
    roster = RosterOptions(columns=_parse_roles(children_columns), encoding=encoding, order=dates)
    try:
        with showing_progress():
            report = import_drawings(
                study,
                paths or [],
                children=children,
                manifest=manifest,
                pattern=pattern,
                round=round,
                task=task,
                device=device,
                add_children=add_children,
                on_paper=paper,
                free=",".join(free or ()),
                correct=correct,
                score=score,
                dry_run=dry_run,
                options=options,
                roster=roster,
            )
    except KeyboardInterrupt:
        tell(text("importing.interrupted"))
        raise typer.Exit(130) from None
    _print(report)
    tell(text("importing.dry_run") if dry_run else text("importing.saved", path=study))
    raise typer.Exit(bool(report.left_out))


def _parse_roles(typed: str) -> dict[str, Any]:
    from scribblescope.study.roster.headings import Role

    pairs = [part.partition("=") for part in typed.split(",") if part.strip()]
    chosen = {name.strip(): role.strip().lower() for role, _, name in pairs}
    roles = {name: "group_name" if role == "group" else role for name, role in chosen.items()}
    if "" in roles or not {*roles.values()} <= {*get_args(Role)}:
        known = ", ".join(get_args(Role)).replace("group_name", "group")
        advice = f"write ROLE=NAME,... with roles from: {known}"
        raise typer.BadParameter(advice, param_hint="--children-columns")
    return roles


def _print(report: "ImportReport") -> None:
    from scribblescope.core.wording import text

    if report.dry_run:
        rows = [[str(row[name] or "") for name in _SHOWN] for row in report.records()]
        print(*align([_SHOWN, *rows], {_SHOWN.index("strokes")}), "", sep="\n")
    for note in report.notes:
        tell(f"Note: {note}")
    for file, reason in report.list_left_out():
        tell(text("importing.left_out", file=file, reason=reason))
    if report.having("unmatched", "ambiguous"):
        tell(text("importing.advice"))
    for line in report.describe():
        tell(line)
