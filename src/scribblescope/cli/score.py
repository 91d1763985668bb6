"""`scribblescope score`."""

import textwrap
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from scribblescope.cli import rows
from scribblescope.cli.console import align
from scribblescope.figures.goodenough import CODES, LIMITS
from scribblescope.tables.writing import Row

if TYPE_CHECKING:
    from scribblescope.figures.result import FigureScore

_FIELDS = {"file": str, "page": int, "status": str, "reason": str}
_FIELDS |= dict.fromkeys(("score", "score_low", "score_high", "age_equivalent_months"), int)
_COLUMNS = _FIELDS | {f"item_{code}": float for code in CODES}

BackboneOption = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR",
        exists=True,
        help="A folder with the backbone's model.safetensors, in place of the 88 MB download.",
    ),
]


def score(
    paths: rows.Paths,
    form: rows.FormatOption = None,
    output: rows.OutputOption = None,
    plot: rows.PlotOption = None,
    model: rows.ModelOption = None,
    scheduler: rows.SchedulerOption = None,
    backbone: BackboneOption = None,
) -> None:
    """Score Draw-a-Person photos, scans, PDFs or recordings on Goodenough's 51 items."""
    from scribblescope.batch.score_job import ScoreJob

    # Remarks on a photo's metadata or a missing glyph are nothing that the user can act on.
    warnings.filterwarnings("ignore", module=r"PIL\.")
    warnings.filterwarnings("ignore", message="Glyph .* missing")
    batch = rows.Batch(paths, form, output, plot, scheduler)
    job = ScoreJob(model and model.resolve(), backbone and backbone.resolve())
    job.version()
    view = rows.View(
        columns=_COLUMNS,
        to_rows=_to_rows,
        to_text=_to_text,
        locate=lambda result: (result.file, str(result.page)),
        part="page",
        plot=_plot,
    )
    batch.run(job, view)


def _plot(result: "FigureScore", title: str, path: Path) -> None:
    from scribblescope.figures.plotting import plot_score

    plot_score(result, title, path)


def _to_rows(result: "FigureScore") -> list[Row]:
    return [(*(getattr(result, name) for name in _FIELDS), *map(result.items.get, CODES))]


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
