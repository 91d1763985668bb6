"""`scribblescope compare`."""

from typing import Annotated

import typer

from scribblescope.cli import ink, labelled
from scribblescope.cli.console import align, say
from scribblescope.core.errors import has_modules, how_to_install
from scribblescope.core.progress import showing_progress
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
    *,
    options: ReadOptions,
) -> None:
    """Compare methods on your labelled drawings, with children kept apart, and write a report."""
    from scribblescope.evaluation.comparison.choosing import REGISTRIES
    from scribblescope.evaluation.comparison.html import SEEN_NOTE
    from scribblescope.evaluation.comparison.report import write_comparison
    from scribblescope.evaluation.comparison.trials import run_baseline, run_trial
    from scribblescope.learning.networks import TRAINING_MODULES

    registry = REGISTRIES[task]
    names = method or list(registry.homes)
    if not method and not has_modules(*TRAINING_MODULES):
        missing = [name for name in names if registry.find(name).needs_torch]
        names = [name for name in names if name not in missing]
        say(f"Left out {', '.join(missing)}: they need scribblescope's [train] extra.")
        say(how_to_install("train"))
    methods = {name: labelled.choose(task, name, search=search, seed=seed) for name in names}
    dataset = labelled.load(task, data, classes, options)
    if dataset.trained_shipped and not method and "default" in methods:
        del methods["default"]
        say("Left out default: it learned from these very drawings. See its model card.")
    elif dataset.trained_shipped and any(chosen.name == "default" for chosen in methods.values()):
        say(SEEN_NOTE)
    splits = dataset.splits(folds, seed)
    output.mkdir(parents=True, exist_ok=True)
    trials = []
    with showing_progress():
        for title, chosen in methods.items():
            say(f"Testing {title}...")
            trials.append(run_trial(title, chosen, dataset, splits, by_k=True))
    trials.append(run_baseline(dataset, splits))
    report = write_comparison(output, dataset, splits, trials)
    rows = [["method", "accuracy", "95% interval", "macro-F1"]]
    for trial in trials:
        found = trial.metrics
        interval = "{:.1%} to {:.1%}".format(*found.interval)
        rows.append([trial.title, f"{found.accuracy:.1%}", interval, f"{found.macro_f1:.2f}"])
    print("\n".join(align(rows, {1, 2, 3})))
    say(f"Wrote {report}")
