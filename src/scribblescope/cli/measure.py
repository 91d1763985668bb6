"""`scribblescope measure`."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from scribblescope.cli import ink, rows
from scribblescope.cli.console import align, printable
from scribblescope.ink.movement.measures import COLUMNS
from scribblescope.ink.options import ReadOptions
from scribblescope.tables.writing import Row

if TYPE_CHECKING:
    from scribblescope.batch.ink_jobs import InkResult

_TYPES: dict[str, type] = dict.fromkeys(COLUMNS, float) | {"points": int, "pauses": int}
_TYPES |= {"units": str, "turning_direction": str}
_SHOWN = {
    "length_units": "length {}",
    "duration_ms": "ms",
    "in_air_ms": "in air ms",
    "mean_speed_units_per_s": "speed {}/s",
    "speed_peaks_per_s": "peaks/s",
    "spectral_arc_length": "smoothness",
    "turning_direction": "turning",
}


@ink.reads_ink
def measure(
    paths: rows.Paths,
    form: rows.FormatOption = None,
    output: rows.OutputOption = None,
    plot: rows.PlotOption = None,
    per: Annotated[Literal["stroke", "drawing"], typer.Option(help="What a row is.")] = "stroke",
    scheduler: rows.SchedulerOption = None,
    *,
    options: ReadOptions,
) -> None:
    """Measure movement: size, time, speed, smoothness, pressure and turning."""
    from scribblescope.batch.ink_jobs import MeasureJob

    key = "stroke" if per == "stroke" else "strokes"
    view = rows.View(
        columns={"file": str, "drawing": str, key: int, **_TYPES},
        to_rows=_to_rows,
        to_text=partial(_to_text, key=key),
        locate=lambda result: result[:2],
        part="drawing",
        plot=_plot,
    )
    job = MeasureJob(options, bool(plot), per == "drawing")
    rows.Batch(paths, form, output, plot, scheduler).run(job, view)


def _plot(result: "InkResult", title: str, path: Path) -> None:
    from scribblescope.ink.movement.plotting import plot_movement

    assert result.drawing is not None
    plot_movement(result.drawing, title, path)


def _to_rows(result: "InkResult") -> Iterator[Row]:
    for number, measures in result.found:
        values = (float(f"{v:.7g}") if isinstance(v, float) else v for v in measures.values())
        yield (result.file, result.name, number, *values)


def _to_text(results: Iterable["InkResult"], key: str) -> Iterator[str]:
    result = None
    for result in results:
        units = result.found[0][1]["units"] or "units"
        table = [[key, *(title.format(units) for title in _SHOWN.values())]]
        table += [[str(n), *(_show(row[name]) for name in _SHOWN)] for n, row in result.found]
        yield printable(f"{result.file}, drawing {result.name}")
        yield from (f"  {line}" for line in align(table, range(len(_SHOWN))))
        yield ""
    if result:
        yield "A blank is a measure that the data cannot support."
        yield "Smoothness is spectral arc length. For every measure, add: -o measures.csv"


def _show(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return "" if value is None else str(value)
