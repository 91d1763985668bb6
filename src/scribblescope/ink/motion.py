"""A stroke's motion on an even clock, smooth enough to differentiate."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import solveh_banded
from scipy.ndimage import gaussian_filter1d

from scribblescope.core.arrays import Floats
from scribblescope.ink.geometry import Path

RATE_HZ = 200
CUTOFF_HZ = 10  # drawing movements hold almost nothing faster
MIN_SAMPLES = 6
MIN_DURATION_MS = 80
MAX_STEP_MS = 50
_MAX_MEAN_STEP_MS = 500
_CLOCK_SLIP_MS = 10  # how far a timestamp may stray before it counts as a real gap or a fault
_PENALTY = np.array([1.0, -4, 6, -4, 1])


@dataclass(frozen=True)
class Motion:
    """Derivatives per second, as complex numbers, every `step` seconds."""

    step: float
    velocity: Path
    acceleration: Path
    jerk: Path
    sample_ms: float
    """The usual time between the device's own samples."""


def runs_forward(t: Floats) -> bool:
    return bool((np.maximum.accumulate(t) - t).max() <= _CLOCK_SLIP_MS)


def compute_motion(path: Path, t: Floats) -> Motion | None:
    """Differentiate a path, or return None if its samples are too few or too far apart."""
    t = np.maximum.accumulate(t - t[0])
    steps = np.diff(np.unique(t))
    if len(steps) + 1 < MIN_SAMPLES or t[-1] < MIN_DURATION_MS:
        return None
    sample_ms = float(np.median(steps))
    if sample_ms > MAX_STEP_MS or steps.mean() > _MAX_MEAN_STEP_MS:
        return None
    # Uneven timestamps may be true, or may be the late delivery of evenly taken samples. A wrong
    # clock can only add roughness, so the one that gives the smoother motion is believed.
    motions = [_differentiate(path - path[0], clock, sample_ms) for clock in _clocks(t)]
    return min(motions, key=lambda motion: float(np.sum(np.abs(motion.jerk) ** 2)))


def _clocks(t: Floats) -> list[Floats]:
    index = np.arange(len(t))
    line = np.polyval(np.polyfit(index, t, 1), index)
    steadied = line + gaussian_filter1d(t - line, np.clip(200 * len(t) / t[-1], 6, 100))
    slip = np.abs(t - steadied).max()
    usable = 0 < slip <= max(_CLOCK_SLIP_MS, t[-1] / len(t)) and (np.diff(steadied) > 0).all()
    return [t, steadied] if usable else [t]


def _differentiate(path: Path, t: Floats, sample_ms: float) -> Motion:
    times, first, repeats = np.unique(t / 1000, return_index=True, return_counts=True)
    merged = np.add.reduceat(path, first) / repeats
    count = max(round((times[-1] - times[0]) * RATE_HZ) + 1, 12)
    even, step = np.linspace(times[0], times[-1], count, retstep=True)
    position = _low_pass(np.interp(even, times, merged), float(step))
    velocity = np.gradient(position, step, edge_order=2)
    acceleration = np.gradient(velocity, step, edge_order=2)
    jerk = np.gradient(acceleration, step, edge_order=2)
    return Motion(float(step), velocity, acceleration, jerk, sample_ms)


def _low_pass(path: Path, step: float) -> Path:
    """Smooth by penalising fourth differences (a Whittaker smoother).

    Its response is that of a fourth-order Butterworth filter run both ways, but it needs no
    padding, which would put false jerk at both ends of a short stroke.
    """
    weight = (2 * np.sin(np.pi * CUTOFF_HZ * step)) ** -8
    bands = np.zeros((len(_PENALTY), len(path)))
    rows = np.ones(len(path) - len(_PENALTY) + 1)
    for lag, band in enumerate(bands):
        products = _PENALTY[lag:] * _PENALTY[: len(_PENALTY) - lag]
        band[: len(path) - lag] = weight * np.convolve(rows, products)
    bands[0] += 1
    smooth = solveh_banded(bands, np.stack([path.real, path.imag], axis=1), lower=True)
    result: Path = smooth[:, 0] + 1j * smooth[:, 1]
    return result
