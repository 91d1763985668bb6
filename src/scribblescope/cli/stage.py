"""`scribblescope stage`."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from scribblescope.cli import ink, rows
from scribblescope.cli.console import align
from scribblescope.cli.score import BackboneOption, prepare_for_pictures
from scribblescope.ink.options import ReadOptions
from scribblescope.stages.definitions import ONLY_THE_DRAWING

if TYPE_CHECKING:
    from scribblescope.stages.result import DrawingStage


@ink.reads_ink
def stage(
    paths: rows.Paths,
    form: rows.FormatOption = None,
    output: rows.OutputOption = None,
    plot: rows.PlotOption = None,
    scheduler: rows.SchedulerOption = None,
    overwrite: rows.OverwriteOption = False,
    backbone: BackboneOption = None,
    *,
    options: ReadOptions,
) -> None:
    """Give Kellogg's stage, and the kinds of scribble, of photos, scans, PDFs or recordings."""
    prepare_for_pictures()
    from scribblescope.batch.stage_job import StageJob

    job = StageJob(backbone=backbone and backbone.resolve(), options=options)
    rows.run(job, paths, rows.Output(form, output, plot, overwrite), scheduler, _to_text)


def _to_text(results: Iterable["DrawingStage"]) -> Iterator[str]:
    table = [["file", "page", "status", "stage", "confidence", "kinds of scribble, or reason"]]
    table += [
        [
            *(result.file or "", str(result.page), result.status),
            f"{result.stage} {result.stage_name}" if result.stage else "",
            "" if result.confidence is None else f"{min(result.confidence, 0.99):.0%}",
            result.reason or ", ".join(result.shown),
        ]
        for result in results
    ]
    if len(table) > 1:
        yield from align(table, {1, 4})
        yield f"\n{ONLY_THE_DRAWING} A CSV also says\nwhere the marks lie."
