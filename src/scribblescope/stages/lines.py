"""A drawing's lines, apart from their colour, the paper and the light."""

from collections.abc import Sequence

import cv2
import numpy as np

from scribblescope.core.arrays import Floats
from scribblescope.pages.model import Pixels
from scribblescope.pages.pixels import find_level, shrink, square

_SIDE = 260
_BROAD = 0.15  # of the longer side: dense hatching is narrower, and a shadow wider
_MARGIN = 0.065  # of the lines' longer side


def find_lines(pixels: Pixels, widest: float) -> tuple[Floats, Pixels]:
    """The share of the light that a grey or RGB picture's lines take, and the picture without them.

    A line is any mark narrower than `widest`, which is a share of the longer side.
    """
    closed = cv2.morphologyEx(pixels, cv2.MORPH_CLOSE, square(round(widest * max(pixels.shape))))
    ground = np.asarray(closed, np.uint8)
    return darken(pixels, cv2.split(ground)).max(axis=0), ground


def darken(pixels: Pixels, ground: Sequence[cv2.typing.MatLike | float]) -> Floats:
    """The share of each channel's light that is lost, as (channels, rows, columns)."""
    one = np.float32(1)
    channels = zip(cv2.split(pixels), ground, strict=True)
    return np.array([1 - (channel + one) / (under + one) for channel, under in channels])


def trace_lines(pixels: Pixels) -> Pixels:
    """The lines alone, black on white and with an even margin, whatever they were drawn with."""
    lines, _ = find_lines(shrink(pixels, _SIDE), _BROAD)
    grain = 2 * find_level(lines, 0.3)
    firm = find_level(lines[lines >= 0.5 * find_level(lines, 0.998)], 0.75)
    ink = ((lines - grain) / max(firm - grain, 0.03)).clip(0, 1)
    ink = ((ink - 0.1) / 0.9).clip(min=0)
    left, top, width, height = cv2.boundingRect((ink > 0.4).view(np.uint8))
    side = max(width, height)
    if side > 0.5 * max(ink.shape):  # a dot or two are left as small as they are
        pads = [(round(max(_MARGIN * side, (0.65 * side - n) / 2)),) for n in (height, width)]
        ink = np.pad(ink[top : top + height, left : left + width], pads)
    return np.asarray(255 - 255 * ink, np.uint8)
