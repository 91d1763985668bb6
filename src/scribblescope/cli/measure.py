"""`scribblescope measure`."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from scribblescope.cli import ink
from scribblescope.cli.console import printable
from scribblescope.cli.rows import Batch, FormatOption, OutputOption, Paths, PlotOption, align
from scribblescope.ink.measures import COLUMNS
from scribblescope.ink.options import ReadOptions

_SHOWN = {
    "length_units": "length {}",
    "duration_ms": "ms",
    "in_air_ms": "in air ms",
    "mean_speed_units_per_s": "speed {}/s",
    "speed_peaks_per_s": "peaks/s",
    "spectral_arc_length": "smoothness",
    "turning_direction": "turning",
}


def measure(
    paths: Paths,
    form: FormatOption = None,
    output: OutputOption = None,
    plot: PlotOption = None,
    per: Annotated[Literal["stroke", "drawing"], typer.Option(help="What a row is.")] = "stroke",
    columns: ink.ColumnsOption = "",
    svc_order: ink.SvcOrderOption = None,
    time_unit: ink.TimeUnitOption = None,
    units: ink.UnitsOption = None,
) -> None:
    """Measure movement: size, time, speed, smoothness, pressure and turning."""
    options = ReadOptions(
        columns=ink.parse_columns(columns), svc_order=svc_order, time_unit=time_unit, units=units
    )
    batch = Batch(paths, form, output)
    key = "stroke" if per == "stroke" else "strokes"
    batch.write(
        ("file", "drawing", key, *COLUMNS),
        _measure(batch, options, plot, key),
        lambda row: [_round(value) for value in row.values()],
        lambda rows: _to_text(rows, key),
    )


def _round(value: Any) -> Any:
    return float(f"{value:.7g}") if isinstance(value, float) else value


def _measure(
    batch: Batch, options: ReadOptions, plot: Path | None, key: str
) -> Iterator[dict[str, Any]]:
    from scribblescope.ink.kinematics import measure_drawing, measure_strokes

    for file, drawing in ink.read_drawings(batch, options):
        rows = measure_strokes(drawing)
        if plot:
            from scribblescope.ink.plotting import plot_movement

            title = printable(f"{Path(file).name}, drawing {drawing.name}")
            plot_movement(drawing, title, batch.plot_path(plot, file, drawing.name))
        whole = key == "strokes"
        for number, row in (
            [(len(rows), measure_drawing(drawing, rows))] if whole else enumerate(rows, 1)
        ):
            yield {"file": file, "drawing": drawing.name, key: number, **row}


def _to_text(rows: Iterable[dict[str, Any]], key: str) -> Iterator[str]:
    place = None
    for place, group in groupby(rows, key=lambda row: (row["file"], row["drawing"], row["units"])):
        table = [[key, *(title.format(place[2] or "units") for title in _SHOWN.values())]]
        table += [[_show(row[name]) for name in (key, *_SHOWN)] for row in group]
        yield printable(f"{place[0]}, drawing {place[1]}")
        yield from (f"  {line}" for line in align(table, range(len(_SHOWN))))
        yield ""
    if place:
        yield "A blank is a measure that the data cannot support. Smoothness is spectral arc length."
        yield "For every measure, add: -o measures.csv"


def _show(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return "" if value is None else str(value)
