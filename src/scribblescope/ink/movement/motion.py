"""Strokes' motion on an even clock, smooth enough to differentiate."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from scribblescope.core.arrays import Floats, Ints
from scribblescope.ink.geometry import Paths, Polyline
from scribblescope.ink.model import Stroke
from scribblescope.ink.movement.series import Series

RATE_HZ = 200
CUTOFF_HZ = 10  # drawing movements hold almost nothing faster
MIN_SAMPLES = 6
MIN_DURATION_MS = 80
MAX_DURATION_MS = 3_600_000
MAX_STEP_MS = 50
_MAX_MEAN_STEP_MS = 500
_CLOCK_SLIP_MS = 10  # how far a timestamp may stray before it counts as a real gap or a fault
_CLOCK_HZ = 1  # a device's own rate drifts more slowly than this
_GROUP_SAMPLES = 40_000  # small enough to stay in the processor's cache


@dataclass(frozen=True)
class Motions:
    """Some strokes' derivatives per second, as complex numbers, laid end to end."""

    strokes: Ints
    """Which of the given strokes these are."""

    series: Series
    steps: Floats
    """Each stroke's time between values, in seconds."""

    sample_ms: Floats
    """Each stroke's usual time between the device's own samples."""

    velocity: Polyline
    acceleration: Polyline
    jerk: Polyline


def find_span(stroke: Stroke) -> tuple[float, float] | None:
    """The times of pen-down and pen-up, unless they are unknown or the clock ran backwards."""
    if (t := stroke.t) is None:
        return stroke.span
    latest = np.maximum.accumulate(t)
    return (t.item(0), latest.item(-1)) if (latest - t).max() <= _CLOCK_SLIP_MS else None


def compute_motions(strokes: Sequence[Stroke]) -> Iterator[Motions]:
    """Differentiate strokes, a group at a time, but those with samples too few or too far apart."""
    group: list[tuple[int, Floats, float]] = []
    size = 0.0
    for index, stroke in enumerate(strokes):
        if stroke.t is None or len(stroke) < MIN_SAMPLES or not find_span(stroke):
            continue
        t = np.maximum.accumulate(stroke.t - stroke.t[0])
        steps = t[1:] - t[:-1]
        steps = np.sort(steps[steps > 0])
        longest = min(MAX_DURATION_MS, _MAX_MEAN_STEP_MS * len(steps))
        if len(steps) + 1 < MIN_SAMPLES or not MIN_DURATION_MS <= t[-1] <= longest:
            continue
        if (sample_ms := steps.item(len(steps) // 2)) <= MAX_STEP_MS:
            group.append((index, t, sample_ms))
            size += len(t) + t[-1] * RATE_HZ / 1000
        if size > _GROUP_SAMPLES:
            yield _compute_group(strokes, group)
            group, size = [], 0
    if group:
        yield _compute_group(strokes, group)


def _compute_group(strokes: Sequence[Stroke], group: list[tuple[int, Floats, float]]) -> Motions:
    indices, times, usual = zip(*group, strict=True)
    paths = Paths.of_strokes([strokes[index] for index in indices])
    recorded, t, sample_ms = Series(paths.counts), np.concatenate(times), np.array(usual)
    points = paths.points - recorded.spread(paths.points[recorded.firsts])
    even = Series(np.rint(t[recorded.lasts] * RATE_HZ / 1000).astype(int) + 1)
    # Uneven timestamps may be true, or may be the late delivery of evenly taken samples. A wrong
    # clock can only add roughness, so the one that gives the smoother motion is believed.
    clocks = (t, _steady(t, recorded, sample_ms))
    given, steady = (_differentiate(points, clock, recorded, even) for clock in clocks)
    better = even.sum(np.abs(steady[-1]) ** 2) < even.sum(np.abs(given[-1]) ** 2)
    along = even.spread(better)
    derivatives = (np.where(along, *pair) for pair in zip(steady[1:], given[1:], strict=True))
    steps = np.where(better, steady[0], given[0])
    return Motions(np.array(indices), even, steps, sample_ms, *derivatives)


def _steady(t: Floats, recorded: Series, sample_ms: Floats) -> Floats:
    """The clock with its jitter taken out, between the gaps where a resting pen sent nothing."""
    gaps = np.diff(t, prepend=0) > recorded.spread(np.maximum(3 * sample_ms, MAX_STEP_MS))
    runs = Series.starting_at(gaps | (recorded.places == 0))
    step = (t[runs.lasts] - t[runs.firsts]) / np.maximum(runs.counts - 1, 1)
    line = runs.spread(t[runs.firsts]) + runs.places * runs.spread(step)
    steady = line + runs.smooth(t - line, 2, np.clip(_CLOCK_HZ * step / 1000, 0.002, 0.03))
    stalls = (np.diff(steady, prepend=0) <= 0) & (runs.places > 0)
    near = runs.max(np.abs(t - steady)) <= np.maximum(_CLOCK_SLIP_MS, step)
    usable = near & ~runs.max(stalls) & (runs.counts >= MIN_SAMPLES)
    return np.where(runs.spread(usable), steady, t)


def _differentiate(
    points: Polyline, t: Floats, recorded: Series, even: Series
) -> tuple[Floats, Polyline, Polyline, Polyline]:
    """Merge repeated times, resample, low-pass, and give the steps and three derivatives."""
    t = t - recorded.spread(t[recorded.firsts])
    duration = t[recorded.lasts]
    # One rising axis serves the whole group: each stroke takes 0 to 1 of it, and a gap follows.
    offsets = 2.0 * np.arange(len(duration))
    along = np.maximum.accumulate(t / recorded.spread(duration) + recorded.spread(offsets))
    moments = Series.starting_at(np.diff(along, prepend=-1) > 0)
    wanted = even.places / even.spread(even.counts - 1) + even.spread(offsets)
    position = np.interp(wanted, along[moments.firsts], moments.sum(points) / moments.counts)
    steps = duration / 1000 / (even.counts - 1)
    x, y = even.smooth(np.stack([position.real, position.imag]).T, 4, CUTOFF_HZ * steps).T
    velocity = even.differentiate(x + 1j * y, steps)
    acceleration = even.differentiate(velocity, steps)
    return steps, velocity, acceleration, even.differentiate(acceleration, steps)
