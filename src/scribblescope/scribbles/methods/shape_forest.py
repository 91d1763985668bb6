"""`shape-forest`: a random forest on 16 plain measurements of a stroke's shape."""

from typing import Any

import numpy as np

from scribblescope.core.arrays import Floats, Ints
from scribblescope.ink.dots import sizes_in_dots
from scribblescope.ink.geometry import Paths, Polyline
from scribblescope.learning.learners import forest_scores, learn_forest
from scribblescope.learning.method import State, estimator, setting
from scribblescope.scribbles.methods.base import StrokeMethod, as_single
from scribblescope.scribbles.shapes import LINE, PASSES, outline, slants

_SHARP = np.radians(100)


@estimator
class ShapeForest(StrokeMethod):
    """The simple method that a network has to beat."""

    name = "shape-forest"
    source = "This project"
    gives_probabilities = True

    trees: int = setting(300, least=1, most=100_000)

    def _prepare(self, sample: Any) -> Floats:
        drawing = as_single(sample)
        paths = Paths.of_strokes(drawing.strokes)
        size = min(sizes_in_dots([drawing], paths)[0], 2)  # only a dot depends on its size
        return np.array([size, *measure_shape(outline(paths)[0])])

    def _learn(self, samples: list[Floats], labels: Ints) -> State:
        return learn_forest(np.array(samples), labels, trees=self.trees, depth=0, seed=self.seed)

    def _scores(self, samples: list[Floats]) -> Floats:
        return forest_scores(self.state_, np.array(samples))


def measure_shape(points: Polyline) -> list[float]:
    """15 measurements of an outline, which is centred and has a mean radius of 1."""
    steps = np.diff(points[::2])
    turns = np.angle(steps[1:] * steps[:-1].conj())
    bends = np.abs(turns[1:] + turns[:-1])  # a corner may fall between two points
    sides = np.sign(turns[np.abs(turns) > 0.1])
    radii, length = np.abs(points), np.abs(steps).sum()
    progress = np.linspace(-1, 1, len(points))
    slant = slants(points[None])
    measurements = {
        "length": length,
        "gap between the ends": abs(points[-1] - points[0]),
        "elongation": abs(np.mean(points**2)),
        "slant of the long axis": slant[LINE][0],
        "slant of the travel": slant[PASSES][0],
        "how parallel the travel is": abs(np.sum(steps**2)) / (np.sum(np.abs(steps) ** 2) or 1),
        "net turning": abs(turns.sum()),
        "total turning": np.abs(turns).sum(),
        "sharpest bend": bends.max(),
        "sharp bends": np.count_nonzero(bends > _SHARP),
        "changes of side": np.count_nonzero(np.diff(sides)),
        "crossings": _count_crossings(points[::2]),
        "spread of the radius": radii.std(),
        "trend of the radius": abs(np.mean(radii * progress)),
        "drift of the centre": abs(np.mean(points * progress)),
    }
    return [float(value) for value in measurements.values()]


def _count_crossings(points: Polyline) -> int:
    # Two steps cross if the ends of each lie on opposite sides of the other.
    sides = (np.diff(points).conj()[:, None] * (points - points[:-1, None])).imag
    straddles = sides[:, :-1] * sides[:, 1:] < -1e-9
    return int(np.triu(straddles & straddles.T, 2).sum())
