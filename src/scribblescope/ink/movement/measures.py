"""The movement measures: one table for the rows, the codebook and the docs."""

import builtins
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Measure:
    name: str
    definition: str
    per_drawing: Literal["sum", "max", "mean", "own"]
    """How a drawing's value comes from its strokes'. A mean is weighted by their durations."""

    unit: str | None = None
    type: builtins.type[str | int | float] = float


_LENGTHS = (
    ("length_{}", "Distance along the recorded points", "sum"),
    ("width_{}", "Width of the bounding box", "own"),
    ("height_{}", "Height of the bounding box", "own"),
    ("mean_speed_{}_per_s", "Mean speed with the pen down, pauses included", "mean"),
    ("peak_speed_{}_per_s", "Highest smoothed speed, 30 ms or more from either end", "max"),
)
LENGTH_NAMES = {name.format("units"): name.format("mm") for name, _, _ in _LENGTHS}

MEASURES = (
    Measure(
        "units", "The file's unit of length: px, mm, or empty if it does not say.", "own", type=str
    ),
    Measure("points", "Recorded samples.", "sum", type=int),
    *(
        Measure(
            name.format(unit),
            f"{definition}, {meaning}.",
            rule,  # type: ignore[arg-type]
            f"{unit}/s" if name.endswith("_per_s") else unit,
        )
        for unit, meaning in (("units", "in the file's units"), ("mm", "where mm are known"))
        for name, definition, rule in _LENGTHS
    ),
    Measure("duration_ms", "Time with the pen down.", "sum", "ms"),
    Measure("in_air_ms", "Time since the stroke before ended; empty for the first.", "own", "ms"),
    Measure(
        "pauses",
        "Times that the pen stays down but under 5% of its peak speed for 100 ms or more, "
        "apart from at the stroke's start and end.",
        "sum",
        type=int,
    ),
    Measure("pause_ms", "Time spent in those pauses.", "sum", "ms"),
    Measure(
        "speed_peaks_per_s",
        "Peaks of speed that stand out by 5% of the highest or more, per second.",
        "mean",
        "1/s",
    ),
    Measure(
        "normalised_jerk",
        "Square root of half the integral of squared jerk, times duration^5 / length^2. No unit; "
        "19 for the smoothest reach, and more for rougher or longer movements.",
        "mean",
    ),
    Measure(
        "spectral_arc_length",
        "Minus the arc length of the speed's normalised spectrum, up to 10 Hz and down to 5% of "
        "its height. No unit; -1.4 for the smoothest reach, and lower for rougher movements.",
        "mean",
    ),
    Measure("pressure_mean", "Mean pressure over the samples, on the device's scale.", "own"),
    Measure("pressure_sd", "Standard deviation of pressure, on the device's scale.", "own"),
    Measure(
        "turning_deg", "Net turning, positive clockwise; reversals do not count.", "sum", "degrees"
    ),
    Measure(
        "turning_direction",
        "clockwise or anticlockwise if 70% of the turning goes that way, else mixed; empty for "
        "a straight stroke. A drawing goes the way of 70% of its curved strokes' length.",
        "own",
        type=str,
    ),
    Measure(
        "power_law_exponent",
        "b in: angular speed = K x curvature^b. Fluent drawing gives 2/3, and a constant speed 1. "
        "Empty if the curvature hardly varies, as in a line or a circle.",
        "mean",
    ),
    Measure("power_law_r2", "R squared of log speed against log curvature.", "mean"),
)
COLUMNS = tuple(measure.name for measure in MEASURES)
