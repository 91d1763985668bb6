"""`scribblescope score`."""

import os
import textwrap
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from scribblescope.cli import ink, rows
from scribblescope.cli.console import align, tell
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
PaperOption = Annotated[
    bool,
    typer.Option(
        "--paper",
        help="The pictures are of paper, so give an age equivalent even where no paper shows.",
    ),
]
_CHECKING = (
    "'To check' counts the items that a person should look at. --plot DIR shows them, and a CSV "
    "lists them."
)
_NO_PAPER = (
    "An age equivalent is given only for a drawing on paper. If a picture is of paper but a "
    "scanner has made it pure white, say so with --paper."
)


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
    paper: PaperOption = False,
    *,
    options: ReadOptions,
) -> None:
    """Score Draw-a-Person photos, scans, PDFs or recordings on Goodenough's 51 items."""
    prepare_for_pictures()
    from scribblescope.batch.score_job import ScoreJob

    job = ScoreJob(
        model=model and model.resolve(),
        backbone=backbone and backbone.resolve(),
        options=options,
        paper=paper,
    )
    rows.run(job, paths, rows.Output(form, output, plot, overwrite), scheduler, _to_text)


def prepare_for_pictures() -> None:
    """Set this process up for a batch of pictures, before NumPy and OpenCV are imported."""
    # Every core has a page of its own, so the libraries' threads would only spin and wait.
    for name in ("OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
        os.environ.setdefault(name, "1")
    # Remarks on a photo's metadata are nothing that the user can act on.
    warnings.filterwarnings("ignore", module=r"PIL\.")
    warnings.showwarning = lambda message, *_, **__: tell(f"Note: {message}")


def _to_text(results: Iterable["FigureScore"]) -> Iterator[str]:
    table = [
        ["file", "page", "status", "score", "90% range", "to check", "age equivalent, or reason"]
    ]
    notes: dict[str, bool] = {_CHECKING: False, _NO_PAPER: False, " ".join(LIMITS): False}
    for result in results:
        numbers = [str(result.score), f"{result.score_low} to {result.score_high}"]
        count = len(result.items_to_check)
        table.append(
            [
                *(result.file or "", str(result.page), result.status),
                *(("", "") if result.score is None else numbers),
                str(count or ""),
                result.describe_age() or result.reason,
            ]
        )
        ageless = result.status == "scored" and result.age_equivalent_months is None
        for note, holds in zip(notes, (count, ageless, result.items), strict=True):
            notes[note] |= bool(holds)
    if len(table) > 1:
        yield from align(table, {1, 3, 5})
    yield from (f"\n{textwrap.fill(note, 96)}" for note, holds in notes.items() if holds)
