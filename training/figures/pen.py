"""An unsteady pen, which remembers the part of the body that each of its lines belongs to."""

from dataclasses import dataclass, field
from typing import Any, TypeVar

import cv2
import numpy as np
from numpy.typing import ArrayLike

from scribblescope.core.arrays import Floats
from scribblescope.figures.evidence import PARTS
from scribblescope.pages.model import Pixels

T = TypeVar("T")


@dataclass(frozen=True)
class Line:
    points: Floats
    parts: tuple[str, ...]
    opaque: bool = False  # hides what was drawn under it
    fill: str = ""  # "solid", "grey", "hatched" or "checked"
    visible: bool = True


@dataclass
class Pen:
    """`tremor` is 0 for a sure hand and 1 for a three-year-old's. `facts` is what was drawn:
    item codes to pass or fail (None where a scorer might go either way), and measured ratios."""

    rng: np.random.Generator
    tremor: float
    lines: list[Line] = field(default_factory=list)
    facts: dict[str, float | None] = field(default_factory=dict)

    def between(self, low: float, high: float) -> float:
        return float(self.rng.uniform(low, high))

    def chance(self, share: float) -> bool:
        return bool(self.rng.random() < share)

    def pick(self, *options: T) -> T:
        return options[self.rng.integers(len(options))]

    def draw(self, points: ArrayLike, *parts: str, **options: Any) -> None:
        """Draw through the points, with a wobble and a slip in proportion to the line's size."""
        path = np.asarray(points, float)
        steps = np.r_[0, np.cumsum(np.hypot(*np.diff(path, axis=0).T) + 1e-9)]
        size = float(np.ptp(path, axis=0).max())
        at = np.union1d(steps, np.linspace(0, steps[-1], 24))
        path = np.column_stack([np.interp(at, steps, axis) for axis in path.T])
        for waves, height in ((1.0, 0.055), (2.7, 0.02), (7, 0.006)):
            phase = at[:, None] / (size + 1e-6) * waves * self.rng.uniform(1.5, 4, 2)
            reach = height * (0.15 + self.tremor) * min(size, size**0.5 * 0.7)
            path = path + reach * np.sin(phase + self.rng.uniform(0, 7, 2))
        slip = self.rng.normal(0, 0.035 * self.tremor**2 * min(size, 0.7), 2)
        self.lines.append(Line(path + slip, parts, **options))

    def ring(
        self, centre: ArrayLike, width: float, height: float, *parts: str, **options: Any
    ) -> None:
        """An oval of these half-axes, which an unsure hand leaves open or overshoots."""
        start = self.between(0, 7)
        turn = 2 * np.pi + self.between(-0.5, 1) * self.tremor
        spiral = np.linspace(1, 1 + self.between(-0.16, 0.16) * self.tremor, 28)[:, None]
        self.draw(
            centre + arc((0, 0), width, height, start, start + turn) * spiral, *parts, **options
        )

    def mark(self, point: ArrayLike, part: str) -> None:
        """Note where a joint is, without drawing it."""
        self.lines.append(Line(np.array([point, point], float), (part,), visible=False))

    def judge(self, code: str, value: float, low: float, high: float = np.inf) -> None:
        """Pass an item whose ratio lies between two limits; one close to a limit is left open."""
        close = any(abs(np.log(value / limit)) < 0.07 for limit in (low, high) if limit < np.inf)
        self.facts[code] = None if close else low < value < high
        self.facts[f"ratio_{code}"] = float(np.log(value))


def arc(centre: ArrayLike, width: float, height: float, start: float, end: float) -> Floats:
    """Part of an oval. Angles are radians, clockwise from the right, since y points down."""
    angles = np.linspace(start, end, 28)
    return centre + np.column_stack([width * np.cos(angles), height * np.sin(angles)])


def toward(angle: float) -> Floats:
    return np.array([np.cos(angle), np.sin(angle)])


def rounded(points: ArrayLike, passes: int = 2) -> Floats:
    """Cut a path's corners, keeping its ends (Chaikin's method)."""
    path = np.asarray(points, float)
    for _ in range(passes):
        cuts = np.stack([0.8 * path[:-1] + 0.2 * path[1:], 0.2 * path[:-1] + 0.8 * path[1:]], 1)
        path = np.vstack([path[0], cuts.reshape(-1, 2), path[-1]])
    return path


def tube(spine: Floats, widths: ArrayLike) -> Floats:
    """The outline of a limb: down one side of its spine and back up the other."""
    direction = np.gradient(spine, axis=0)
    normal = direction[:, ::-1] * (1, -1) / (np.hypot(*direction.T)[:, None] + 1e-9)
    reach = np.interp(np.linspace(0, 1, len(spine)), np.linspace(0, 1, np.size(widths)), widths)
    return np.vstack([spine + normal * reach[:, None], (spine - normal * reach[:, None])[::-1]])


def render(pen: Pen, side: int = 480) -> tuple[Pixels, Floats]:
    """Returns the page, and rows of (x, y, index in PARTS) for points along its lines."""
    lean = pen.rng.normal(0, 0.03 + 0.1 * pen.tremor, (2, 2)) * (1 - np.eye(2))
    matrix = (np.eye(2) + lean) * (pen.pick(1, -1), 1)
    waves, phase = pen.rng.normal(0, 2, (2, 2, 2)), pen.rng.uniform(0, 7, (2, 2))
    sway = 0.012 + 0.04 * pen.tremor  # no child's figure is symmetric
    paths = [
        line.points @ matrix + sway * np.sin(line.points @ waves + phase[:, None]).sum(axis=0)
        for line in pen.lines
    ]
    everything = np.concatenate(paths)
    low, high = everything.min(axis=0), everything.max(axis=0)
    scale = 0.86 * side / (high - low).max()
    page = np.full((side, side), 255, np.uint8)
    width = int(pen.pick(1, 1, 2, 2, 3, 4, 6) if pen.tremor > 0.4 else pen.pick(1, 1, 1, 2, 2, 3))
    sketchy = width == 1 and pen.chance(0.5)
    places = [np.empty((0, 3))]
    for line, path in zip(pen.lines, paths, strict=True):
        points = (path - (low + high) / 2) * scale + side / 2
        fixed = [np.rint(points * 16).astype(np.int32)]
        if line.opaque or line.fill:
            inside = cv2.fillPoly(np.zeros_like(page), fixed, (1,), shift=4) > 0
            np.copyto(page, _texture(line.fill, side, pen), where=inside)
        if line.visible:
            cv2.polylines(page, fixed, False, (0,), width, cv2.LINE_AA, 4)
        if line.visible and sketchy and np.ptp(points, axis=0).max() > side / 8:
            for start in range(0, len(points) - 2, 3):  # a pencil that goes over its line again
                again = fixed[0][start : start + 5] + pen.rng.integers(-26, 27, (1, 2), np.int32)
                cv2.polylines(page, [again], False, (pen.between(0, 190),), 1, cv2.LINE_AA, 4)
        for part in line.parts:
            places.append(np.column_stack([points, np.full(len(points), PARTS.index(part))]))
    return page, np.concatenate(places)


def _texture(fill: str, side: int, pen: Pen) -> Pixels:
    page = np.full((side, side), {"solid": 0, "grey": 150}.get(fill, 255), np.uint8)
    if fill in ("hatched", "checked"):
        step, slant = pen.between(3, 12), pen.between(-side, side)
        for start in np.arange(-side, 2 * side, step):
            end = int(start + slant + pen.between(-25, 25)), side
            cv2.line(page, (int(start), 0), end, (pen.between(0, 130),), 1, cv2.LINE_AA)
    return np.minimum(page, page.T) if fill == "checked" else page
