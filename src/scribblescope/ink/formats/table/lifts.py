"""Pen lifts that no column states: they show only as a gap in time, or a leap in position."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from scribblescope.core.arrays import Bools, Floats, Ints
from scribblescope.core.errors import InputError
from scribblescope.core.wording import say, sayable
from scribblescope.ink.formats.samples import Notes
from scribblescope.ink.options import ReadOptions

_GAP_MS = 100  # no hand lifts and lands a pen in less
_PAUSE_MS = 300  # a recorder that falls behind seldom loses more
_GAP_STEPS = 4
_STILL = 2  # in steps, as are the next two
_JUMP = 4
_SUDDEN = 8
_ONWARD = np.radians(15)
_RESUMED_ROWS = 3
_NOTES = {
    "gap": sayable(
        "a gap in time with a leap in position was read as a pen lift; --lifts none says otherwise"
    ),
    "restart": sayable(
        "a new stroke was started where the clock starts again; --lifts none says otherwise"
    ),
    "break": sayable(
        "an empty line with a leap in position was read as a pen lift; --lifts none says otherwise"
    ),
    "pause": sayable(
        "no column marks pen lifts, so a pause on one spot was not read as one; --lifts "
        "{ms} starts a stroke after each gap of over {ms} ms"
    ),
}


@dataclass(frozen=True)
class Steps:
    """The move to each row from the one above. Only those `inside` a stroke mean anything."""

    moves: Floats  # complex
    times: Floats | None
    inside: Bools
    lines: Ints

    @cached_property
    def waits(self) -> Floats:
        if self.times is None:
            return np.zeros(len(self.moves))
        return np.where(self.inside, np.nan_to_num(np.diff(self.times, prepend=0)), 0)

    @cached_property
    def usual_wait(self) -> float:
        return _median(self.waits)

    @cached_property
    def gaps(self) -> Bools:
        return self.waits > max(_GAP_MS, _GAP_STEPS * self.usual_wait)

    @cached_property
    def leaps(self) -> Floats:
        """Each move's length over that of its neighbours, or of the usual move if that is more."""
        lengths = np.where(self.inside, np.abs(self.moves), 0)
        plain = np.where(self.gaps, 0, lengths)
        nearby = np.max([np.roll(plain, 1), np.roll(plain, -1)], axis=0)
        leaps: Floats = lengths / np.maximum(nearby, _median(plain) or 1)
        return leaps

    @property
    def jumps(self) -> Bools:
        return self.leaps > _JUMP


def find_lifts(steps: Steps, options: ReadOptions, notes: Notes, *, marked: bool) -> Bools:
    """The rows at which the pen lands again, beyond those that are `marked` by a column."""
    if options.lifts == "none":
        return np.zeros_like(steps.inside)
    restarts = _find_restarts(steps)
    if options.lifts == "jumps":
        return steps.jumps | restarts
    if options.lifts is not None:
        if steps.times is None:
            raise InputError(say("--lifts needs times for that, and the table has none; try jumps"))
        return (steps.waits > options.lifts) | restarts
    found = {"restart": restarts & steps.jumps if marked else restarts}
    if not marked:
        found |= _weigh_gaps(steps, restarts)
    notes |= {say(_NOTES[case], ms=_PAUSE_MS): None for case, rows in found.items() if rows.any()}
    lifts: Bools = np.any([rows for case, rows in found.items() if case != "pause"], axis=0)
    return lifts


def _weigh_gaps(steps: Steps, restarts: Bools) -> dict[str, Bools]:
    skipped = np.diff(steps.lines, prepend=steps.lines[0])
    breaks = (skipped > max(np.median(skipped), 1)) & steps.jumps
    long = steps.waits > _PAUSE_MS
    gaps = steps.gaps & steps.jumps & ~_goes_on(steps)
    doubtful = steps.gaps & long & (steps.leaps > _STILL) & ~gaps
    # With no gap in time, only among dense and even steps does a leap stand out from a long line.
    lengths = np.abs(steps.moves[steps.inside])
    even = np.percentile(lengths, 90) if len(lengths) >= 20 else 0
    sudden = steps.jumps & ~steps.gaps & (np.abs(steps.moves) > _SUDDEN * (even or np.inf))
    if (doubtful := (doubtful | sudden) & ~breaks & ~restarts).any():
        how = "jumps" if sudden[doubtful.argmax()] else _PAUSE_MS
        raise InputError(
            say(
                "no column marks pen lifts, and the pen may or may not have lifted before this "
                "point: --lifts {how} says that it did, and --lifts none that it did not",
                how=how,
            ),
            line=int(steps.lines[doubtful.argmax()]),
        )
    return {"gap": gaps, "break": breaks, "pause": steps.gaps & long & ~gaps & ~breaks}


def _goes_on(steps: Steps) -> Bools:
    """Where the pen kept its course and pace, as it does while a recorder loses samples."""
    before, after = np.roll(steps.moves, 1), np.roll(steps.moves, -1)
    turns = [np.abs(np.angle(side * steps.moves.conj())) for side in (before, after)]
    expected = (np.abs(before) + np.abs(after)) / 2 * steps.waits / (steps.usual_wait or 1)
    length = np.abs(steps.moves)
    paced = (length > expected / 2) & (length < 2 * expected)
    onward: Bools = (np.maximum(*turns) < _ONWARD) & paced
    return onward


def _find_restarts(steps: Steps) -> Bools:
    """Where the clock falls back and stays back, unlike at one sample that came out of order."""
    if steps.times is None:
        return np.zeros_like(steps.inside)
    later = np.roll(steps.times, 1 - _RESUMED_ROWS) < np.roll(steps.times, 2)
    goes_on = np.all([np.roll(steps.inside, -ahead) for ahead in range(_RESUMED_ROWS)], axis=0)
    restarts: Bools = (steps.waits < -_GAP_STEPS * steps.usual_wait) & later & goes_on
    return restarts


def _median(values: Floats) -> float:
    positive = values[values > 0]
    return float(np.median(positive)) if len(positive) else 0.0
