"""`scribblescope audit`."""

from typing import Annotated

import typer

from scribblescope.cli import ink, labelled
from scribblescope.cli.console import say
from scribblescope.core.progress import showing_progress
from scribblescope.ink.options import ReadOptions

_USUAL = {"scribbles": "knn-dtw-aligned", "figures": "default"}  # the best that need no PyTorch


@ink.reads_ink
def audit(
    task: labelled.TaskArgument,
    data: labelled.DataArgument,
    output: labelled.FolderOption,
    method: Annotated[str | None, typer.Option(metavar="NAME", help=labelled.METHOD_HELP)] = None,
    classes: labelled.ClassesOption = "4",
    folds: labelled.FoldsOption = 5,
    seed: labelled.SeedOption = 0,
    *,
    options: ReadOptions,
) -> None:
    """Show the samples most likely to be mislabelled, as a gallery."""
    from scribblescope.evaluation.comparison.audit import write_audit
    from scribblescope.evaluation.comparison.trials import run_trial

    chosen = labelled.choose(task, method or _USUAL[task], seed=seed)
    dataset = labelled.load(task, data, classes, options)
    splits = dataset.splits(folds, seed)
    output.mkdir(parents=True, exist_ok=True)
    with showing_progress():
        trial = run_trial(chosen.name, chosen, dataset, splits)
    say(f"Wrote {write_audit(output, dataset, trial)}")
