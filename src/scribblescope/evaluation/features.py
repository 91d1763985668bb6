"""Transformers that turn strokes or pages into rows of numbers, for any scikit-learn classifier."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from scribblescope.core.arrays import Floats
from scribblescope.core.errors import InputError
from scribblescope.evaluation.comparison.choosing import make_method
from scribblescope.ink.geometry import Paths
from scribblescope.scribbles.methods.thesis import angle_features

_OUTLINE_POINTS = 32


class _Features(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """It learns nothing, so a sample's row never depends on the other samples."""

    kind: str
    _KINDS: ClassVar[Mapping[str, Callable[[list[Any]], Any]]]

    def fit(self, X: Iterable[Any], y: Any = None) -> Self:
        return self

    def transform(self, X: Iterable[Any]) -> Floats:
        """(samples, features)."""
        if self.kind not in self._KINDS:
            raise InputError(f"kind must be one of {', '.join(self._KINDS)}, not {self.kind!r}")
        return np.asarray(self._KINDS[self.kind](list(X)), dtype=np.float64)

    def __sklearn_is_fitted__(self) -> bool:
        return True


def _outline(samples: list[Any]) -> Floats:
    points = Paths.of(make_method("scribbles", "svm").prepare(samples)).resample(_OUTLINE_POINTS)
    return np.hstack([points.real, points.imag])


class StrokeFeatures(_Features):
    """A row for each stroke: a Stroke, an array of (points, 2), or a Drawing of one stroke.

    Args:
        kind: "shape" gives the 16 measurements that `shape-forest` uses, such as turning.
            "outline" gives the x and then the y of 32 evenly spaced points, scaled to -1 to 1.
            "angles" gives the thesis's 500 directions, where -1 to 1 is a whole turn.

    Example:
        >>> make_pipeline(StrokeFeatures(), RandomForestClassifier()).fit(strokes, labels)
    """

    _KINDS: ClassVar = {
        "shape": lambda samples: make_method("scribbles", "shape-forest").prepare(samples),
        "outline": _outline,
        "angles": lambda samples: angle_features(make_method("scribbles", "svm").prepare(samples)),
    }

    def __init__(self, kind: str = "shape") -> None:
        self.kind = kind


class PageFeatures(_Features):
    """A row for each page: a file, a Pillow image, an array or a Drawing.

    Both kinds describe the figure that the shipped model finds on the page, and take the backbone.

    Args:
        kind: "hog" gives the 1,980 gradient histograms that `hog-svm` uses. "items" gives what
            `default` uses: the shipped scorer's total, and its probability for each of the 51
            items, shifted and scaled.

    Example:
        >>> make_pipeline(PageFeatures("items"), LogisticRegression()).fit(pages, years)
    """

    _KINDS: ClassVar = {
        "hog": lambda samples: make_method("figures", "hog-svm").prepare(samples),
        "items": lambda samples: make_method("figures", "default").prepare(samples),
    }

    def __init__(self, kind: str = "hog") -> None:
        self.kind = kind

    @property
    def uses_shipped(self) -> bool:
        return self.kind == "items"
