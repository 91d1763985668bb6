"""From columns of samples, in the air and on the page, to strokes."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scribblescope.core.arrays import Bools, Floats, Ints
from scribblescope.core.errors import InputError
from scribblescope.core.wording import say, sayable
from scribblescope.ink.model import Stroke
from scribblescope.ink.options import tick_ms

Notes = dict[str, None]
"""What a reader had to assume, each once and in order."""

_WACOM = "ms and s"  # its library adds seconds since pen-down to a pen-down time in milliseconds
_UNIT_NAMES = {
    "s": sayable("seconds"),
    "ms": sayable("milliseconds"),
    "us": sayable("microseconds"),
    "ns": sayable("nanoseconds"),
    _WACOM: sayable("milliseconds at pen-down, and seconds within each stroke"),
}
_Y_NOTES = {
    "down": sayable(
        "y was taken to run down the page; if it runs up, turning is reversed and pictures are "
        "upside down: use --y-axis up"
    ),
    "up": sayable(
        "y was taken to run up the page; if it runs down, turning is reversed and pictures are "
        "upside down: use --y-axis down"
    ),
}
_EPOCH_MS = (5e11, 5e12)


def find_changes(values: NDArray[Any]) -> Bools:
    """Where a column's value differs from the one above, the first row included."""
    changes = np.ones(len(values), dtype=bool)
    changes[1:] = values[1:] != values[:-1]
    return changes


def fill_down(values: NDArray[Any], given: Bools) -> NDArray[Any]:
    """Repeat each value that is `given` in the rows below it that are not."""
    filled: NDArray[Any] = values[np.maximum.accumulate(np.where(given, np.arange(len(given)), 0))]
    return filled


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
    numbers: Sequence[int] | None = None,
) -> Iterator[Stroke]:
    """Make a stroke of each run of rows. A channel that is empty for a whole run was not recorded.

    `looks` are columns of which a stroke takes the first value, such as its colour.
    """
    gaps = {name: gap for name, column in channels.items() if (gap := np.isnan(column)).any()}
    for index, run in enumerate(runs):
        fields: dict[str, Any] = {name: column[run] for name, column in channels.items()}
        for name, gap in gaps.items():
            if name not in ("x", "y") and gap[run].all():
                del fields[name]
            elif gap[run].any():
                raise InputError(
                    say("{name} is empty", name=name), line=int(lines[run][gap[run].argmax()])
                )
        for name, column in (looks or {}).items():
            fields[name] = column.item(run.start) or None
        try:
            yield Stroke(**fields, number=numbers[index] if numbers else None)
        except InputError as error:
            raise error.at(line=int(lines[run.start])) from None


def runs_up(known: str | None, usual: str, notes: Notes) -> bool:
    """Whether y runs upwards: as is `known`, or else as is `usual` for the format, with a note."""
    if not known:
        notes[say(_Y_NOTES[usual])] = None
    return (known or usual) == "up"


def turn_y_down(channels: dict[str, Floats], height: Floats | float = 0) -> None:
    """Mirror the channels of a device whose y runs upwards, within the page's `height` if known."""
    channels["y"] = np.nan_to_num(height) - channels["y"]
    if "tilt_y" in channels:
        channels["tilt_y"] = -channels["tilt_y"]


def find_stopped_clock(times: Sequence[Floats]) -> str | None:
    """A note if some strokes' times are of no use, since they do not advance."""
    long = [t for t in times if len(t) > 5 and not np.isnan(t).any()]
    if not long:
        return None
    if all(t[0] > 1e8 and not (t % 10 ** (np.floor(np.log10(t[0])) - 5)).any() for t in long):
        return say(
            "the times were rounded away, as Excel does to long numbers such as 1.71716E+12, "
            "so nothing is timed; use the file as the recorder saved it"
        )
    stopped = not any(np.ptp(t) for t in long)
    return (
        say("the times do not advance within any stroke, so nothing is timed") if stopped else None
    )


def find_time_unit(times: Sequence[Floats], known: str | None, notes: Notes) -> str:
    """Work out the unit of some strokes' times, with a note unless they are plainly dates.

    Pens report 4 to 2,000 times a second, so the step between samples tells the unit.
    """
    if known:
        return known
    every = np.concatenate([np.diff(t) for t in times] or [np.empty(0)])
    steps = every[every > 0]
    if not len(steps):
        return "ms"
    step = np.median(steps)
    unit = "s" if step < 0.25 else "ms" if step < 1500 else "us" if step < 1.5e6 else "ns"
    if unit == "s" and _EPOCH_MS[0] < times[0][0] < _EPOCH_MS[1]:
        unit = _WACOM
    elif step == 1 and len(steps) < len(every) / 10:  # a clock that counts whole seconds
        unit = "s"
    if unit != "ms" or not _EPOCH_MS[0] < times[0][0] < _EPOCH_MS[1]:
        notes[
            say("time read as {unit}; --time-unit says otherwise", unit=say(_UNIT_NAMES[unit]))
        ] = None
    return unit


def to_milliseconds(t: Floats, runs: Iterable[slice], unit: str) -> Floats:
    if unit != _WACOM:
        return t * tick_ms(unit)
    mended = t.copy()
    for run in runs:
        mended[run] = t[run.start] + (t[run] - t[run.start]) * 1000
    return mended


def plain_label(label: str) -> str:
    """Undo what saving does to a label: 1 written as 1.0 or '1, or an accent as two characters."""
    whole = re.fullmatch(r"'?(-?\d+)(?:[.,]0+)?(?:E\+00)?", unicodedata.normalize("NFKC", label))
    return whole[1] if whole else unicodedata.normalize("NFC", label)


def epoch_ms(moment: datetime) -> float:
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1000
