"""What the network sees and what it answers. Training and prediction both go through here.

The network names a stroke's *shape*, which no rotation, mirror, size or direction changes. The
three things that Kellogg's classes add to shape are measured instead: the slant of a line, the
slant of to-and-fro passes, and whether the stroke is small enough to be a dot.
"""

import numpy as np

from scribblescope.core.arrays import Bools, Floats
from scribblescope.ink.geometry import Paths, Polyline, respace
from scribblescope.scribbles.kellogg import CLASSES

POINTS = 129

SHAPES = (
    (0,),
    (2, 3, 4),
    (5,),
    (6, 7, 8),
    *((number,) for number in range(9, 21)),
    (0,),
)
"""The classes behind each of the network's outputs."""

LINE, PASSES = 1, 3
COMPOUND = len(SHAPES) - 1  # different scribbles run together: as a whole, none of the twenty
SHAPE_OF = {number: shape for shape in range(COMPOUND) for number in SHAPES[shape]}

_CACHED_PATHS = 128  # the steps of resampling more no longer fit the processor's cache
_RAMP = np.linspace(-1, 1, POINTS, dtype=np.float32)
_SLANT_LIMIT = 22.5
_SLANT_SOFTNESS = {LINE: 1.2, PASSES: 2.5}  # degrees; passes scatter, so theirs is less sure
_SIZE_SOFTNESS = 0.12  # on a log scale: a stroke within a tenth of a dot's limit is unsure


def outline(paths: Paths) -> Polyline:
    """Reduce each path to (paths, POINTS) evenly spaced points, centred, at unit mean radius."""
    return np.concatenate([_outline(run) for run in paths.runs(_CACHED_PATHS)])


def _outline(paths: Paths) -> Polyline:
    # Jitter lengthens a path unevenly, so the spacing is redone once it is averaged out.
    points = respace(paths.resample(193), POINTS)
    points -= points.mean(axis=1, keepdims=True)
    xy = points.view(np.float64)
    xy *= 1 / np.maximum(np.sqrt(np.einsum("ij,ij->i", xy, xy) / POINTS), 1e-12)[:, None]
    return points.astype(np.complex64)


def pose(outlines: Polyline) -> Floats:
    """Turn each outline to one standard rotation, mirror and direction: (paths, 2, POINTS).

    A mirrored or reversed copy of a stroke therefore reaches the network as the same numbers.
    """
    points = outlines * np.exp(-0.5j * np.angle(np.sum(outlines**2, axis=1, keepdims=True)))
    posed = np.stack([points.real, points.imag], axis=1)
    x, y = posed[:, 0], posed[:, 1]
    radii = x * x + y * y
    posed *= np.copysign(1, np.sum(posed * radii[:, None], axis=2, keepdims=True))
    backwards = np.sum((radii + 0.3 * x + 0.1 * y) * _RAMP, axis=1) < 0
    posed[backwards] = posed[backwards, :, ::-1]
    return posed


def is_plain(outlines: Polyline, margin: float = 0) -> Bools:
    """Whether each outline is no longer than a turn and a half of a circle of its size."""
    plain: Bools = np.abs(np.diff(outlines)).sum(axis=1) < 3 * np.pi + margin
    return plain


def slants(outlines: Polyline) -> dict[int, Floats]:
    """Degrees from level, 0 to 90: of each outline's long axis, and of its prevailing travel."""
    # Squaring a direction doubles its angle, so that there and back count as the same.
    doubled = {LINE: outlines**2, PASSES: np.diff(outlines) ** 2}
    return {
        shape: np.abs(np.angle(directions.sum(axis=1), deg=True)) / 2
        for shape, directions in doubled.items()
    }


def to_classes(shapes: Floats, outlines: Polyline) -> Floats:
    """Share the probabilities of shapes (paths, shapes) among the 21 classes: (paths, 21)."""
    result = np.zeros((len(shapes), len(CLASSES)))
    for shape, numbers in enumerate(SHAPES):
        if len(numbers) == 1:
            result[:, numbers[0]] += shapes[:, shape]
    for shape, slant in slants(outlines).items():
        upright = _soft_step((slant - 90 + _SLANT_LIMIT) / _SLANT_SOFTNESS[shape])
        level = _soft_step((_SLANT_LIMIT - slant) / _SLANT_SOFTNESS[shape])
        shares = np.stack([upright, level, np.maximum(1 - upright - level, 0)], axis=1)
        result[:, SHAPES[shape]] = shapes[:, shape, None] * shares
    return result


def dot_probability(sizes_in_dots: Floats) -> Floats:
    return _soft_step(-np.log(np.maximum(sizes_in_dots, 1e-6)) / _SIZE_SOFTNESS)


def _soft_step(values: Floats) -> Floats:
    """The logistic function: a boundary that a measurement near it may be on either side of."""
    return 0.5 + 0.5 * np.tanh(values / 2)
