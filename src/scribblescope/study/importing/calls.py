"""Bulk import as Python and the command call it, from paths."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from scribblescope.core.errors import InputError, ScribblescopeError
from scribblescope.core.progress import Meter
from scribblescope.core.wording import text
from scribblescope.ink.options import ReadOptions
from scribblescope.study.importing.free import split_tasks
from scribblescope.study.importing.history import list_imports, remove_import
from scribblescope.study.importing.labels import Manifest, Pattern, find_fields
from scribblescope.study.importing.results import ImportReport
from scribblescope.study.importing.running import (
    Choices,
    Delivery,
    importing_alone,
    preview_import,
    run_import,
)
from scribblescope.study.importing.scoring import score_imported
from scribblescope.study.importing.sources import locate
from scribblescope.study.roster.reading import Roster, RosterOptions
from scribblescope.study.roster.saving import plan_roster
from scribblescope.study.store.database import Study

PathLike = str | os.PathLike[str]


def import_drawings(
    study: PathLike,
    paths: PathLike | Iterable[PathLike],
    *,
    children: PathLike | None = None,
    manifest: PathLike | None = None,
    pattern: str | None = None,
    round: str | None = None,
    task: str | None = None,
    device: str | None = None,
    add_children: bool | None = None,
    on_paper: bool | None = None,
    free: str | Iterable[str] = (),
    correct: bool = False,
    score: bool = True,
    dry_run: bool = False,
    options: ReadOptions | None = None,
    roster: RosterOptions | None = None,
) -> ImportReport:
    """Load ink and pictures of many children into a study. Only what is new is added.

    Args:
        study: The study file, which is made if it is new. The studio may have it open.
        paths: One or several files, folders or ZIPs.
        children: A table with a row for each child, or each child and round.
        manifest: A table with a column `file`, and its child, round, task, date or device.
        pattern: What the names mean, such as "{round}/{child}_{task}". A * skips some text.
        round: The round of each drawing for which no table, column or pattern gives one.
        task: Likewise its task.
        device: Likewise what it was drawn on. Summaries keep devices' movement apart.
        add_children: Whether an unknown code is a new child. Without a word it is, unless the
            study has had a table of children, or children added by hand.
        on_paper: Whether pictures are of paper. Without a word each picture shows it.
        free: The tasks whose pictures and ink are free drawings, to be staged, or "all". The
            pictures of one with a word such as "free" or "scribble" in its name always are.
        correct: Let `children` replace names and birth dates that the study has.
        score: Score or stage the pictures now. Otherwise the studio does when it is next open.
        dry_run: Only say what would go where.
        options: What the ink files leave open.
        roster: What `children` leaves open. Its `order` serves for the files' dates too.

    Returns:
        Where each drawing went. One whose child is unknown or in doubt is in `left_out`.

    Example:
        >>> report = import_drawings("lab.study", "data", children="children.xlsx")
        >>> report.to_pandas().groupby("status").size()
    """
    path = Path(study)
    given = [Path(file) for file in (children, manifest) if file]
    apart = {file.resolve() for file in (path, *given)}
    locations = locate([paths] if isinstance(paths, str | os.PathLike) else paths)
    delivery = Delivery([each for each in locations if each.path.resolve() not in apart])
    notes = [text("importing.found_manifest", file=name) for name in delivery.manifests]
    if manifest:
        with _blaming(manifest):
            delivery.manifest, notes = Path(manifest).read_bytes(), []
            Manifest(delivery.manifest)
    if pattern:
        Pattern(pattern)
    found = (str(children), Path(children).read_bytes()) if children else delivery.find_table()
    name, table = found[0] if found else "", None
    if found:
        with _blaming(name):
            table = Roster(found[1], roster)
            notes += _describe_table(table, name)
        if children and "file" in find_fields(tuple(table.roles)):
            delivery.manifest = delivery.manifest or found[1]
        others = [other for other in delivery.tables if other != name]
        notes += [text("importing.other_table", file=other) for other in others[:20]]
    choices = Choices(
        pattern=pattern,
        round=round,
        task=task,
        device=device,
        order=roster.order if roster else None,
        add_children=add_children,
        on_paper=on_paper,
        free_tasks=split_tasks(free) if isinstance(free, str) else tuple(free),
        options=options or ReadOptions(),
    )
    with _opened(path, dry_run) as opened:
        if table:
            with _blaming(name):
                choices = replace(choices, plan=plan_roster(opened, table, correct=correct))
        with Meter(text("importing.reading")) as meter:
            act = preview_import if dry_run else run_import
            report = act(opened, delivery, choices, meter.update)
        report.notes[:0] = notes
        if score and not dry_run:
            try:
                report.notes += score_imported(opened)
            except ScribblescopeError as error:
                report.notes.append(text("importing.unscored", cause=error))
    return report


def undo_import(study: PathLike, *, force: bool = False) -> tuple[int, int]:
    """Undo a study's latest import as a whole, even one that was cut short.

    Args:
        study: The study file.
        force: Go ahead even if people have rated or reviewed its drawings, and lose that work.

    Returns:
        How many drawings and how many children were taken away.

    Example:
        >>> drawings, children = undo_import("lab.study")
    """
    with Study(Path(study)) as opened, importing_alone(opened):
        latest = next((row["id"] for row in list_imports(opened)), 0)
        return remove_import(opened, latest, force=force)


def _describe_table(table: Roster, name: str) -> list[str]:
    """Say how it was read. A fault in it is found here, before a study is made."""
    roles = ", ".join(f"{key}={role}" for key, role in table.roles.items() if role != "skip")
    notes = [text("importing.table", file=name, count=len(table.entries), columns=roles)]
    if table.readings and not table.options.encoding:
        notes.append(text("roster.assumed_encoding", names=table.readings[table.encoding or ""]))
    return notes + table.describe_omissions()


@contextmanager
def _blaming(file: PathLike) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        error.source = ", ".join(filter(None, (str(file), error.source)))
        raise


@contextmanager
def _opened(path: Path, dry_run: bool) -> Iterator[Study]:
    if dry_run and not path.exists():
        with TemporaryDirectory() as folder, Study(Path(folder, "new.study"), create=True) as study:
            yield study
    else:
        with Study(path, create=not dry_run, read_only=dry_run) as study:
            yield study
