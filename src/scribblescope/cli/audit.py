"""`scribblescope audit`."""

from typing import Annotated

import typer

from scribblescope.cli import ink, labelled, rows
from scribblescope.cli.console import tell
from scribblescope.ink.options import ReadOptions


@ink.reads_ink
def audit(
    task: labelled.TaskArgument,
    data: labelled.DataArgument,
    output: labelled.FolderOption,
    method: Annotated[str | None, typer.Option(metavar="NAME", help=labelled.METHOD_HELP)] = None,
    classes: labelled.ClassesOption = "4",
    folds: labelled.FoldsOption = 5,
    seed: labelled.SeedOption = 0,
    overwrite: rows.OverwriteOption = False,
    *,
    options: ReadOptions,
) -> None:
    """Show the samples most likely to be mislabelled, as a gallery."""
    from scribblescope.evaluation.comparison import audit as auditing

    chosen = labelled.choose(task, method or auditing.USUAL_METHODS[task], seed=seed)
    dataset = labelled.load(task, data, classes, options)
    auditing.check_audit_folder(output, dataset, overwrite=overwrite)
    with labelled.working():
        found = auditing.audit(dataset, chosen, folds=folds, seed=seed)
    tell(dataset.describe_split())
    tell(f"Wrote {found.save(output, overwrite=overwrite)}")
