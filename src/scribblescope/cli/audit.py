"""`scribblescope audit`."""

from typing import Annotated

import typer

from scribblescope.cli import bench, ink
from scribblescope.cli.console import say
from scribblescope.core.progress import showing_progress

_USUAL = {"scribbles": "knn-dtw-aligned", "figures": "default"}  # the best that need no PyTorch


def audit(
    task: bench.TaskArgument,
    data: bench.DataArgument,
    output: bench.FolderOption,
    method: Annotated[str | None, typer.Option(metavar="NAME", help=bench.METHOD_HELP)] = None,
    classes: bench.ClassesOption = "4",
    folds: bench.FoldsOption = 5,
    seed: bench.SeedOption = 0,
    columns: ink.ColumnsOption = "",
    svc_order: ink.SvcOrderOption = None,
) -> None:
    """Show the samples most likely to be mislabelled, as a gallery."""
    from scribblescope.evaluation.audit import write_audit
    from scribblescope.evaluation.trials import run_trial

    chosen = bench.choose(task, method or _USUAL[task], seed=seed)
    dataset = bench.load(task, data, classes, columns, svc_order)
    splits = dataset.splits(folds, seed)
    output.mkdir(parents=True, exist_ok=True)
    with showing_progress():
        trial = run_trial(chosen.name, chosen, dataset, splits)
    say(f"Wrote {write_audit(output, dataset, trial)}")
