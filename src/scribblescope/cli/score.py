"""`scribblescope score`."""

import textwrap
import warnings
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from scribblescope.cli.console import printable
from scribblescope.cli.rows import (
    Batch,
    FormatOption,
    ModelOption,
    OutputOption,
    Paths,
    PlotOption,
    align,
)
from scribblescope.core.progress import Meter, showing_progress
from scribblescope.core.writing import Row
from scribblescope.figures.goodenough import CODES, LIMITS

if TYPE_CHECKING:
    from scribblescope.figures.result import FigureScore

_FIELDS = (
    *("file", "page", "status", "reason"),
    *("score", "score_low", "score_high", "age_equivalent_months"),
)
_COLUMNS = (*_FIELDS, *(f"item_{code}" for code in CODES))

BackboneOption = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR",
        exists=True,
        help="A folder with the backbone's model.safetensors, in place of the 88 MB download.",
    ),
]


def score(
    paths: Paths,
    form: FormatOption = None,
    output: OutputOption = None,
    plot: PlotOption = None,
    model: ModelOption = None,
    backbone: BackboneOption = None,
) -> None:
    """Score Draw-a-Person photos, scans, PDFs or recordings on Goodenough's 51 items."""
    # Remarks on a photo's metadata or a missing glyph are nothing that the user can act on.
    warnings.filterwarnings("ignore", module=r"PIL\.")
    warnings.filterwarnings("ignore", message="Glyph .* missing")
    batch = Batch(paths, form, output)
    with showing_progress():
        batch.write(_COLUMNS, _score_all(batch, backbone, model, plot), _to_row, _to_text)


def _score_all(
    batch: Batch, backbone: Path | None, model: Path | None, plot: Path | None
) -> Iterator["FigureScore"]:
    from scribblescope.figures.inputs import read_file
    from scribblescope.figures.scorer import load_scorer

    trained = None
    if model:
        from scribblescope.figures.methods.trained import load_figure_model

        trained = load_figure_model(model)
    pages = batch.read(read_file)
    if (first := next(pages, None)) is None:
        return  # nothing to download the backbone for
    results = load_scorer(backbone).score_pages(chain([first], pages))
    meter = Meter("Scoring")
    position = {str(file): index for index, file in enumerate(batch.files)}
    for result in map(trained.rescore, results) if trained else results:
        file = result.file or ""
        if plot:
            from scribblescope.figures.plotting import plot_score

            title = printable(f"{Path(file).name}, page {result.page}")
            plot_score(result, title, batch.plot_path(plot, file, str(result.page)))
        meter.update(position.get(file, 0) / len(batch.files))
        yield result
    meter.close()


def _to_row(result: "FigureScore") -> Row:
    return (*(getattr(result, name) for name in _FIELDS), *map(result.items.get, CODES))


def _to_text(results: Iterable["FigureScore"]) -> Iterator[str]:
    rows = [["file", "page", "status", "score", "90% range", "age equivalent, or reason"]]
    needs_eye: tuple[str, ...] = ()
    for result in results:
        numbers = [str(result.score), f"{result.score_low} to {result.score_high}"]
        rows.append(
            [
                *(result.file or "", str(result.page), result.status),
                *(("", "") if result.score is None else numbers),
                result.describe_age() or result.reason,
            ]
        )
        needs_eye = needs_eye or result.needs_eye
    if len(rows) > 1:
        yield from align(rows, {1, 3})
    if needs_eye:
        rare = (
            f"Items {', '.join(needs_eye)} need a person's eye: the model saw too few examples, "
            "so they count at their estimated chance. See every item with --plot DIR."
        )
        yield from (f"\n{textwrap.fill(note, 96)}" for note in (rare, " ".join(LIMITS)))
