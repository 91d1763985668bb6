"""What the figure methods share."""

from dataclasses import dataclass
from typing import Any, Self

import cv2
import numpy as np

from scribblescope.core.arrays import Floats
from scribblescope.core.errors import InputError
from scribblescope.figures.goodenough import CODES
from scribblescope.figures.inputs import read_source
from scribblescope.figures.result import FigureScore
from scribblescope.figures.scorer import load_scorer, name_version
from scribblescope.learning.method import Method, estimator
from scribblescope.pages.model import Pixels
from scribblescope.pages.pixels import shrink, to_grey
from scribblescope.pages.tones import even_out, split_layers

PAPER = "Rakhmanov (2020)"

_SIDE = 448


@dataclass(frozen=True, eq=False)
class FigureSample:
    """What a method is given of a page, both to learn from and to answer.

    `picture` is the figure that the shipped model found, upright, in firm grey lines on white.
    `score` and `items` (51,) are that model's. Every method and fold shares the work done on it.
    """

    picture: Pixels
    score: int
    items: Floats

    @classmethod
    def from_score(cls, shipped: FigureScore) -> Self:
        picture = to_grey(even_out(split_layers(shrink(shipped.source, _SIDE))))
        items = np.array([shipped.items.get(code, 0) for code in CODES])
        return cls(picture, shipped.score or 0, items)

    def resized(self, width: int, height: int) -> Pixels:
        """The figure, cropped to its ink and stretched to a size, as in the paper."""
        x, y, w, h = cv2.boundingRect((self.picture < 160).astype(np.uint8))
        cropped = self.picture[y : y + h, x : x + w] if w else self.picture
        return np.asarray(cv2.resize(cropped, (width, height), interpolation=cv2.INTER_AREA))


def as_sample(source: Any) -> FigureSample:
    if isinstance(source, FigureSample):
        return source
    pages = list(read_source(source))
    if len(pages) != 1:
        raise InputError(f"a sample is one page, but this has {len(pages)}")
    return FigureSample.from_score(load_scorer(None).score_page(pages[0]))


@estimator
class FigureMethod(Method):
    """A sample is one page: a file, a Pillow image, an array or a recorded Drawing."""

    def fed_by(self) -> str:
        return name_version()

    def _prepare(self, sample: Any) -> Any:
        return self._describe(as_sample(sample))

    def _describe(self, sample: FigureSample) -> Any:
        raise NotImplementedError
