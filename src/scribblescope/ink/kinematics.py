"""Measure how strokes were drawn. A measure that the data cannot support is None, never zero."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.signal import find_peaks

from scribblescope.core.arrays import Floats
from scribblescope.ink.dots import sizes_in_dots
from scribblescope.ink.formats.samples import find_runs
from scribblescope.ink.geometry import Path, Paths, arc_length, extent, to_path
from scribblescope.ink.measures import COLUMNS, LENGTH_NAMES, MEASURES
from scribblescope.ink.model import Drawing, Stroke
from scribblescope.ink.motion import CUTOFF_HZ, Motion, compute_motion, runs_forward

Measures = dict[str, Any]
"""A value for each of `measures.COLUMNS`, in that order."""

_SLOW = 0.05  # of the peak speed
_PAUSE_S = 0.1
_EDGE_S = 0.03  # at the very ends, a smoother extrapolates and its speed is not to be trusted
_SMOOTHNESS_STEP_MS = 26  # about 40 Hz: slower devices miss part of the band below the cutoff
_SMOOTHNESS_S = 0.2
_STRAIGHT = 0.05  # spread across a path over spread along it
_REVERSAL = np.radians(140)


def measure_strokes(drawing: Drawing, *, mm_per_unit: float | None = None) -> list[Measures]:
    """Measure each stroke. `mm_per_unit` fills the mm columns of a drawing in other units."""
    if not drawing.strokes:
        return []
    dots = sizes_in_dots([drawing], Paths.of_strokes(drawing.strokes)) < 1
    rows = [_measure(stroke, is_dot=dot) for stroke, dot in zip(drawing.strokes, dots, strict=True)]
    spans = [_span(stroke) for stroke in drawing.strokes]
    for row, (before, after) in zip(rows[1:], pairwise(spans), strict=True):
        # Two fingers at once, or a clock that restarts with each stroke, leave no gap to measure.
        if before and after and after[0] > before[1]:
            row["in_air_ms"] = after[0] - before[1]
    return [_finish(row, drawing, mm_per_unit) for row in rows]


def measure_drawing(
    drawing: Drawing, rows: Sequence[Measures] | None = None, *, mm_per_unit: float | None = None
) -> Measures:
    """Measure a whole drawing, from its strokes' `rows` if those are already at hand."""
    rows = measure_strokes(drawing) if rows is None else rows
    if not rows:
        return _finish({"points": 0}, drawing, mm_per_unit)
    whole: Measures = {}
    for measure in MEASURES:
        known = [row for row in rows if row[measure.name] is not None]
        values = [row[measure.name] for row in known]
        if values and measure.per_drawing == "mean":
            weights = [row["duration_ms"] for row in known]
            whole[measure.name] = float(np.average(values, weights=weights))
        elif values and measure.per_drawing != "own":
            whole[measure.name] = {"sum": sum, "max": max}[measure.per_drawing](values)  # type: ignore[operator]
    whole |= _size(Paths.of_strokes(drawing.strokes).points)
    gaps = [row["in_air_ms"] for row in rows[1:]]
    whole["in_air_ms"] = sum(gaps) if gaps and None not in gaps else None
    pressures = [stroke.pressure for stroke in drawing.strokes if stroke.pressure is not None]
    whole |= _pressure(np.concatenate(pressures) if pressures else None)
    if turns := [row["turning_deg"] for row in rows if row["turning_deg"] is not None]:
        curved = any(row["turning_direction"] for row in rows)
        whole |= _turning(np.array(turns), curved=curved)
    return _finish(whole, drawing, mm_per_unit)


def _finish(values: Measures, drawing: Drawing, mm_per_unit: float | None) -> Measures:
    row = dict.fromkeys(COLUMNS) | values | {"units": drawing.units}
    scale = 1 if drawing.units == "mm" else mm_per_unit
    for name in LENGTH_NAMES:
        value = row[name.format("units")]
        row[name.format("mm")] = value * scale if scale and value is not None else None
    return row


def _span(stroke: Stroke) -> tuple[float, float] | None:
    if stroke.t is None:
        return stroke.span
    return (float(stroke.t[0]), float(stroke.t.max())) if runs_forward(stroke.t) else None


def _measure(stroke: Stroke, *, is_dot: bool) -> Measures:
    path = to_path(stroke)
    length = float(arc_length(path)[-1])
    row = {"points": len(path), "length_units": length, **_size(path), **_pressure(stroke.pressure)}
    span = _span(stroke)
    duration = span[1] - span[0] if span and span[1] > span[0] else None
    row["duration_ms"] = duration
    if is_dot:  # what moves within a dot is the sensor's noise
        return row
    count = int(np.clip(16 * length / extent(path), 24, 20_000))
    even = Paths.of([path]).resample(count)[0]
    curved = _is_curved(even)
    headings = np.diff(even)
    turns = np.angle(headings[1:] * headings[:-1].conj())
    # A reversal turns half a circle within two steps, to neither side in particular.
    sharp = np.abs(turns[1:] + turns[:-1]) > _REVERSAL
    turns[np.append(sharp, False) | np.append(False, sharp) | (np.abs(turns) > _REVERSAL)] = 0
    row |= _turning(np.degrees(turns), curved=curved)
    if duration:
        row["mean_speed_units_per_s"] = 1000 * length / duration
        if stroke.t is not None and (motion := compute_motion(path, stroke.t)):
            row |= _dynamics(motion, extent(path), curved=curved)
    return row


def _size(path: Path) -> Measures:
    return {"width_units": float(np.ptp(path.real)), "height_units": float(np.ptp(path.imag))}


def _pressure(pressure: Floats | None) -> Measures:
    # A mouse or a finger reports one constant, which is no measurement.
    if pressure is None or not np.ptp(pressure):
        return {}
    return {"pressure_mean": float(pressure.mean()), "pressure_sd": float(pressure.std(ddof=1))}


def _is_curved(even: Path) -> bool:
    centred = even - even.mean()
    total, along = np.mean(np.abs(centred) ** 2), abs(np.mean(centred**2))
    return bool(total - along > _STRAIGHT**2 * (total + along))


def _turning(turns: Floats, *, curved: bool) -> Measures:
    net = float(turns.sum())
    one_way = abs(net) > 0.4 * np.abs(turns).sum()
    direction = ("clockwise" if net > 0 else "anticlockwise") if one_way else "mixed"
    return {"turning_deg": net, "turning_direction": direction if curved else None}


def _dynamics(motion: Motion, size: float, *, curved: bool) -> Measures:
    speed = np.abs(motion.velocity)
    edge = round(_EDGE_S / motion.step)
    peak = float(speed[edge:-edge].max())
    if not peak:
        return {}
    duration = motion.step * (len(speed) - 1)
    length = float(np.trapezoid(speed, dx=motion.step))
    slow = speed < _SLOW * peak
    rests = [
        (run.stop - run.start) * motion.step for run in find_runs(slow)[1:-1] if slow[run.start]
    ]
    pauses = [rest for rest in rests if rest >= _PAUSE_S]
    row = {
        "mean_speed_units_per_s": length / duration,
        "peak_speed_units_per_s": peak,
        "pauses": len(pauses),
        "pause_ms": 1000.0 * sum(pauses),
    }
    if motion.sample_ms > _SMOOTHNESS_STEP_MS or duration < _SMOOTHNESS_S:
        return row
    jerk = np.trapezoid(np.abs(motion.jerk) ** 2, dx=motion.step)
    row["speed_peaks_per_s"] = len(find_peaks(speed, prominence=_SLOW * peak)[0]) / duration
    row["normalised_jerk"] = float(np.sqrt(0.5 * jerk * duration**5) / length)
    row["spectral_arc_length"] = _spectral_arc_length(speed, motion.step)
    return row | (_power_law(motion, speed, size) if curved else {})


def _spectral_arc_length(speed: Floats, step: float) -> float:
    size = 2 ** (int(np.ceil(np.log2(len(speed)))) + 4)
    spectrum = np.abs(np.fft.rfft(speed, size))[: int(CUTOFF_HZ * size * step) + 1]
    spectrum /= spectrum.max()
    spectrum = spectrum[: np.flatnonzero(spectrum >= 0.05)[-1] + 1]
    return -float(np.hypot(1 / (len(spectrum) - 1), np.diff(spectrum)).sum())


def _power_law(motion: Motion, speed: Floats, size: float) -> Measures:
    moving = speed > _SLOW * speed.max()
    bending = np.abs((motion.velocity.conj() * motion.acceleration).imag)
    curvature = bending[moving] / speed[moving] ** 3
    # The law fails where the path is all but straight, and at cusps.
    usable = (curvature * size > 0.1) & (curvature * size < 300)
    x, y = np.log(curvature[usable]), np.log(speed[moving][usable])
    if len(x) * motion.step < _SMOOTHNESS_S or x.std() < 0.25:
        return {}
    slope = float(np.cov(x, y)[0, 1] / x.var(ddof=1))
    fit = slope**2 * x.var() / y.var() if y.std() > 0.01 else None
    return {"power_law_exponent": 1 + slope, "power_law_r2": None if fit is None else float(fit)}
