"""Measure how well a picture shows a drawing, and whether it shows paper."""

from dataclasses import dataclass

import cv2
import numpy as np

from scribblescope.pages.model import Pixels
from scribblescope.pages.pixels import (
    count_greys,
    darkest_channel,
    find_level,
    resize,
    sample_grey,
    square,
)

_SIDE = 600  # at which a figure is measured, at most
_PROBE = 1.5  # pixels of further blur, whose effect shows how much there was already
_FIRMEST = 0.997  # the share of the pixels that are fainter than the firmest marks


@dataclass(frozen=True, slots=True)
class Quality:
    """`paper` is the ground's grey level, and `contrast` the share of its light that the firmest
    marks take. `blur` is how far their edges spread, in pixels, and `side` is the longer side.
    """

    paper: float
    contrast: float
    blur: float
    side: int


def measure_quality(figure: Pixels) -> Quality:
    """Measure a figure, cropped from its page as it was taken."""
    side = max(figure.shape[:2])
    factor = -(-side // _SIDE)
    small = resize(figure, *(length // factor for length in figure.shape[1::-1]))
    grey, paper = darkest_channel(small), find_level(sample_grey(small, 5), 0.75)
    soft = cv2.GaussianBlur(grey.astype(np.float32), (0, 0), 0.6)
    sharp, softer = map(_find_steepest, (soft, cv2.GaussianBlur(soft, (0, 0), _PROBE)))
    # An edge blurred by s has a slope in proportion to 1 / s, and blurs add as squares do.
    blur = _PROBE / max((sharp / (softer + 1e-6)) ** 2 - 1, 0.01) ** 0.5
    around = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, square(max(grey.shape) // 12))
    contrast = find_level(1 - (grey[::2] + np.float32(1)) / (around[::2] + np.float32(1)), _FIRMEST)
    return Quality(paper, contrast, blur * factor, side)


def shows_paper(page: Pixels) -> bool:
    """Whether the ground varies as real paper under real light does.

    A screen's is one exact colour, give or take JPEG's ripples beside the lines. So is that of a
    scan that was bleached white, which therefore cannot be told from a screen.
    """
    counts = count_greys(page, max(page.shape) // 200 + 1)
    ground = int(np.convolve(counts, np.ones(9), "same").argmax())
    near = counts[max(0, ground - 16) : ground + 17]
    return bool(np.sort(near)[-2:].sum() < 0.7 * near.sum())


def _find_steepest(grey: cv2.typing.MatLike) -> float:
    slopes = cv2.magnitude(cv2.Sobel(grey, -1, 1, 0)[::2], cv2.Sobel(grey, -1, 0, 1)[::2])
    return find_level(slopes, _FIRMEST)
