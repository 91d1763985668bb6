"""Generated drawings that are no person: scribbles, plain shapes and writing.

Without them every generated picture would be a person, and the few real scribbles would have to
teach that a tangle of lines is not hair.
"""

import string

import cv2
import numpy as np

from scribblescope.core.arrays import Floats
from scribblescope.pages.model import Pixels
from training.pictures.media import Rng

_SIDE = 520


def generate_doodle(rng: Rng) -> tuple[Pixels, bool]:
    """A picture, and whether its lines are controlled (class A1) rather than aimless (A0)."""
    page = np.full((_SIDE, _SIDE), 255, np.uint8)
    width, draw = int(rng.choice([1, 2, 2, 3, 4, 7])), rng.random()
    if draw < 0.06:
        word = "".join(rng.choice(list(string.ascii_letters + "0123 "), rng.integers(3, 9)))
        cv2.putText(page, word, (30, 280), cv2.FONT_HERSHEY_SIMPLEX, 2, (0,), width, cv2.LINE_AA)
        return page, True
    controlled = draw < 0.35
    paths = _draw_shapes(rng) if controlled else [_scribble(rng) for _ in range(rng.integers(1, 6))]
    if draw > 0.85:
        paths = hatch_evenly(rng)
    points = np.concatenate(paths)
    scale = 0.85 * _SIDE / np.ptp(points, axis=0).max()
    for path in paths:
        line = np.rint(8 * ((path - points.min(axis=0)) * scale + 0.07 * _SIDE)).astype(np.int32)
        cv2.polylines(page, [line], False, (int(rng.integers(110)),), width, cv2.LINE_AA, 3)
    return page, controlled


def hatch_evenly(rng: Rng) -> list[Floats]:
    """A patch of lines as even as ruling. Unlike a worksheet's, they are joined or end raggedly."""
    joined = rng.random() < 0.5
    levels = np.linspace(0, np.exp(rng.normal(0, 0.4)), int(np.exp(rng.uniform(1.8, 3.8))))
    ends = np.stack(np.broadcast_arrays([0.0, 1.0], levels[:, None]), axis=-1)
    ends[:, 1, 1] += rng.choice([0, 0.5]) * levels[1]
    ends += rng.normal(0, (0 if joined else rng.uniform(0.008, 0.04), 0.001), ends.shape)
    ends = _turned(rng, ends) if rng.random() < 0.4 else ends[..., :: rng.choice([1, -1])]
    return [ends.reshape(-1, 2)] if joined else list(ends)


def _wander(rng: Rng, count: int, bends: int) -> Floats:
    """A smooth random path of `count` points."""
    knots = rng.normal(0, 1, (max(bends, 2), 2)).astype(np.float32)
    return np.asarray(cv2.resize(knots, (2, count), interpolation=cv2.INTER_CUBIC))


def _turned(rng: Rng, path: Floats) -> Floats:
    angle = rng.uniform(0, 2 * np.pi)
    return path @ np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])


def _scribble(rng: Rng) -> Floats:
    """Loops, to-and-fro strokes or a roving line."""
    swings = int(np.exp(rng.uniform(0.7, 3.3)))
    count = 40 * swings
    if rng.random() < 0.25:
        return 0.7 * _wander(rng, count, 2 * swings) + rng.normal(0, 0.4, 2)
    phase = np.linspace(0, 2 * np.pi * swings, count)
    roundness = rng.choice([rng.uniform(0, 0.15), rng.uniform(0.3, 1)])
    path = np.column_stack([np.cos(phase), roundness * np.sin(phase)])
    path *= np.exp(0.25 * _wander(rng, count, 2 * swings)) * rng.uniform(0.3, 1)
    path += rng.uniform(0.1, 0.5) * _wander(rng, count, int(rng.integers(2, 6)))
    path += 0.06 * _wander(rng, count, 3 * swings)
    return _turned(rng, path) + rng.normal(0, 0.3, 2)


def _draw_shapes(rng: Rng) -> list[Floats]:
    """Rings and boxes: alone, one within another or strewn about, and sometimes with rays."""
    spread = rng.choice([0.08, 1.6])
    paths = []
    for number in range(rng.choice([1, 1, 2, 3, 5])):
        corners = int(rng.choice([3, 4, 4, 40, 40, 40]))
        turn = np.linspace(0, 2 * np.pi, corners + 1)
        outline = np.column_stack([np.cos(turn), np.sin(turn)]).astype(np.float32)
        path = cv2.resize(outline, (2, 160)) * (1, rng.uniform(0.5, 1)) * 0.75**number
        path += rng.uniform(0.01, 0.08) * _wander(rng, 160, 9)
        paths.append(_turned(rng, path) + rng.normal(0, spread, 2))
    if len(paths) == 1 and rng.random() < 0.3:
        centre = paths[0].mean(axis=0)
        roots = paths[0][:: rng.integers(8, 18)]
        paths += [np.array([at, at + (at - centre) * rng.uniform(0.4, 0.9)]) for at in roots]
    return paths
