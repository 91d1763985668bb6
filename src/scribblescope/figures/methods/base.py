"""What the figure methods share."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np

from scribblescope.core.errors import InputError
from scribblescope.figures.inputs import read_source
from scribblescope.figures.result import FigureScore
from scribblescope.figures.scorer import clean_picture, load_scorer
from scribblescope.learning.method import Method, estimator
from scribblescope.pages.model import Pixels

PAPER = "Rakhmanov (2020)"


@dataclass(eq=False)
class FigureSample:
    """A cleaned figure, black on white. Every method and fold shares the work done on it."""

    picture: Pixels

    @cached_property
    def shipped(self) -> FigureScore:
        return load_scorer(None).score_page(self.picture)

    def resized(self, width: int, height: int) -> Pixels:
        """The figure, cropped to its ink and stretched to a size, as in the paper."""
        x, y, w, h = cv2.boundingRect((self.picture < 200).astype(np.uint8))
        cropped = self.picture[y : y + h, x : x + w] if w else self.picture
        return np.asarray(cv2.resize(cropped, (width, height), interpolation=cv2.INTER_AREA))


def as_sample(source: Any) -> FigureSample:
    if isinstance(source, FigureSample):
        return source
    pages = list(read_source(source))
    if len(pages) != 1:
        raise InputError(f"a sample is one page, but this has {len(pages)}")
    return FigureSample(clean_picture(pages[0]))


@estimator
class FigureMethod(Method):
    """A sample is one page: a file, a Pillow image, an array or a recorded Drawing."""

    def _prepare(self, sample: Any) -> Any:
        return self._describe(as_sample(sample))

    def _describe(self, sample: FigureSample) -> Any:
        raise NotImplementedError
