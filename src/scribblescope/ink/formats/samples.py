"""From columns of samples, in the air and on the page, to strokes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scribblescope.core.arrays import Bools, Floats, Ints
from scribblescope.core.errors import InputError
from scribblescope.ink.model import Stroke
from scribblescope.ink.options import tick_ms

_WACOM = "ms and s"  # its library adds seconds since pen-down to a pen-down time in milliseconds
_UNIT_NAMES = {"s": "seconds", "ms": "milliseconds", "us": "microseconds", "ns": "nanoseconds"}
_UNIT_NAMES[_WACOM] = "milliseconds at pen-down, and seconds within each stroke"
_EPOCH_MS = (5e11, 5e12)


def find_changes(values: NDArray[Any]) -> Bools:
    """Where a column's value differs from the one above, the first row included."""
    changes = np.ones(len(values), dtype=bool)
    changes[1:] = values[1:] != values[:-1]
    return changes


def find_runs(starts: Bools, keep: Bools | None = None) -> list[slice]:
    """The stretches from each start to the next; with `keep`, only those where it holds."""
    edges = np.flatnonzero(starts if keep is None else starts | find_changes(keep)).tolist()
    runs = [slice(*pair) for pair in pairwise([*edges, len(starts)])]
    return runs if keep is None else [run for run in runs if keep[run.start]]


def cut_strokes(
    channels: Mapping[str, Floats],
    lines: Ints,
    runs: Iterable[slice],
    looks: Mapping[str, NDArray[Any]] | None = None,
) -> Iterator[Stroke]:
    """Make a stroke of each run of rows. A channel that is empty for a whole run was not recorded.

    `looks` are columns of which a stroke takes the first value, such as its colour.
    """
    gaps = {name: gap for name, column in channels.items() if (gap := np.isnan(column)).any()}
    for run in runs:
        fields: dict[str, Any] = {name: column[run] for name, column in channels.items()}
        for name, gap in gaps.items():
            if name not in ("x", "y") and gap[run].all():
                del fields[name]
            elif gap[run].any():
                raise InputError(f"{name} is empty", line=int(lines[run][gap[run].argmax()]))
        for name, column in (looks or {}).items():
            fields[name] = column.item(run.start) or None
        try:
            yield Stroke(**fields)
        except InputError as error:
            raise error.at(line=int(lines[run.start])) from None


def find_time_unit(times: Sequence[Floats], known: str | None) -> tuple[str, list[str]]:
    """Work out the unit of some strokes' times, with a note unless it is plainly milliseconds.

    Pens report 4 to 2,000 times a second, so the step between samples tells the unit.
    """
    if known:
        return known, []
    every = np.concatenate([np.diff(t) for t in times] or [np.empty(0)])
    steps = every[every > 0]
    if not len(steps):
        return "ms", []
    step = np.median(steps)
    unit = "s" if step < 0.25 else "ms" if step < 1500 else "us" if step < 1.5e6 else "ns"
    if unit == "s" and _EPOCH_MS[0] < times[0][0] < _EPOCH_MS[1]:
        unit = _WACOM
    elif step == 1 and len(steps) < len(every) / 10:  # a clock that counts whole seconds
        unit = "s"
    plain = unit == "ms" and 2 <= step <= 100
    return unit, [] if plain else [f"time read as {_UNIT_NAMES[unit]}; --time-unit says otherwise"]


def to_milliseconds(t: Floats, runs: Iterable[slice], unit: str) -> Floats:
    if unit != _WACOM:
        return t * tick_ms(unit)
    mended = t.copy()
    for run in runs:
        mended[run] = t[run.start] + (t[run] - t[run.start]) * 1000
    return mended


def epoch_ms(moment: datetime) -> float:
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1000
