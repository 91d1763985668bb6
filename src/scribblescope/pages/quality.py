"""Measure how well a picture shows a drawing, and whether it shows paper."""

from dataclasses import dataclass

import cv2
import numpy as np

from scribblescope.pages.model import Pixels
from scribblescope.pages.pixels import resize, to_grey, to_rgb

_SIDE = 600  # at which a figure is measured, at most
_PROBE = 1.5  # pixels of further blur, whose effect shows how much there was already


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
    red, green, blue = cv2.split(to_rgb(small))
    grey = cv2.min(cv2.min(red, green), blue)  # so that yellow counts
    paper = float(np.quantile(to_grey(small)[::5, ::5], 0.75))
    soft = cv2.GaussianBlur(grey.astype(np.float32), (0, 0), 0.6)
    sharp, softer = (
        _find_strongest(cv2.magnitude(cv2.Sobel(one, -1, 1, 0), cv2.Sobel(one, -1, 0, 1)))
        for one in (soft, cv2.GaussianBlur(soft, (0, 0), _PROBE))
    )
    # An edge blurred by s has a slope in proportion to 1 / s, and blurs add as squares do.
    blur = _PROBE / max((sharp / (softer + 1e-6)) ** 2 - 1, 0.01) ** 0.5
    around = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((max(grey.shape) // 12 | 1,) * 2))
    contrast = _find_strongest(1 - (grey + np.float32(1)) / (around + np.float32(1)))
    return Quality(paper, contrast, blur * factor, side)


def shows_paper(page: Pixels) -> bool:
    """Whether the ground varies as real paper under real light does.

    A screen's is one exact colour, give or take JPEG's ripples beside the lines. So is that of a
    scan that was bleached white, which therefore cannot be told from a screen.
    """
    step = max(page.shape) // 200 + 1
    counts = np.bincount(to_grey(np.ascontiguousarray(page[::step, ::step])).ravel(), minlength=256)
    ground = int(np.convolve(counts, np.ones(9), "same").argmax())
    near = counts[max(0, ground - 16) : ground + 17]
    return bool(np.sort(near)[-2:].sum() < 0.7 * near.sum())


def _find_strongest(values: cv2.typing.MatLike) -> float:
    return float(np.sort(values[::2], axis=None)[int(0.997 * values[::2].size)])
