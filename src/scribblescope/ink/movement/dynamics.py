"""The measures that need speed: pauses, smoothness and the two-thirds power law."""

import numpy as np

from scribblescope.core.arrays import Bools, Floats
from scribblescope.ink.formats.samples import find_changes
from scribblescope.ink.movement.motion import CUTOFF_HZ, Motions
from scribblescope.ink.movement.series import Series

_SLOW = 0.05  # of the peak speed
_PAUSE_S = 0.1
_EDGE_S = 0.03  # at the very ends, a smoother extrapolates and its speed is not to be trusted
_SMOOTHNESS_STEP_MS = 26  # about 40 Hz: slower devices miss part of the band below the cutoff
_SMOOTHNESS_S = 0.2
_SPECTRUM_FLOOR = 0.05


def measure_dynamics(motions: Motions, sizes: Floats, curved: Bools) -> dict[str, Floats]:
    """A value for each stroke under each measure's name, NaN where the data cannot support it."""
    series, steps = motions.series, motions.steps
    speed = np.abs(motions.velocity)
    inside = np.minimum(series.places, series.spread(series.counts - 1) - series.places)
    peak = series.max(np.where(inside >= series.spread(np.rint(_EDGE_S / steps)), speed, 0))
    peak[peak == 0] = np.nan
    duration, length = steps * (series.counts - 1), series.integrate(speed, steps)
    relative = speed / series.spread(peak)
    slow = relative < _SLOW
    fine = (motions.sample_ms <= _SMOOTHNESS_STEP_MS) & (duration >= _SMOOTHNESS_S) & (peak > 0)
    jerk = series.integrate(np.abs(motions.jerk) ** 2, steps)
    peaks, arcs = np.full((2, len(steps)), np.nan)
    for index in np.flatnonzero(fine).tolist():
        own = relative[series.firsts[index] : series.lasts[index] + 1]
        peaks[index], arcs[index] = _count_peaks(own), _spectral_arc_length(own, steps[index])
    return {
        "mean_speed_units_per_s": length / duration,
        "peak_speed_units_per_s": peak,
        **_find_pauses(slow, series, steps),
        "speed_peaks_per_s": peaks / duration,
        "normalised_jerk": np.sqrt(0.5 * jerk * duration**5) / np.where(fine, length, np.nan),
        "spectral_arc_length": arcs,
        **_fit_power_law(motions, speed, ~slow & series.spread(fine & curved), sizes),
    }


def _find_pauses(slow: Bools, series: Series, steps: Floats) -> dict[str, Floats]:
    runs = Series.starting_at(find_changes(slow) | (series.places == 0))
    strokes = Series.starting_at(series.places[runs.firsts] == 0)
    seconds = runs.counts * strokes.spread(steps)
    pauses = slow[runs.firsts] & (seconds >= _PAUSE_S)
    pauses[strokes.firsts] = pauses[strokes.lasts] = False
    return {"pauses": strokes.sum(pauses * 1.0), "pause_ms": 1000 * strokes.sum(seconds * pauses)}


def _count_peaks(relative: Floats) -> int:
    """Count the times that speed rises by 5% of its peak or more, and then falls as far."""
    rises = relative[1:] > relative[:-1]
    turns = relative[1:-1][rises[1:] != rises[:-1]].tolist()
    count, rising, extreme = 0, False, relative.item(0)
    for value in [*turns, relative.item(-1)]:
        if (value > extreme) == rising:
            extreme = value
        elif abs(value - extreme) >= _SLOW:
            count, rising, extreme = count + rising, not rising, value
    return count


def _spectral_arc_length(speed: Floats, step: float) -> float:
    size = 16 << (len(speed) - 1).bit_length()
    spectrum = np.abs(np.fft.rfft(speed, size)[: int(CUTOFF_HZ * size * step) + 1])
    spectrum /= spectrum[0]  # speed is never negative, so this is the highest
    last = (spectrum >= _SPECTRUM_FLOOR).nonzero()[0][-1]
    return -float(np.hypot(1 / last, spectrum[1 : last + 1] - spectrum[:last]).sum())


def _fit_power_law(
    motions: Motions, speed: Floats, usable: Bools, sizes: Floats
) -> dict[str, Floats]:
    series = motions.series
    speed = np.where(usable, speed, 1)
    bending = np.abs((motions.velocity.conj() * motions.acceleration).imag)
    curvature = bending / (speed * speed * speed) * series.spread(sizes)
    # The law fails where the path is all but straight, and at cusps.
    usable = usable & (curvature > 0.1) & (curvature < 300)
    count = series.sum(usable * 1.0)
    count[count * motions.steps < _SMOOTHNESS_S] = np.nan
    x, y = (np.log(np.where(usable, values, 1)) for values in (curvature, speed))
    x, y = ((values - series.spread(series.sum(values) / count)) * usable for values in (x, y))
    xx, xy, yy = (series.sum(product) / count for product in (x * x, x * y, y * y))
    slope = xy / np.where(xx >= 0.25**2, xx, np.nan)
    fit = slope * xy / np.where(yy > 0.01**2, yy, np.nan)
    return {"power_law_exponent": 1 + slope, "power_law_r2": fit}
