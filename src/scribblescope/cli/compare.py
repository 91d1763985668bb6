"""`scribblescope compare`."""

from typing import Annotated

import typer

from scribblescope.cli import ink, labelled, rows
from scribblescope.cli.console import align, tell
from scribblescope.ink.options import ReadOptions


@ink.reads_ink
def compare(
    task: labelled.TaskArgument,
    data: labelled.DataArgument,
    output: labelled.FolderOption,
    method: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help=f"Repeat it to choose several. {labelled.METHOD_HELP}"),
    ] = None,
    classes: labelled.ClassesOption = "4",
    search: labelled.SearchOption = False,
    folds: labelled.FoldsOption = 5,
    seed: labelled.SeedOption = 0,
    overwrite: rows.OverwriteOption = False,
    *,
    options: ReadOptions,
) -> None:
    """Compare methods on your labelled drawings, with children kept apart, and write a report."""
    from scribblescope.evaluation.comparison import comparing
    from scribblescope.evaluation.comparison.report import check_report_folder

    chosen = {name: labelled.choose(task, name, search=search, seed=seed) for name in method or ()}
    dataset = labelled.load(task, data, classes, options)
    check_report_folder(output, dataset, overwrite=overwrite)
    with labelled.working():
        found = comparing.compare(dataset, chosen or None, folds=folds, seed=seed, search=search)
    report = found.save(output, overwrite=overwrite)
    table = [["method", "accuracy", "95% interval", "macro-F1"]]
    for title, trial in found.items():
        own = trial.metrics
        interval = "{:.1%} to {:.1%}".format(*own.interval)
        table.append([title, f"{own.accuracy:.1%}", interval, f"{own.macro_f1:.2f}"])
    print("\n".join(align(table, {1, 2, 3})))
    tell(dataset.describe_split())
    tell(f"Wrote {report}")
