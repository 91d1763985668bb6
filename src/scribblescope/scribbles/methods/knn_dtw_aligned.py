"""`knn-dtw-aligned`: nearest neighbours by DTW, once what DTW cannot forgive is taken away.

Plain DTW tells two strokes of one class apart by their sampling rate, direction, mirror and
rotation. Here strokes are resampled by arc length and turned to a standard pose, and each
reference is tried in every direction and mirror.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scribblescope.core.arrays import Floats, Ints
from scribblescope.ink.dots import sizes_in_dots
from scribblescope.ink.geometry import Paths, Polyline, respace
from scribblescope.learning.method import State, estimator, setting
from scribblescope.scribbles.dtw.distances import dtw_matrix
from scribblescope.scribbles.kellogg import DOT, SLANTED
from scribblescope.scribbles.methods.base import StrokeMethod, as_single
from scribblescope.scribbles.shapes import SHAPE_OF, SHAPES, outline, to_classes

_POINTS = 32
_BAND = 5
_QUERIES_AT_ONCE = 512
_BARRED = 2.0  # added to the log distance of a class that the stroke's slant or size rules out

Sample = tuple[Polyline, bool]  # the outline, and whether it is as small as a dot


@estimator
class KnnDtwAligned(StrokeMethod):
    name = "knn-dtw-aligned"
    source = "This project"
    holds_samples = True

    k: int = setting(2, least=1)
    """A class's distance is the mean over its k nearest strokes."""

    def predict_by_k(self, X: Sequence[Any], ks: Sequence[int]) -> list[NDArray[Any]]:
        """The predictions for several k, from one search."""
        return [self.classes_[s.argmax(axis=1)] for s in self._scores_by_k(self.prepare(X), ks)]

    def _prepare(self, sample: Any) -> Sample:
        return as_outline(sample)

    def _learn(self, samples: list[Sample], labels: Ints) -> State:
        list(self.kellogg_classes())
        outlines = np.array([shape for shape, _ in samples])
        return {"outlines": np.stack([outlines.real, outlines.imag]), "labels": labels}

    def _scores(self, samples: list[Sample]) -> Floats:
        scores: Floats = self._scores_by_k(samples, [self.k])[0]
        return scores

    def _scores_by_k(self, samples: list[Sample], ks: Sequence[int]) -> Floats:
        outlines = np.array([shape for shape, _ in samples])
        numbers = np.array(list(self.kellogg_classes()))
        # Turning a horizontal line upright makes it a vertical one, so the slanted classes share
        # their references, and the query's own slant then says which of them it may be.
        shapes = np.array([SHAPE_OF.get(number, -1) for number in numbers])
        scores = np.empty((len(ks), len(samples), len(numbers)))
        for rows, distances in aligned_distances(outlines, self.state_["outlines"]):
            for place, shape in enumerate(shapes):
                own = np.sort(distances[:, shapes[self.state_["labels"]] == shape], axis=1)
                scores[:, rows, place] = [-np.log(own[:, :k].mean(axis=1) + 1) for k in ks]
        allowed = to_classes(np.ones((len(samples), len(SHAPES))), outlines)[:, numbers]
        scores -= _BARRED * np.where(np.isin(numbers, SLANTED), 1 - allowed, 0)
        if DOT in numbers:
            small = np.array([is_dot for _, is_dot in samples])
            others = scores[:, :, numbers != DOT].max(axis=2)
            scores[:, :, numbers == DOT] = (others + np.where(small, _BARRED, -_BARRED))[..., None]
        return scores


def as_outline(sample: Any) -> Sample:
    drawing = as_single(sample)
    paths = Paths.of_strokes(drawing.strokes)
    return outline(paths)[0], bool(sizes_in_dots([drawing], paths)[0] < 1)


def aligned_distances(outlines: Polyline, stored: Floats) -> Iterator[tuple[slice, Floats]]:
    """Yield some rows of `outlines`, and their distances to each stored one in its best view.

    `stored` holds the x and the y of outlines: (2, references, points).
    """
    plain = stored[0] + 1j * stored[1]
    views = [plain, plain.conj(), plain[:, ::-1], plain[:, ::-1].conj()]
    references = _describe(np.concatenate(views))
    for at in range(0, len(outlines), _QUERIES_AT_ONCE):
        rows = slice(at, at + _QUERIES_AT_ONCE)
        distances = dtw_matrix(_describe(outlines[rows]), references, band=_BAND)
        yield rows, distances.reshape(len(distances), len(views), -1).min(axis=1)


def _describe(outlines: Polyline) -> list[Floats]:
    """Per outline, (points, channels): position, heading and turning, starting on the left."""
    steps = np.diff(outlines)
    turns = np.angle(steps[:, 1:] * steps[:, :-1].conj())
    turns = np.pad(turns, ((0, 0), (1, 0))).reshape(len(turns), _POINTS, -1)
    start = outlines[:, :12].mean(axis=1, keepdims=True)
    points = respace(outlines * np.exp(-1j * np.angle(start)), _POINTS + 1)
    radius = np.abs(outlines[:, 1:]).reshape(turns.shape).mean(axis=2)
    middles = (points[:, 1:] + points[:, :-1]) / 2
    bend, spin = np.abs(turns).sum(axis=2), (np.sin(turns)).sum(axis=2)
    channels = [
        0.4 * middles.real,
        0.4 * middles.imag,
        radius,
        np.log1p(bend) * 1.5,
        np.arcsinh(spin),
    ]
    return list(np.stack(channels, axis=2))
