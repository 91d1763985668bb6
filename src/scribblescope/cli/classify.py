"""`scribblescope classify`."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from scribblescope.cli import ink
from scribblescope.cli.console import printable
from scribblescope.cli.rows import Batch, FormatOption, OutputOption, Paths, PlotOption, align
from scribblescope.core.writing import Row
from scribblescope.ink.options import ReadOptions
from scribblescope.scribbles.kellogg import CLASSES

if TYPE_CHECKING:
    from scribblescope.scribbles.segmentation import Segment

_COLUMNS = (
    *("file", "drawing", "stroke"),
    *("class_id", "class_name", "confidence", "second_class_id", "second_confidence"),
)
_SEGMENT_COLUMNS = ("segment", "start", "end")


class _Found(NamedTuple):
    file: str
    drawing: str
    stroke: int
    segment: int
    part: "Segment"


def classify(
    paths: Paths,
    form: FormatOption = None,
    output: OutputOption = None,
    plot: PlotOption = None,
    segments: Annotated[
        bool, typer.Option("--segments", help="Split strokes into successive scribbles.")
    ] = False,
    columns: ink.ColumnsOption = "",
    svc_order: ink.SvcOrderOption = None,
    units: ink.UnitsOption = None,
) -> None:
    """Name each pen stroke as one of Kellogg's 20 basic scribbles, or as none of them."""
    options = ReadOptions(columns=ink.parse_columns(columns), svc_order=svc_order, units=units)
    batch = Batch(paths, form, output)
    batch.write(
        _COLUMNS + _SEGMENT_COLUMNS * segments,
        _find(batch, options, plot, segments=segments),
        partial(_to_row, segments=segments),
        partial(_to_text, segments=segments),
    )


def _find(
    batch: Batch, options: ReadOptions, plot: Path | None, *, segments: bool
) -> Iterator[_Found]:
    from scribblescope.scribbles.segmentation import as_wholes, segment

    for chunk in ink.in_chunks(ink.read_drawings(batch, options)):
        results = iter((segment if segments else as_wholes)([drawing for _, drawing in chunk]))
        for file, drawing in chunk:
            parts = [next(results) for _ in drawing.strokes]
            if plot:
                from scribblescope.scribbles.plotting import plot_drawing

                title = printable(f"{Path(file).name}, drawing {drawing.name}")
                plot_drawing(drawing, parts, title, batch.plot_path(plot, file, drawing.name))
            for stroke, own in enumerate(parts, 1):
                for number, part in enumerate(own, 1):
                    yield _Found(file, drawing.name, stroke, number, part)


def _to_row(found: _Found, *, segments: bool) -> Row:
    answer = found.part.prediction
    row = (
        *found[:3],
        *(answer.class_id, answer.class_name, round(answer.confidence, 3)),
        *(answer.second_class_id, round(answer.second_confidence, 3)),
    )
    return (*row, found.segment, found.part.start + 1, found.part.end + 1) if segments else row


def _to_text(results: Iterable[_Found], *, segments: bool) -> Iterator[str]:
    from scribblescope.scribbles.classifier import TODDLER_NOTE, UNSURE_BELOW

    counts: Counter[int] = Counter()
    unsure: Counter[int] = Counter()
    for (file, drawing), group in groupby(results, key=lambda found: found[:2]):
        rows = [["stroke", *["points"] * segments, "class", "", "confidence", ""]]
        for found in group:
            answer = found.part.prediction
            counts[answer.class_id] += 1
            unsure[answer.class_id] += answer.unsure
            other = f"{answer.second_class_id} {CLASSES[answer.second_class_id].name}"
            doubt = f"unsure: or {other} ({answer.second_confidence:.0%})"
            points = [f"{found.part.start + 1}-{found.part.end + 1}"] * segments
            named = [str(answer.class_id), answer.class_name, f"{min(answer.confidence, 0.99):.0%}"]
            rows.append([str(found.stroke), *points, *named, doubt * answer.unsure])
        yield printable(f"{file}, drawing {drawing}")
        yield from (f"  {line}" for line in align(rows, {0, 1, 1 + segments, 3 + segments}))
        yield ""
    if counts:
        yield f"{TODDLER_NOTE} Unsure means under {UNSURE_BELOW:.0%}."
        yield "\nCounts per class"
        rows = [["class", "", "segments" if segments else "strokes", "unsure"]]
        rows += [[str(n), CLASSES[n].name, str(counts[n]), str(unsure[n])] for n in sorted(counts)]
        rows.append(["", "Total", str(counts.total()), str(unsure.total())])
        yield from (f"  {line}" for line in align(rows, {0, 2, 3}))
