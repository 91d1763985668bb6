"""`scribblescope train`."""

from pathlib import Path
from typing import Annotated

import typer

from scribblescope.cli import ink, labelled, rows
from scribblescope.cli.console import tell
from scribblescope.core.outputs import check_output
from scribblescope.ink.options import ReadOptions


@ink.reads_ink
def train(
    task: labelled.TaskArgument,
    data: labelled.DataArgument,
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="MODEL", dir_okay=False, help="The file to save."),
    ],
    method: Annotated[str, typer.Option(metavar="NAME", help=labelled.METHOD_HELP)] = "default",
    classes: labelled.ClassesOption = "4",
    search: labelled.SearchOption = False,
    seed: labelled.SeedOption = 0,
    overwrite: rows.OverwriteOption = False,
    *,
    options: ReadOptions,
) -> None:
    """Train a method on your own labelled drawings, for classify or score to use."""
    from scribblescope.learning.model_files import is_model_file, save_model

    chosen = labelled.choose(task, method, search=search, seed=seed)
    dataset = labelled.load(task, data, classes, options)
    check_output(output, is_ours=is_model_file, inputs=dataset.files, overwrite=overwrite)
    output.parent.mkdir(parents=True, exist_ok=True)
    tell(f"Training {chosen.name}...")
    with labelled.working():
        chosen.fit(dataset.samples(), dataset.labels, dataset.groups()[0])
    if chosen.chosen_:
        tell(f"The search chose {', '.join(f'{k}={v}' for k, v in chosen.chosen_.items())}.")
    save_model(output, task, chosen, dataset.summary())
    tell(f"Saved {output}. Use it with --model, and see how good it is with compare.")
    if chosen.holds_samples:
        tell("This kind of model contains its training samples: guard it as you do the drawings.")
