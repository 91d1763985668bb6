"""Measure how strokes were drawn. A measure that the data cannot support is None, never zero."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from scribblescope.core.arrays import Bools, Floats
from scribblescope.core.errors import InputError
from scribblescope.ink.dots import sizes_in_dots
from scribblescope.ink.geometry import Paths
from scribblescope.ink.inputs import InkLike, as_drawings
from scribblescope.ink.model import Drawing, Stroke
from scribblescope.ink.movement.dynamics import measure_dynamics
from scribblescope.ink.movement.measures import COLUMNS, LENGTH_NAMES, MEASURES
from scribblescope.ink.movement.motion import compute_motions, find_span
from scribblescope.ink.movement.results import DrawingMeasures, Measures, StrokeMeasures

_STRAIGHT = 0.05  # spread across a path over spread along it
_REVERSAL = np.radians(140)
_ONE_WAY = 0.7
_MAX_HEADINGS = 20_000
_BATCH_POINTS = 100_000
_NO_SENSOR = (0, 0.5, 1)  # what a mouse or a finger reports as its pressure throughout


def measure_strokes(drawing: InkLike, *, mm_per_unit: float | None = None) -> StrokeMeasures:
    """Measure how each stroke was drawn: size, time, speed, smoothness, pressure and turning.

    Args:
        drawing: A Drawing, or several, which is much faster than one at a time.
        mm_per_unit: Fills the mm columns of a drawing in other units.

    Returns:
        A dict for each stroke, in order. A key ends in its unit, as `duration_ms` does.

    Example:
        >>> measure_strokes(read_ink("examples/ink/tablet.csv"))[0]["duration_ms"]
    """
    drawings = as_drawings(drawing)
    strokes = [stroke for own in drawings for stroke in own.strokes]
    if not strokes:
        return StrokeMeasures([], drawings)
    dots = sizes_in_dots(drawings, Paths.of_strokes(strokes)) < 1
    spans = np.array([find_span(stroke) or (np.nan, np.nan) for stroke in strokes], dtype=float)
    # Two fingers at once, or a clock that restarts with each stroke, leave no gap to measure.
    gaps = np.append(np.nan, spans[1:, 0] - spans[:-1, 1])
    times = np.stack([spans[:, 1] - spans[:, 0], gaps])
    times[times < 1e-6] = np.nan
    batches = np.cumsum([len(stroke) + 50 for stroke in strokes]) // _BATCH_POINTS
    edges = [*np.unique(batches, return_index=True)[1].tolist(), len(strokes)]
    rows = (
        row
        for own in map(slice, edges, edges[1:])
        for row in _measure(strokes[own], dots[own], *times[:, own])
    )
    found = []
    for page in drawings:
        finished = [_finish(row, page, mm_per_unit) for row in islice(rows, len(page.strokes))]
        if finished:
            finished[0]["in_air_ms"] = None
        found += finished
    return StrokeMeasures(found, drawings)


def measure_drawing(
    drawing: Drawing, rows: Sequence[Measures] | None = None, *, mm_per_unit: float | None = None
) -> DrawingMeasures:
    """Measure a whole drawing, as a dict with the keys of `measure_strokes`.

    Args:
        drawing: One Drawing.
        rows: Its strokes' measures, if they are already at hand.
        mm_per_unit: Fills the mm columns of a drawing in other units.

    Example:
        >>> measure_drawing(read_ink("examples/ink/tablet.csv")[0])["in_air_ms"]
    """
    if not isinstance(drawing, Drawing):
        raise InputError(f"measure_drawing takes one Drawing, not a {type(drawing).__name__}")
    rows = measure_strokes(drawing) if rows is None else rows
    whole: Measures = dict.fromkeys(COLUMNS) | {"points": 0}
    if not rows:
        return DrawingMeasures(_finish(whole, drawing, mm_per_unit), drawing)
    for measure in MEASURES:
        known = [row for row in rows if row[measure.name] is not None]
        values = [row[measure.name] for row in known]
        if values and measure.per_drawing == "mean":
            total = sum(row[measure.name] * row["duration_ms"] for row in known)
            whole[measure.name] = total / sum(row["duration_ms"] for row in known)
        elif values and measure.per_drawing != "own":
            whole[measure.name] = sum(values) if measure.per_drawing == "sum" else max(values)
    points = Paths.of_strokes(drawing.strokes).points
    whole["width_units"], whole["height_units"] = np.ptp([points.real, points.imag], 1).tolist()
    gaps = [row["in_air_ms"] for row in rows[1:]]
    whole["in_air_ms"] = sum(gaps) if gaps and None not in gaps else None
    sensed = [s for s, row in zip(drawing.strokes, rows, strict=True) if row["pressure_mean"]]
    if pressures := [stroke.pressure for stroke in sensed if stroke.pressure is not None]:
        whole |= _pressure(np.concatenate(pressures))
    whole["turning_direction"] = _prevailing_direction(rows)
    return DrawingMeasures(_finish(whole, drawing, mm_per_unit), drawing)


def _finish(row: Measures, drawing: Drawing, mm_per_unit: float | None) -> Measures:
    row["units"] = drawing.units
    scale = 1 if drawing.units == "mm" else mm_per_unit
    for name, in_mm in LENGTH_NAMES.items():
        row[in_mm] = row[name] * scale if scale and row[name] is not None else None
    return row


def _measure(
    strokes: list[Stroke], dots: Bools, durations: Floats, gaps: Floats
) -> Iterator[Measures]:
    paths = Paths.of_strokes(strokes)
    low, high = paths.boxes()
    lengths, sizes = paths.lengths, (high - low).max(axis=1)
    table = {name: np.full(len(strokes), np.nan) for name in COLUMNS}
    table["width_units"], table["height_units"] = (high - low).T
    table |= {"length_units": lengths, "duration_ms": durations, "in_air_ms": gaps}
    # What moves within a dot is the sensor's noise.
    table["mean_speed_units_per_s"] = np.where(dots, np.nan, 1000 * lengths / durations)
    table["turning_deg"], clockwise = _turning(paths, lengths, sizes, ~dots & (paths.counts > 2))
    lines = np.flatnonzero(~dots)
    for motions in compute_motions([strokes[index] for index in lines]):
        own = lines[motions.strokes]
        for name, values in measure_dynamics(motions, sizes[own], clockwise[own] >= 0).items():
            table[name][own] = values
    numbers = np.stack([*table.values()], axis=1)
    cells = np.where(np.isnan(numbers), None, numbers).tolist()  # type: ignore[call-overload]
    for stroke, own_cells, share in zip(strokes, cells, clockwise.tolist(), strict=True):
        row = dict(zip(COLUMNS, own_cells, strict=True))
        row["points"] = len(stroke)
        row["pauses"] = None if row["pauses"] is None else int(row["pauses"])
        row["turning_direction"] = _direction(share, 1 - share) if share >= 0 else None
        yield row if stroke.pressure is None else row | _pressure(stroke.pressure)


def _pressure(pressure: Floats) -> Measures:
    if np.ptp(pressure):
        return {"pressure_mean": float(pressure.mean()), "pressure_sd": float(pressure.std(ddof=1))}
    return {} if pressure[0] in _NO_SENSOR else {"pressure_mean": pressure.item(0)}


def _turning(paths: Paths, lengths: Floats, sizes: Floats, chosen: Bools) -> tuple[Floats, Floats]:
    """Each chosen path's net turning, and the clockwise share of its turning if it is curved."""
    net, clockwise = np.full((2, len(lengths)), np.nan)
    # Headings are taken about every sixteenth of the path's size, in a few counts to batch well.
    wanted = np.clip(16 * lengths / np.where(chosen, sizes, np.inf), 24, _MAX_HEADINGS)
    counts = np.rint(24 * 2 ** (np.rint(2 * np.log2(wanted / 24)) / 2)).astype(int)
    for count in np.unique(counts[chosen]).tolist():
        own = np.flatnonzero(chosen & (counts == count))
        even = paths.take(own).resample(count)
        headings = np.diff(even)
        turns = np.angle(headings[:, 1:] * headings[:, :-1].conj())
        # A reversal turns half a circle within two steps, to neither side in particular.
        sharp = np.abs(turns) > _REVERSAL
        in_two = np.abs(turns[:, 1:] + turns[:, :-1]) > _REVERSAL
        sharp[:, 1:] |= in_two
        sharp[:, :-1] |= in_two
        every = np.abs(turns).sum(axis=1)
        turns[sharp] = 0
        net[own] = np.degrees(turns.sum(axis=1)).round(3) + 0  # adding 0 turns -0 into 0
        centred = even - even.mean(axis=1, keepdims=True)
        total, along = (np.abs(centred) ** 2).sum(axis=1), np.abs((centred**2).sum(axis=1))
        curved = (total - along > _STRAIGHT**2 * (total + along)) & (every > 0.1)
        clockwise[own] = 0.5 + 0.5 * turns.sum(axis=1) / np.where(curved, every, np.nan)
    return net, clockwise


def _direction(clockwise: float, anticlockwise: float) -> str:
    if clockwise >= _ONE_WAY:
        return "clockwise"
    return "anticlockwise" if anticlockwise >= _ONE_WAY else "mixed"


def _prevailing_direction(rows: Sequence[Measures]) -> str | None:
    lengths = dict.fromkeys(["clockwise", "anticlockwise", "mixed"], 0.0)
    for row in rows:
        if row["turning_direction"]:
            lengths[row["turning_direction"]] += row["length_units"]
    total = sum(lengths.values())
    if not total:
        return None
    return _direction(lengths["clockwise"] / total, lengths["anticlockwise"] / total)
