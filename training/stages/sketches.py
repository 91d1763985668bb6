"""Lay real strokes out as scribbles, shapes, designs and pictures, whose labels are then exact.

A path is complex, x + iy with y down, and a drawing is about one unit across.
"""

from dataclasses import replace

import numpy as np
from scipy.interpolate import make_interp_spline

from scribblescope.ink.geometry import Polyline, extent, respace
from scribblescope.scribbles.synthesis.augmentation import distort, to_unit_size, turn_and_mirror
from scribblescope.scribbles.synthesis.generator import generate_path
from scribblescope.stages.definitions import KIND_NAMES, KINDS
from training.figures.doodles import hatch_evenly
from training.pictures.media import Rng
from training.stages.data import count_votes
from training.stages.strokes import Mark, Sketch, Stock, is_outline

_KIND_SHARES = (0.07, 0.19, 0.18, 0.17, 0.08, 0.08, 0.06, 0.17)
_SCRIBBLE, _SHAPE, _DESIGN, _PICTURE = np.eye(4)
_NO_KIND = np.zeros(len(KINDS))
_DOWN = 1j


class Sketcher:
    def __init__(self, stock: Stock, rng: Rng) -> None:
        self._stock, self._rng = stock, rng

    def sketch(self) -> Sketch:
        """One drawing of any stage."""
        shares = {
            self.scribble: 0.135,
            self.even_hatching: 0.015,
            self.sweeps: 0.07,
            self.shapes: 0.08,
            self.design: 0.09,
            self.jumble: 0.04,
            self.picture: 0.14,
            self.attempt: 0.2,
            lambda: self._pick(self._stock.children): 0.1,
            lambda: self._pick(self._stock.unjudged): 0.13,
        }
        sketch = list(shares)[self._rng.choice(len(shares), p=list(shares.values()))]()
        return sketch if sketch.exact else replace(sketch, marks=self._bend(sketch.marks))

    def scribble(self) -> Sketch:
        """One to four kinds, apart or over one another, and now and then a sheet full of them."""
        rng = self._rng
        count = rng.choice([1, 2, 3, 4], p=[0.45, 0.35, 0.14, 0.06])
        kinds = rng.choice(KIND_NAMES, count, replace=False, p=_KIND_SHARES)
        spread, full = rng.uniform(0.08, 0.45), rng.random() < 0.15
        marks = []
        for kind in [*kinds] * (rng.integers(2, 7) if full else 1):
            marks += _move(self._scribble_of(kind), rng.uniform(0.45, 1), self._offset(spread))
        return Sketch(marks, _SCRIBBLE)

    def even_hatching(self) -> Sketch:
        paths = [points @ (1, 1j) for points in hatch_evenly(self._rng)]
        return Sketch([_mark(path, "hatching") for path in paths], _SCRIBBLE, exact=True)

    def sweeps(self) -> Sketch:
        """A few loose passes of the whole arm, which enclose areas only by chance."""
        rng = self._rng
        marks = []
        for _ in range(rng.choice([1, 1, 1, 2, 2, 3])):
            count = rng.integers(4, 16)
            swerves = rng.normal(rng.normal(0, 0.7), rng.uniform(0.8, 1.6), count)
            steps = rng.uniform(0.25, 1, count) * np.exp(
                1j * (np.cumsum(swerves) + rng.uniform(0, 7))
            )
            knots = np.cumsum(steps)
            knots -= rng.random() * np.linspace(knots[0], knots[-1], count)  # an arm comes back
            path = make_interp_spline(np.arange(count), knots)(
                np.linspace(0, count - 1, 12 * count)
            )
            path = to_unit_size(path) * rng.uniform(0.6, 1) + self._offset(0.15)
            if not is_outline(200 * path):
                marks.append(_mark(path, "roving"))
        if not marks or rng.random() < 0.35:
            marks += _move(self._scribble_of("lines"), 1, self._offset(0.2))
        return Sketch(marks, _SCRIBBLE)

    def shapes(self) -> Sketch:
        """A cross, or outlines that stand apart, perhaps with a slight stray mark."""
        rng = self._rng
        if rng.random() < 0.1:
            way = np.exp(1j * (rng.choice([0, np.pi / 4]) + rng.normal(0, 0.12, 2))) * (1, 1j)
            arms = [
                self._line(-one * rng.uniform(0.3, 0.5), one * rng.uniform(0.3, 0.5)) for one in way
            ]
            return Sketch(arms, _SHAPE)
        count = rng.choice([1, 2, 3, 4], p=[0.7, 0.15, 0.1, 0.05])
        cells = rng.permutation([0, 1, 1j, 1 + 1j, 2, 2 + 1j])[:count] * 1.25
        marks = [self._outline(rng.uniform(0.5, 1), at + self._offset(0.05)) for at in cells]
        if count == 1 and rng.random() < 0.4:
            marks = [Mark(self._blob(), _NO_KIND)]
            cells[0] = 0
        if rng.random() < 0.3:
            stray = self._scribble_of(rng.choice(["dots", "dots", "lines", "hatching", "roving"]))
            marks += _move(stray, rng.uniform(0.1, 0.4), cells[0] + self._offset(0.35))
            return Sketch(marks, 0.85 * _SHAPE + 0.1 * _DESIGN + 0.05 * _SCRIBBLE)
        return Sketch(marks, _SHAPE)

    def design(self) -> Sketch:
        """An outline with parts added, or else lines put together without one."""
        rng = self._rng
        if rng.random() < 0.12:
            return Sketch(self._radial() if rng.random() < 0.4 else self._ladder(), _DESIGN)
        body = self._outline(1, 0)
        marks, rim = [body], respace(body.path[None], 80)[0]
        additions = (self._legs, self._rays, self._inside, self._bars, self._adjoin, self._adjoin)
        for _ in range(rng.choice([1, 2, 3], p=[0.55, 0.33, 0.12])):
            marks += self._pick(additions)(rim)
        return Sketch(marks, _DESIGN)

    def jumble(self) -> Sketch:
        """A picture's parts put together wrongly: as much detail, and nothing to recognise."""
        while True:
            marks = self._pick(self._stock.players).marks
            body, *parts = sorted(marks, key=lambda mark: -extent(mark.path))
            if 2 <= len(parts) <= 9 and is_outline(body.path):
                break
        rim = turn_and_mirror(body.path - body.path.mean(), self._rng)
        moved = [Mark(rim, body.kinds)]
        for part in parts:
            at = self._pick(rim) * self._pick([1, 1, self._rng.random()])
            path = turn_and_mirror(part.path - part.path[0], self._rng)
            if (path.mean() * at.conjugate()).real < 0:  # outward, so as not to make a tangle
                path = -path
            moved.append(Mark(path + at, part.kinds))
        return Sketch(moved, 0.85 * _DESIGN + 0.1 * _PICTURE + 0.05 * _SCRIBBLE)

    def picture(self) -> Sketch:
        """A Quick, Draw! picture, sometimes in a scene or with a scribble beside it."""
        rng = self._rng
        first = self._pick(self._stock.players)
        marks, draw = _to_unit(first.marks), rng.random()
        if draw < 0.07:
            for at in rng.permutation([-1.1, 1.1, -1.1j, 1 - 1j])[: rng.integers(1, 4)]:
                other = _to_unit(self._pick(self._stock.players).marks)
                marks += _move(other, rng.uniform(0.5, 1), at)
        if draw < 0.03 or draw > 0.92:
            beside = 0.65 * np.exp(2j * np.pi * rng.random())
            marks += _move(_to_unit(self.scribble().marks), rng.uniform(0.3, 0.8), beside)
        return Sketch(marks, 0.96 * _PICTURE + 0.04 * _DESIGN, first.prompt)

    def attempt(self) -> Sketch:
        """A picture as a young child might manage it, with parts left out and out of place.

        It may or may not be recognisable, so its stage is not known.
        """
        rng = self._rng
        whole = self._pick(self._pick([self._stock.players] * 2 + [self._stock.children]))
        body, *parts = sorted(_to_unit(whole.marks), key=lambda mark: -extent(mark.path))
        kept, slip = rng.uniform(0.4, 1.2), rng.uniform(0, 0.1)
        marks = []
        for mark in [body, *(part for part in parts if rng.random() < kept)]:
            path, size = mark.path, extent(mark.path)
            if size:
                bent = (
                    distort(path, rng, rng.uniform(0.5, 3)) * size * np.exp(rng.normal(0, 2 * slip))
                )
                path = bent - bent.mean() + path.mean()
            marks.append(Mark(path + self._offset(slip), mark.kinds))
        return Sketch(marks, count_votes(""))

    def _scribble_of(self, kind: str) -> list[Mark]:
        rng = self._rng
        if kind == "dots":
            taps = [self._offset(0.3) for _ in range(int(np.exp(rng.uniform(0.5, 3.6))))]
            return [_mark(np.array([at, at + self._offset(0.008)]), kind) for at in taps]
        count = int(np.exp(rng.uniform(0, 2.5))) if kind == "lines" else rng.choice([1, 1, 1, 2])
        way, aligned = np.exp(2j * np.pi * rng.random()), rng.random() < 0.5
        marks = []
        for _ in range(count):
            if kind != "lines" and rng.random() < 0.3:
                path = generate_path(int(rng.choice(KINDS[KIND_NAMES.index(kind)].classes)), rng)
            else:
                path = turn_and_mirror(self._pick(self._stock.scribbles[kind]), rng)
            path = distort(path, rng, rng.uniform(0.5, 2.5))
            if kind == "lines" and aligned:
                path *= way * np.exp(1j * (rng.normal(0, 0.15) - np.angle(path[-1] - path[0])))
            size, at = (rng.uniform(0.25, 1), self._offset(0.28)) if count > 1 else (1, 0)
            marks.append(_mark(path * size + at, kind))
        return marks

    def _outline(self, size: float, at: complex) -> Mark:
        path = distort(self._pick(self._stock.outlines), self._rng, self._rng.uniform(0, 2.5))
        return Mark(path * size * 1j ** self._rng.integers(4) + at, _NO_KIND)

    def _blob(self) -> Polyline:
        """A closed outline with lobes, dents and corners, whose ends may miss each other."""
        rng = self._rng
        count = rng.integers(4, 14)
        turns = rng.normal(np.arange(count), 0.25) * 2 * np.pi / count
        knots = np.exp(1j * turns) * (1 - rng.uniform(0.2, 0.75) * rng.random(count) ** 2)
        knots = np.repeat(knots, rng.choice([1, 1, 2], count))  # a doubled knot is a corner
        knots = np.append(knots, knots[0] + self._offset(0.05))
        path = make_interp_spline(np.arange(len(knots)), knots, k=2)
        return distort(turn_and_mirror(path(np.linspace(0, len(knots) - 1, 150)), rng), rng, 2.5)

    def _line(self, start: complex, end: complex) -> Mark:
        while True:
            path = to_unit_size(self._pick(self._stock.scribbles["lines"]))
            chord = path[-1] - path[0]
            if abs(chord) > 0.9 and np.abs(((path - path[0]) / chord).imag).max() < 0.13:
                return _mark(start + (path - path[0]) / chord * (end - start), "lines")

    def _legs(self, rim: Polyline) -> list[Mark]:
        rng = self._rng
        way = self._pick([_DOWN, _DOWN, _DOWN, -_DOWN, 1, -1])
        roots, length = rim[(rim / way).real > 0.3 * (rim / way).real.max()], rng.uniform(0.25, 1.3)
        return [
            self._line(at, at + (way + at * rng.random()) * length * rng.uniform(0.7, 1.1))
            for at in rng.choice(roots, rng.integers(1, 8))
        ]

    def _rays(self, rim: Polyline) -> list[Mark]:
        length = self._rng.uniform(0.4, 2.5)
        return [
            self._line(at, at * (1 + length * self._rng.uniform(0.6, 1.1)) + self._offset(0.04))
            for at in rim[:: self._rng.integers(4, 18)]
        ]

    def _inside(self, rim: Polyline) -> list[Mark]:
        rng = self._rng
        room = np.abs(rim).min()
        if rng.random() < 0.5:
            sizes = room * rng.uniform(0.6, 1.6) * 0.5 ** np.arange(rng.choice([1, 1, 2]))
            return [self._outline(size, self._offset(0.03)) for size in sizes]
        places = rng.choice(rim, rng.choice([1, 4, 5, 7, 9]), replace=False)  # two would be eyes
        return [
            self._outline(rng.uniform(0.08, 0.22), at * rng.uniform(0.2, 0.75)) for at in places
        ]

    def _bars(self, rim: Polyline) -> list[Mark]:
        """Stripes, a grid, or a mandala's spokes."""
        rng = self._rng
        if rng.random() < 0.35:
            ways = np.exp(1j * np.linspace(0, np.pi, rng.integers(2, 5), endpoint=False))
            bars = [(way, 0.0) for way in ways]
        else:
            ways = rng.permutation([1, 1j])[: rng.choice([1, 1, 2])]
            bars = [
                (way, at) for way in ways for at in np.linspace(-1, 1, rng.integers(3, 9))[1:-1]
            ]
        marks = []
        for way, at in bars:
            turned = rim / way
            level = (at + rng.normal(0, 0.05)) * np.abs(turned.imag).max()
            across = turned[np.argsort(np.abs(turned.imag - level))[:8]].real
            ends = np.array([across.min(), across.max() + 0.01]) * rng.uniform(0.9, 1.25, 2)
            marks.append(self._line(*(ends + 1j * level) * way))
        return marks

    def _adjoin(self, rim: Polyline) -> list[Mark]:
        marks = []
        for at in self._rng.choice(rim, self._rng.choice([1, 1, 1, 2, 3, 5]), replace=False):
            part = self._outline(self._rng.uniform(0.2, 0.9), 0).path
            touching = part[(part / at).real.argmin()] * self._pick([1, 1, 0.9, 0.5])
            marks.append(Mark(part - touching + at, _NO_KIND))
        return marks

    def _radial(self) -> list[Mark]:
        turns = np.linspace(0, 2 * np.pi, self._rng.integers(7, 16), endpoint=False)
        ends = np.exp(1j * self._rng.normal(turns, 0.12)) * self._rng.uniform(0.5, 1, len(turns))
        return [self._line(self._offset(0.03), end) for end in ends]

    def _ladder(self) -> list[Mark]:
        rng = self._rng
        width, way = rng.uniform(0.15, 0.8), self._pick([1, 1j])
        rails = np.linspace(0, width, rng.integers(1, 4)) * 1j
        rungs = rng.normal(np.linspace(0.05, 0.95, rng.integers(4, 10)), 0.015)
        ends = [(at, at + 1) for at in rails] + [(at - 0.03j, at + 1.1j * width) for at in rungs]
        return [
            self._line(way * a + self._offset(0.02), way * b + self._offset(0.02)) for a, b in ends
        ]

    def _bend(self, marks: list[Mark]) -> list[Mark]:
        """The same drawing by a less steady hand, perhaps mirrored."""
        rng = self._rng
        points = distort(np.concatenate([mark.path for mark in marks]), rng, rng.uniform(0, 2))
        points = -points.conj() if rng.random() < 0.5 else points
        ends = np.cumsum([len(mark.path) for mark in marks])[:-1]
        slip = rng.uniform(0, 0.012)
        return [
            Mark(path + self._offset(slip), mark.kinds)
            for path, mark in zip(np.split(points, ends), marks, strict=True)
        ]

    def _offset(self, spread: float) -> complex:
        return complex(*self._rng.normal(0, spread, 2))

    def _pick(self, choices):
        return choices[self._rng.integers(len(choices))]


def _mark(path: Polyline, kind: str) -> Mark:
    return Mark(path, np.eye(len(KINDS))[KIND_NAMES.index(kind)])


def _move(marks: list[Mark], size: float, at: complex) -> list[Mark]:
    return [Mark(mark.path * size + at, mark.kinds) for mark in marks]


def _to_unit(marks: list[Mark]) -> list[Mark]:
    points = np.concatenate([mark.path for mark in marks])
    size = 1 / (extent(points) + 1e-9)
    return _move(marks, size, -size * points.mean())
