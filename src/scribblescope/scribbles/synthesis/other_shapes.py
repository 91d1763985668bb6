"""Ideal outlines for generated strokes of class 0: corners, boxes, stars, letters and objects."""

import numpy as np
from numpy.random import Generator

from scribblescope.ink.geometry import Polyline


def draw_other(rng: Generator) -> Polyline:
    """One outline that is none of Kellogg's twenty."""
    drawers = (_corner, _corner, _box, _box, _triangle, _star, _letter, _letter, _object, _blocks)
    return drawers[rng.integers(len(drawers))](rng)


def round_corners(corners: Polyline, share: float) -> Polyline:
    """Join corners with lines, each bend rounded over `share` (up to a half) of its two sides."""
    inner = corners[1:-1, None]
    before = inner + share * (corners[:-2, None] - inner)
    after = inner + share * (corners[2:, None] - inner)
    u = np.linspace(0, 1, 8)
    bends = (1 - u) ** 2 * before + 2 * u * (1 - u) * inner + u**2 * after
    return np.concatenate([corners[:1], bends.ravel(), corners[-1:]])


def _by_hand(corners: Polyline, rng: Generator, slip: float = 0.04) -> Polyline:
    slips = rng.normal(size=len(corners)) + 1j * rng.normal(size=len(corners))
    return round_corners(corners + slips * slip * rng.random(), 0.16 * rng.random() ** 2)


def _close(corners: Polyline, rng: Generator) -> Polyline:
    """Go once round a polygon, from a corner or from the middle of a side."""
    corners = np.roll(corners, rng.integers(len(corners)))
    if rng.random() < 0.7:
        return np.append(corners, corners[0])
    start = corners[-1] + rng.uniform(0.2, 0.8) * (corners[0] - corners[-1])
    return np.concatenate([[start], corners, [start]])


def _corner(rng: Generator) -> Polyline:
    arm = rng.uniform(0.4, 1) if rng.random() < 0.6 else 1
    return _by_hand(np.array([1, 0, arm * np.exp(1j * rng.uniform(0.25, 2.0))]), rng)


def _box(rng: Generator) -> Polyline:
    height, lean = rng.uniform(0.15, 1), rng.uniform(-0.15, 0.25) * rng.integers(2)
    corners = np.array([0, 1, 1 - lean + 1j * height, lean + 1j * height])
    opened = np.roll(corners, rng.integers(4))
    return _by_hand(opened if rng.random() < 0.35 else _close(corners, rng), rng)


def _triangle(rng: Generator) -> Polyline:
    apex = rng.uniform(0, 1) + 1j * rng.uniform(0.45, 1.7)
    return _by_hand(_close(np.array([0, 1, apex]), rng), rng)


def _star(rng: Generator) -> Polyline:
    if rng.random() < 0.5:
        return _by_hand(_close(np.exp(0.8j * np.pi * np.arange(5)), rng), rng, 0.13)
    tips = rng.choice([4, 5, 5, 5, 6, 7, 8])
    radii = np.tile([1, rng.uniform(0.3, 0.6)], tips)
    return _by_hand(_close(radii * np.exp(1j * np.pi * np.arange(2 * tips) / tips), rng), rng, 0.07)


def _letter(rng: Generator) -> Polyline:
    u = np.linspace(0, 1, 40)
    half, whole = np.exp(1j * np.pi * u), np.exp(2j * np.pi * u)
    stem = rng.uniform(2, 4.5)
    bowl = np.exp(1j * rng.uniform(2.6, 4.4) * u) - 1
    letters = (
        np.r_[bowl[::-1], -bowl * rng.uniform(0.7, 1.3)],  # S
        np.r_[half, half * rng.uniform(0.7, 1.2) - 2],  # 3
        np.r_[1 - 1j * stem, half],  # J
        np.r_[1 - 1j * stem, whole],  # P
        np.r_[half, 1],  # D
        np.r_[whole - 1, (1 - whole.conj()) * rng.uniform(0.6, 1.2)],  # 8
        _by_hand(np.array([0, 1, 1j * stem / 3, 1 + 1j * stem / 3]), rng, 0.12),  # Z
        _by_hand(np.array([-1j * stem / 2, 1j, -1, 0.4]), rng, 0.12),  # 4
    )
    letter: Polyline = letters[rng.integers(len(letters))]
    return letter.real * rng.uniform(0.7, 1.4) + 1j * letter.imag


def _object(rng: Generator) -> Polyline:
    angle = np.linspace(0, 2 * np.pi, 140)
    half = np.exp(0.5j * angle)
    petals = np.abs(np.sin(angle * rng.integers(3, 10) / 2))
    notch = 13 * np.cos(angle) - 5 * np.cos(2 * angle) - 2 * np.cos(3 * angle)
    objects = (
        16 * np.sin(angle) ** 3 + 1j * notch,  # heart
        np.r_[half, half[::-1].real + 1j * half.imag * rng.uniform(0.3, 0.6)],  # crescent
        (1 + rng.uniform(0.25, 1) * petals) * half**2,  # cloud or flower
        (1 + rng.uniform(0.3, 0.5) * np.cos(2 * angle) + 0.2 * np.cos(angle)) * half**2,  # pear
        _by_hand(_close(np.array([0, 1, 1 + 1j, 0.5 + 1.6j, 1j]), rng), rng),  # house
    )
    shape: Polyline = objects[rng.integers(len(objects))]
    return np.asarray(shape.real + 1j * shape.imag * rng.uniform(0.6, 1.3), dtype=complex)


def _blocks(rng: Generator) -> Polyline:
    """A skyline of boxes, as the outline of a car, a chair or a hat is."""
    count = rng.integers(2, 4)
    x = np.repeat(np.cumsum(rng.uniform(0.3, 1, count + 1)), 2)
    y = np.r_[0, np.repeat(rng.permutation([0.5, 1.1, 1.7])[:count], 2), 0]
    corners = x + 1j * y
    return _by_hand(_close(corners, rng) if rng.random() < 0.6 else corners, rng, 0.07)
