"""From columns of samples, in the air and on the page, to strokes."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from scribblescope.core.arrays import Bools, Floats, Ints
from scribblescope.core.errors import InputError
from scribblescope.ink.model import Stroke

MS_PER = {"s": 1000.0, "ms": 1.0, "us": 1e-3, "ns": 1e-6}
_UNIT_NAMES = {"s": "seconds", "us": "microseconds", "ns": "nanoseconds"}
_EPOCH_MS = (5e11, 5e12)


def find_runs(values: Ints | Bools) -> list[slice]:
    """The stretches over which a column keeps one value."""
    edges = [0, *(np.flatnonzero(values[1:] != values[:-1]) + 1).tolist(), len(values)]
    return [slice(*pair) for pair in pairwise(edges)] if len(values) else []


def cut_stroke(channels: Mapping[str, Floats], lines: Ints, run: slice) -> Stroke:
    """Make a stroke of some rows. A channel that is empty for all of them was not recorded."""
    kept = {}
    for name, column in channels.items():
        missing = np.isnan(column[run])
        if not missing.any():
            kept[name] = column[run]
        elif name in ("x", "y") or not missing.all():
            raise InputError(f"{name} is empty", line=int(lines[run][missing.argmax()]))
    try:
        return Stroke(**kept)  # type: ignore[arg-type]
    except InputError as error:
        raise error.at(line=int(lines[run.start])) from None


def to_milliseconds(t: Floats, runs: list[slice], unit: str | None) -> tuple[Floats, list[str]]:
    """Convert a time column, and say what was assumed if its unit had to be worked out.

    Pens report 4 to 2,000 times a second, so the step between samples tells the unit.
    """
    if unit:
        return t * MS_PER[unit], []
    steps = np.concatenate([np.diff(t[run]) for run in runs] or [np.empty(0)])
    steps = steps[steps > 0]
    step = np.median(steps) if len(steps) else 1
    unit = "s" if step < 0.25 else "ms" if step < 1500 else "us" if step < 1.5e6 else "ns"
    if unit == "ms":
        return t, []
    if unit == "s" and _EPOCH_MS[0] < np.nanmin(t) < _EPOCH_MS[1]:
        # Wacom's library adds seconds since pen-down to a pen-down time in milliseconds.
        mended = t.copy()
        for run in runs:
            mended[run] = t[run.start] + (t[run] - t[run.start]) * 1000
        return mended, ["time read as milliseconds at pen-down, and seconds within each stroke"]
    note = f"time read as {_UNIT_NAMES[unit]}; --time-unit says otherwise"
    return t * MS_PER[unit], [note]
