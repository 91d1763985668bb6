"""`scribblescope score`."""

import textwrap
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from scribblescope.cli import ink, rows
from scribblescope.cli.console import align
from scribblescope.figures.goodenough import LIMITS
from scribblescope.ink.options import ReadOptions

if TYPE_CHECKING:
    from scribblescope.figures.result import FigureScore

BackboneOption = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR",
        exists=True,
        help="A folder with the backbone's model.safetensors, in place of the 88 MB download.",
    ),
]


@ink.reads_ink
def score(
    paths: rows.Paths,
    form: rows.FormatOption = None,
    output: rows.OutputOption = None,
    plot: rows.PlotOption = None,
    model: rows.ModelOption = None,
    scheduler: rows.SchedulerOption = None,
    overwrite: rows.OverwriteOption = False,
    backbone: BackboneOption = None,
    *,
    options: ReadOptions,
) -> None:
    """Score Draw-a-Person photos, scans, PDFs or recordings on Goodenough's 51 items."""
    from scribblescope.batch.score_job import ScoreJob

    # Remarks on a photo's metadata are nothing that the user can act on.
    warnings.filterwarnings("ignore", module=r"PIL\.")
    job = ScoreJob(model and model.resolve(), backbone and backbone.resolve(), options)
    rows.run(job, paths, rows.Output(form, output, plot, overwrite), scheduler, _to_text)


def _to_text(results: Iterable["FigureScore"]) -> Iterator[str]:
    table = [["file", "page", "status", "score", "90% range", "age equivalent, or reason"]]
    needs_eye: tuple[str, ...] = ()
    for result in results:
        numbers = [str(result.score), f"{result.score_low} to {result.score_high}"]
        table.append(
            [
                *(result.file or "", str(result.page), result.status),
                *(("", "") if result.score is None else numbers),
                result.describe_age() or result.reason,
            ]
        )
        needs_eye = needs_eye or result.needs_eye
    if len(table) > 1:
        yield from align(table, {1, 3})
    if needs_eye:
        rare = (
            f"Items {', '.join(needs_eye)} need a person's eye: the model saw too few examples, "
            "so they count at their estimated chance. See every item with --plot DIR."
        )
        yield from (f"\n{textwrap.fill(note, 96)}" for note in (rare, " ".join(LIMITS)))
