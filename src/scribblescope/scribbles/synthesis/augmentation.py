"""Changes to a path that keep its shape: another hand, another device."""

import numpy as np
from numpy.random import Generator

from scribblescope.ink.geometry import Polyline, arc_length, extent, respace


def to_unit_size(path: Polyline) -> Polyline:
    result: Polyline = (path - path.mean()) / max(extent(path), 1e-12)
    return result


def turn_and_mirror(path: Polyline, rng: Generator) -> Polyline:
    """Rotate freely, and perhaps mirror and reverse. This keeps the shape but not the slant."""
    path = path * np.exp(2j * np.pi * rng.random())
    path = path.conj() if rng.random() < 0.5 else path
    turned: Polyline = path[::-1] if rng.random() < 0.5 else path
    return turned


def distort(path: Polyline, rng: Generator, amount: float = 1.0) -> Polyline:
    """Stretch and bend the page under a path. A bend of the page adds and removes no crossing."""
    path = to_unit_size(path)
    path = path + 0.07 * amount * complex(*rng.normal(size=2)) * path.conj()
    waves = rng.normal(0, 3.0, (3, 2)) @ np.stack([path.real, path.imag])
    pushes = 0.012 * amount * (rng.normal(size=3) + 1j * rng.normal(size=3))
    bent: Polyline = path + pushes @ np.sin(waves + rng.uniform(0, 2 * np.pi, (3, 1)))
    return bent


def record(path: Polyline, rng: Generator) -> Polyline:
    """Record a unit-size path as some device might: sparsely, with jitter, or on coarse pixels."""
    length = float(arc_length(path)[-1])
    kind = rng.random()
    if kind < 0.3:
        return _keep_corners(path, rng.uniform(0.003, 0.022))
    if kind < 0.4:
        count = int(max(24, length * rng.uniform(7, 16)))
        return _jitter(respace(path[None], count)[0], rng.uniform(0, 0.01), rng)
    if kind < 0.5:
        count = int(np.exp(rng.uniform(np.log(60), np.log(3000))) + 12 * length)
        return _jitter(respace(path[None], count)[0], rng.uniform(0.001, 0.013), rng)
    if kind < 0.6:
        pixels = np.exp(rng.uniform(np.log(9 + 3 * length), np.log(80 + 3 * length)))
        dense = respace(path[None], int(length * pixels * rng.uniform(0.3, 1)) + 4)[0]
        return np.asarray(np.round(dense * pixels + complex(*rng.random(2))), dtype=complex)
    return path


def join(first: Polyline, second: Polyline, *, scale: float = 1.0) -> Polyline:
    """Run two paths together, end to start, the second at `scale` times the size of the first."""
    first, second = to_unit_size(first), to_unit_size(second) * scale
    return np.concatenate([first, second[1:] - second[0] + first[-1]])


def _jitter(path: Polyline, spread: float, rng: Generator) -> Polyline:
    return path + spread * (rng.normal(size=len(path)) + 1j * rng.normal(size=len(path)))


def _keep_corners(path: Polyline, tolerance: float) -> Polyline:
    """Simplify by Ramer-Douglas-Peucker, as Quick, Draw! and many drawing apps do."""
    import cv2

    points = np.stack([path.real, path.imag], axis=1).astype(np.float32) * 1000
    kept = cv2.approxPolyDP(points, tolerance * 1000, closed=False).reshape(-1, 2) / 1000
    return (kept[:, 0] + 1j * kept[:, 1]).astype(np.complex128)
