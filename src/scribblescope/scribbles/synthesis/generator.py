"""Generated strokes of every class, with the unevenness of a hand.

They teach the model the classes' outlines and fill the rare ones. They never measure its accuracy.
"""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from scribblescope.core.arrays import Floats
from scribblescope.ink.geometry import Paths, Polyline, arc_length, respace
from scribblescope.ink.model import Stroke
from scribblescope.scribbles.kellogg import DOT
from scribblescope.scribbles.shapes import SHAPE_OF, SHAPES, outline, slants
from scribblescope.scribbles.synthesis.augmentation import distort, to_unit_size, turn_and_mirror
from scribblescope.scribbles.synthesis.other_shapes import draw_other, round_corners

TAU = 2 * np.pi


def generate_stroke(
    class_id: int,
    rng: Generator,
    *,
    size: float = 200.0,
    centre: tuple[float, float] = (300.0, 300.0),
) -> Stroke:
    """Generate a stroke of one class, `size` pixels across, sampled at 120 Hz."""
    if class_id == DOT:
        path = np.cumsum(rng.normal(0, 0.3, 3) + 1j * rng.normal(0, 0.3, 3))
    else:
        path = generate_path(class_id, rng)
        path = to_unit_size(_set_slant(path, class_id, rng)) * size
    t = np.arange(len(path)) * 1000 / 120
    return Stroke(path.real + centre[0], path.imag + centre[1], t=t)


def generate_path(class_id: int, rng: Generator) -> Polyline:
    """Generate a unit-size path with the shape of one class (not the dot), at any slant."""
    path = to_unit_size(_DRAWERS[SHAPES[SHAPE_OF[class_id]][0]](rng))
    tremor = _wander(rng, len(path), 25) + 1j * _wander(rng, len(path), 25)
    path = distort(path + tremor * rng.uniform(0, 0.005), rng, rng.uniform(0, 1))
    if class_id not in (19, 20) and rng.random() < 0.2:  # the flick of a pen that lifts
        path = np.append(path, path[-1] + rng.uniform(0.01, 0.06) * np.exp(1j * TAU * rng.random()))
    return turn_and_mirror(path, rng)


def _set_slant(path: Polyline, class_id: int, rng: Generator) -> Polyline:
    shape = SHAPE_OF[class_id]
    if len(SHAPES[shape]) == 1:
        return path
    wanted = (90, 0, 45)[SHAPES[shape].index(class_id)]
    turns = np.exp(1j * np.radians(np.arange(0, 180, 2)))
    misses = np.abs(slants(outline(Paths.of([path])) * turns[:, None])[shape] - wanted)
    turned: Polyline = path * rng.choice(turns[misses < 10])
    return turned


def _wander(rng: Generator, count: int, knots: float) -> Floats:
    """Smooth noise of about unit spread that changes course some `knots` times."""
    values = rng.normal(size=int(knots) + 3)
    at = np.linspace(0, knots, count) + rng.random()
    index = at.astype(int)
    blend = (1 - np.cos(np.pi * (at - index))) / 2
    noise: Floats = values[index] * (1 - blend) + values[index + 1] * blend
    return noise


def _spread(rng: Generator, low: float, high: float) -> float:
    """A number between two limits, small ones as likely as large ones on a log scale."""
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def _phase(rng: Generator, turns: float) -> Floats:
    return np.linspace(0, TAU * turns, int(28 * turns) + 36)


def _oval(path: Polyline, rng: Generator, flattest: float = 0.5) -> Polyline:
    path = path * np.exp(1j * TAU * rng.random())
    return np.asarray(path.real + 1j * path.imag * rng.uniform(flattest, 1), dtype=complex)


def _bend(path: Polyline, angle: float) -> Polyline:
    """Curve the x axis of a path through `angle` radians in all."""
    radius = np.ptp(path.real) / angle
    return np.asarray(radius * np.exp(1j * (path.real - 1j * path.imag) / radius), dtype=complex)


def _crossings(path: Polyline) -> int:
    points = respace(path[None], 100)[0]
    sides = (np.diff(points).conj()[:, None] * (points - points[:-1, None])).imag
    straddles = sides[:, :-1] * sides[:, 1:] < -1e-18
    return int(np.triu(straddles & straddles.T, 2).sum())


def _line(rng: Generator) -> Polyline:
    u = np.linspace(0, 1, 30)
    bow = rng.uniform(0, 0.045) * np.sin(np.pi * u)
    return u + 1j * (bow + rng.uniform(0, 0.012) * _wander(rng, 30, rng.uniform(2, 6)))


def _arc(rng: Generator) -> Polyline:
    if rng.random() < 0.25:  # a U
        u = np.linspace(-1, rng.uniform(0.8, 1), 50)
        return u + 1j * rng.uniform(0.3, 1.8) * np.abs(u) ** rng.uniform(2, 3.2)
    sweep = rng.uniform(1.1, 4.9)
    return _oval(np.exp(1j * np.linspace(0, sweep, 50)), rng, 0.55 if sweep > 2 else 0.85)


def _to_and_fro(rng: Generator, width: float) -> Polyline:
    """Passes of length 2 along x, within a band about `width` wide."""
    passes = int(_spread(rng, 3, 36))
    ends = (-1.0) ** np.arange(passes + 1) * (1 - rng.uniform(0, 0.45) * rng.random(passes + 1))
    width = min(width, 0.07 * passes)
    drift = rng.random()
    across = width * (drift * np.linspace(0, 1, passes + 1) + (1 - drift) * rng.random(passes + 1))
    path = np.interp(np.linspace(0, passes, 14 * passes + 1), range(passes + 1), ends + 1j * across)
    bow = np.sin(np.linspace(0, np.pi * passes, len(path))) * _wander(rng, len(path), passes)
    result: Polyline = path + 1j * bow * rng.uniform(0, 0.07)
    return result


def _passes(rng: Generator) -> Polyline:
    path = _to_and_fro(rng, _spread(rng, 0.08, 1.8))
    return path + rng.normal(0, 0.4) * path.imag


def _wiper(rng: Generator) -> Polyline:
    return _bend(_to_and_fro(rng, _spread(rng, 0.06, 0.4)), rng.uniform(1.0, 3.8))


def _rove(rng: Generator, bends: float, sharpness: float) -> tuple[Polyline, Floats]:
    count = int(12 * bends) + 30
    turning = _wander(rng, count, bends) * sharpness * bends / count
    return np.cumsum(np.exp(1j * np.cumsum(turning))), turning


def _roving_open(rng: Generator) -> Polyline:
    while True:
        path, turning = _rove(rng, rng.uniform(7, 18), rng.uniform(1.2, 2.2))
        both_ways = min(turning[turning > 0].sum(), -turning[turning < 0].sum())
        if both_ways > 3.5 and not _crossings(path):
            return path


def _roving_enclosing(rng: Generator) -> Polyline:
    while True:
        if rng.random() < 0.5:
            path, _ = _rove(rng, rng.uniform(9, 30), rng.uniform(2.2, 3.8))
        else:
            count = int(_spread(rng, 9, 45))
            corners = rng.uniform(-1, 1, count) + 1j * rng.uniform(-1, 1, count)
            path = round_corners(corners, rng.uniform(0.15, 0.5))
        if _crossings(path) >= 3:
            return path


def _zigzag(rng: Generator) -> Polyline:
    passes = int(_spread(rng, 4, 32))
    unevenness = rng.uniform(0, 0.25)
    advance = np.cumsum(np.exp(rng.normal(0, unevenness, passes + 1))) * _spread(rng, 0.35, 3.6)
    taper = np.linspace(1, _spread(rng, 0.4, 1), passes + 1)
    swing = (-1.0) ** np.arange(passes + 1) * np.exp(rng.normal(0, unevenness, passes + 1)) * taper
    u = np.linspace(0, passes, 12 * passes + 1)
    style = rng.random()
    eased = np.floor(u) + (1 - np.cos(np.pi * (u % 1))) / 2
    if style < 0.12:  # arcades, round on one side and pointed on the other
        eased = np.floor(u) + np.where(np.floor(u) % 2, (u % 1) ** 2, 1 - (1 - u % 1) ** 2)
    across = np.interp(eased if style < 0.55 else u, range(passes + 1), swing)
    path = np.interp(u, range(passes + 1), advance) + rng.normal(0, 0.3) * across + 1j * across
    return _bend(path, rng.uniform(0.01, 1) * min(2, np.ptp(advance) / 4))


def _single_loop(rng: Generator) -> Polyline:
    while True:
        if rng.random() < 0.5:
            u = np.linspace(-rng.uniform(2.4, 4.2), rng.uniform(2.4, 4.2), 70)
            along = rng.uniform(0.2, 0.6) * u - np.sin(u)
            path: Polyline = along + 1j * np.cos(u) * _spread(rng, 0.5, 1.8)
        else:  # a round loop between straight tails
            loop = np.exp(1j * np.linspace(0, rng.uniform(4.1, 5.6), 44))
            tail = np.linspace(0, 1, 14)[1:]
            reach = abs(np.tan(np.angle(loop[-1]) / 2)) + rng.uniform(1.3, 4, 2)
            path = np.r_[
                1 - 1j * reach[0] * tail[::-1], loop, loop[-1] * (1 + 1j * reach[1] * tail)
            ]
            path = _oval(path, rng, 0.6)
        if _crossings(path) == 1:
            return path


def _coil(rng: Generator, turns: float, advance: float) -> Polyline:
    """Turns of radius about 1 whose centre moves on by `advance` with each."""
    phase = _phase(rng, turns)
    count = len(phase)
    radius = np.exp(rng.uniform(0, 0.22) * _wander(rng, count, turns))
    taper = np.linspace(1, _spread(rng, 0.3, 1) if turns > 4 else 1, count)
    pace = taper * np.exp(rng.uniform(0, 0.3) * _wander(rng, count, turns))
    loops = radius * taper * (np.sin(phase) + 1j * np.cos(phase) * _spread(rng, 0.8, 2.4))
    path = np.cumsum(pace) * advance * turns / count + loops + rng.normal(0, 0.2) * loops.imag
    return _bend(path, rng.uniform(0.01, 1) * min(3, advance * turns / 8))


def _loops(rng: Generator) -> Polyline:
    return _coil(rng, int(_spread(rng, 2, 14)) + rng.uniform(-0.08, 0.15), rng.uniform(1.6, 3.2))


def _spread_circles(rng: Generator) -> Polyline:
    turns = _spread(rng, 5, 22)
    return _coil(rng, turns, rng.uniform(max(0.35, 3.2 / turns), 1.15))


def _spiral(rng: Generator) -> Polyline:
    turns = _spread(rng, 1.7, 8)
    phase = _phase(rng, turns)
    inner = rng.uniform(0, 0.25)
    radius = inner + (1 - inner) * (phase / phase[-1]) ** rng.uniform(0.8, 1.5)
    radius += _wander(rng, len(phase), 3 * turns) * rng.uniform(0, 0.13) / turns
    return _oval(radius * (np.exp(1j * phase) + rng.uniform(0, 0.25)), rng)


def _rings(rng: Generator, radius: Floats, phase: Floats, scatter: float) -> Polyline:
    turns = phase[-1] / TAU
    centre = _wander(rng, len(phase), 1.5 * turns) + 1j * _wander(rng, len(phase), 1.5 * turns)
    return _oval(radius * np.exp(1j * phase) + scatter * centre, rng)


def _overlaid_circle(rng: Generator) -> Polyline:
    turns = _spread(rng, 5, 22)
    phase = _phase(rng, turns)
    sweep = np.abs(np.cos(np.linspace(0, rng.uniform(1.5, 5), len(phase))))
    radius = np.clip(0.15 + 0.8 * sweep + 0.15 * _wander(rng, len(phase), turns), 0.08, None)
    return _rings(rng, radius, phase, rng.uniform(0.08, 0.2))


def _circumference(rng: Generator) -> Polyline:
    turns = _spread(rng, 1.9, 12)
    phase = _phase(rng, turns)
    radius = 1 + rng.uniform(0.01, 0.1) * _wander(rng, len(phase), 2 * turns)
    return _rings(rng, radius, phase, rng.uniform(0.01, 0.09))


def _crossed_circle(rng: Generator) -> Polyline:
    while True:
        phase = np.linspace(-rng.uniform(0.22, 0.6), TAU + rng.uniform(0.22, 0.6), 80)
        # Each end leaves the ring outwards, or one cuts inwards across the other.
        slopes = rng.uniform(0.2, 0.75), rng.uniform(-0.1, 0.75)
        ends = [np.logaddexp(0, 6 * (0.4 - away)) / 6 for away in (phase, TAU - phase)]
        radius = 1 + slopes[0] * ends[0] + slopes[1] * ends[1]
        radius += (slopes[0] - slopes[1]) * 0.4 * phase / TAU
        path = _oval(radius * np.exp(1j * phase), rng)
        if _crossings(path) == 1 and sum(slopes) > 0.45:
            return path


def _circle(rng: Generator) -> Polyline:
    turns = 1 + (rng.uniform(-0.08, 0.22) if rng.random() < 0.7 else rng.normal(0, 0.01))
    phase = _phase(rng, turns)
    radius = 1 + rng.uniform(0, 0.06) * _wander(rng, len(phase), 5)
    radius += rng.uniform(0, 0.2) * rng.random() * phase / TAU
    return _oval(radius * np.exp(1j * phase), rng, 0.35)


def _other(rng: Generator) -> Polyline:
    path = draw_other(rng)
    even: Polyline = respace(path[None], int(14 * arc_length(to_unit_size(path))[-1]) + 60)[0]
    return even


_DRAWERS: dict[int, Callable[[Generator], Polyline]] = {
    0: _other,
    2: _line,
    5: _arc,
    6: _passes,
    9: _wiper,
    10: _roving_open,
    11: _roving_enclosing,
    12: _zigzag,
    13: _single_loop,
    14: _loops,
    15: _spiral,
    16: _overlaid_circle,
    17: _circumference,
    18: _spread_circles,
    19: _crossed_circle,
    20: _circle,
}
