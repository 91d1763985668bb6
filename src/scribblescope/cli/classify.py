"""`scribblescope classify`."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

from scribblescope.cli import ink, rows
from scribblescope.cli.console import align, printable
from scribblescope.ink.options import ReadOptions
from scribblescope.scribbles.kellogg import CLASSES

if TYPE_CHECKING:
    from scribblescope.scribbles.results import Predictions, Segments


@ink.reads_ink
def classify(
    paths: rows.Paths,
    form: rows.FormatOption = None,
    output: rows.OutputOption = None,
    plot: rows.PlotOption = None,
    model: rows.ModelOption = None,
    segments: Annotated[
        bool, typer.Option("--segments", help="Split strokes into successive scribbles.")
    ] = False,
    scheduler: rows.SchedulerOption = None,
    overwrite: rows.OverwriteOption = False,
    *,
    options: ReadOptions,
) -> None:
    """Name each pen stroke as one of Kellogg's 20 basic scribbles, or as none of them."""
    from scribblescope.batch.ink_jobs import ClassifyJob

    job = ClassifyJob(options, model and model.resolve(), segments)
    to_text = partial(_to_text, segments=segments)
    rows.run(job, paths, rows.Output(form, output, plot, overwrite), scheduler, to_text)


def _to_text(results: Iterable["Predictions | Segments"], *, segments: bool) -> Iterator[str]:
    counts: Counter[int] = Counter()
    unsure: Counter[int] = Counter()
    for result in results:
        table = [["stroke", *["points"] * segments, "class", "", "confidence", ""]]
        row: Any
        for row in result.records():
            counts[row["class_id"]] += 1
            unsure[row["class_id"]] += row["unsure"]
            other = f"{row['second_class_id']} {CLASSES[row['second_class_id']].name}"
            doubt = f"unsure: or {other} ({row['second_confidence']:.0%})"
            points = [f"{row['start']}-{row['end']}"] if segments else []
            named = [str(row["class_id"]), row["class_name"], f"{min(row['confidence'], 0.99):.0%}"]
            table.append([str(row["stroke"]), *points, *named, doubt * row["unsure"]])
        yield printable(f"{row['file']}, drawing {row['drawing']}")
        yield from (f"  {line}" for line in align(table, {0, 1, 1 + segments, 3 + segments}))
        yield ""
    if counts:
        yield result.caveat
        yield "\nCounts per class"
        table = [["class", "", "segments" if segments else "strokes", "unsure"]]
        table += [[str(n), CLASSES[n].name, str(counts[n]), str(unsure[n])] for n in sorted(counts)]
        table.append(["", "Total", str(counts.total()), str(unsure.total())])
        yield from (f"  {line}" for line in align(table, {0, 2, 3}))
