"""The preprocessing and augmentation of the thesis (Vaitkevicius 2019, sections 3.2 and 3.3)."""

from typing import Any, ClassVar

import numpy as np
from numpy.random import Generator

from scribblescope.core.arrays import Floats, Ints
from scribblescope.ink.geometry import Polyline, extent, to_path
from scribblescope.learning.method import estimator, setting
from scribblescope.scribbles.kellogg import SLANTED
from scribblescope.scribbles.methods.base import StrokeMethod, as_single

LENGTH = 500
_SLIGHT_DEGREES = (-5, -3, 0, 3, 5)


def normalise(path: Polyline) -> Polyline:
    """Centre the bounding box on 0, and scale its longer side to run from -1 to 1."""
    centre = complex(path.real.max() + path.real.min(), path.imag.max() + path.imag.min()) / 2
    return (path - centre) * (2 / (extent(path) or 1))


def fix_length(path: Polyline, length: int = LENGTH) -> Polyline:
    """Cut both ends equally, or repeat both end points equally, to reach `length` points."""
    return path[np.clip(np.arange(length) - (length - len(path)) // 2, 0, len(path) - 1)]


def angle_vector(path: Polyline) -> Floats:
    """The direction of the step to each point, -1 to 1 for a whole turn; 0 where none is taken."""
    steps = np.diff(path, prepend=path[..., :1])
    angles: Floats = np.angle(steps + 0j) / np.pi  # adding 0 turns -0, whose angle is pi, into 0
    return angles


def augment_path(path: Polyline, class_id: int, rng: Generator) -> Polyline:
    """One mirrored and rotated copy: by any whole degree, or slightly if slant sets the class."""
    mirrors = (path, path.conj(), -path.conj(), -path)
    if class_id in SLANTED:
        path, degrees = mirrors[rng.integers(4)], rng.choice(_SLIGHT_DEGREES)
    else:
        path, degrees = mirrors[rng.integers(3)], rng.integers(360)
    return normalise(path * np.exp(1j * np.radians(degrees)))


@estimator
class ThesisMethod(StrokeMethod):
    source: ClassVar[str] = "Vaitkevicius (2019), section 3"

    augment: int = setting(0, most=1000)
    """Copies to add of each training stroke. The thesis made 21 of each."""

    def _prepare(self, sample: Any) -> Polyline:
        return normalise(to_path(as_single(sample).strokes[0]))

    def _augmented(self, paths: list[Polyline], labels: Ints) -> tuple[list[Polyline], Ints]:
        """Add the copies. This happens within `fit`, so none can reach the test side of a split."""
        rng, classes = np.random.default_rng(self.seed), list(self.kellogg_classes())
        copies = [
            augment_path(path, classes[label], rng)
            for _ in range(self.augment)
            for path, label in zip(paths, labels, strict=True)
        ]
        return paths + copies, np.tile(labels, self.augment + 1)


def angle_features(paths: list[Polyline]) -> Floats:
    """(strokes, 500): the input of the SVM and the forest."""
    return angle_vector(np.array([fix_length(path) for path in paths])).astype(np.float32)


ANGLE_GUESS = "The angle is taken as the direction of each step, after padding."
