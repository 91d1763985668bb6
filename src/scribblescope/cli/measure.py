"""`scribblescope measure`."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Annotated, Any, Literal

import typer

from scribblescope.cli import ink, rows
from scribblescope.cli.console import align, printable
from scribblescope.ink.options import ReadOptions
from scribblescope.tables.results import Result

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
    overwrite: rows.OverwriteOption = False,
    *,
    options: ReadOptions,
) -> None:
    """Measure movement: size, time, speed, smoothness, pressure and turning."""
    from scribblescope.batch.ink_jobs import MeasureJob

    job = MeasureJob(options, per_drawing=per == "drawing")
    to_text = partial(_to_text, key="strokes" if job.per_drawing else "stroke")
    rows.run(job, paths, rows.Output(form, output, plot, overwrite), scheduler, to_text)


def _to_text(results: Iterable[Result], key: str) -> Iterator[str]:
    result = None
    for result in results:
        first, *_ = own = list(result.records())
        table = [[key, *(title.format(first["units"] or "units") for title in _SHOWN.values())]]
        table += [[_show(row[name]) for name in (key, *_SHOWN)] for row in own]
        yield printable(f"{first['file']}, drawing {first['drawing']}")
        yield from (f"  {line}" for line in align(table, range(len(_SHOWN))))
        yield ""
    if result:
        yield "A blank is a measure that the data cannot support."
        yield "Smoothness is spectral arc length. For every measure, add: -o measures.csv"


def _show(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return "" if value is None else str(value)
