"""`scribblescope classify`."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from scribblescope.cli import ink, rows
from scribblescope.cli.console import align, printable
from scribblescope.ink.options import ReadOptions
from scribblescope.scribbles.kellogg import CLASSES
from scribblescope.tables.writing import Row

if TYPE_CHECKING:
    from scribblescope.batch.ink_jobs import InkResult

_COLUMNS = {"file": str, "drawing": str, "stroke": int, "class_id": int, "class_name": str}
_COLUMNS |= {"confidence": float, "second_class_id": int, "second_confidence": float}
_SEGMENT_COLUMNS = {"segment": int, "start": int, "end": int}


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
    *,
    options: ReadOptions,
) -> None:
    """Name each pen stroke as one of Kellogg's 20 basic scribbles, or as none of them."""
    from scribblescope.batch.ink_jobs import ClassifyJob

    batch = rows.Batch(paths, form, output, plot, scheduler)
    job = ClassifyJob(options, bool(plot), model and model.resolve(), segments)
    job.version()
    view = rows.View(
        columns=_COLUMNS | (_SEGMENT_COLUMNS if segments else {}),
        to_rows=partial(_to_rows, segments=segments),
        to_text=partial(_to_text, segments=segments, shipped=model is None),
        locate=lambda result: result[:2],
        part="drawing",
        plot=partial(_plot, shipped=model is None),
    )
    batch.run(job, view)


def _caveat(shipped: bool) -> str:
    from scribblescope.scribbles.classifier import TODDLER_NOTE

    if shipped:
        return TODDLER_NOTE
    return "These are your own model's answers: measure it with compare before you rely on it."


def _plot(result: "InkResult", title: str, path: Path, *, shipped: bool) -> None:
    from scribblescope.scribbles.plotting import plot_drawing

    assert result.drawing is not None
    plot_drawing(result.drawing, result.found, title, _caveat(shipped), path)


def _to_rows(result: "InkResult", *, segments: bool) -> Iterator[Row]:
    for stroke, parts in enumerate(result.found, 1):
        for number, part in enumerate(parts, 1):
            answer = part.prediction
            row = (
                *(result.file, result.name, stroke),
                *(answer.class_id, answer.class_name, round(answer.confidence, 3)),
                *(answer.second_class_id, round(answer.second_confidence, 3)),
            )
            yield (*row, number, part.start + 1, part.end + 1) if segments else row


def _to_text(results: Iterable["InkResult"], *, segments: bool, shipped: bool) -> Iterator[str]:
    from scribblescope.scribbles.classifier import UNSURE_BELOW

    counts: Counter[int] = Counter()
    unsure: Counter[int] = Counter()
    for result in results:
        table = [["stroke", *["points"] * segments, "class", "", "confidence", ""]]
        for stroke, part in ((n, part) for n, own in enumerate(result.found, 1) for part in own):
            answer = part.prediction
            counts[answer.class_id] += 1
            unsure[answer.class_id] += answer.unsure
            other = f"{answer.second_class_id} {CLASSES[answer.second_class_id].name}"
            doubt = f"unsure: or {other} ({answer.second_confidence:.0%})"
            points = [f"{part.start + 1}-{part.end + 1}"] * segments
            named = [str(answer.class_id), answer.class_name, f"{min(answer.confidence, 0.99):.0%}"]
            table.append([str(stroke), *points, *named, doubt * answer.unsure])
        yield printable(f"{result.file}, drawing {result.name}")
        yield from (f"  {line}" for line in align(table, {0, 1, 1 + segments, 3 + segments}))
        yield ""
    if counts:
        yield _caveat(shipped)
        yield f"\nCounts per class (unsure means under {UNSURE_BELOW:.0%})"
        table = [["class", "", "segments" if segments else "strokes", "unsure"]]
        table += [[str(n), CLASSES[n].name, str(counts[n]), str(unsure[n])] for n in sorted(counts)]
        table.append(["", "Total", str(counts.total()), str(unsure.total())])
        yield from (f"  {line}" for line in align(table, {0, 2, 3}))
