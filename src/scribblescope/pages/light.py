"""Divide out the light and the paper's tint, leaving only what was put on the paper."""

from dataclasses import dataclass

import cv2
import numpy as np

from scribblescope.core.arrays import Bools, Floats
from scribblescope.pages.model import Pixels
from scribblescope.pages.pixels import shrink, square, to_grey

_SIDE = 320  # at which the bare paper is estimated
_WIDEST_LINE = 13  # pixels at that size
_COARSE_SIDE = 64


@dataclass(frozen=True, slots=True, eq=False)
class Marks:
    """How much light each pixel takes away, from 0 for bare paper to 255.

    `shade` is in luminance. `strength` also counts colour, so that yellow crayon shows.
    `noise` is the most that bare paper reaches in `strength`, and `ruling` is the strength of any
    printed lines that were taken off.
    """

    shade: Pixels
    strength: Pixels
    noise: float
    ruling: float = 0


def estimate_paper(pixels: Pixels) -> Pixels:
    """What the page would look like with nothing drawn on it, shadows included, at a small size."""
    # Closing removes lines but keeps a shadow's edge sharp, which a blur would not.
    paper = cv2.morphologyEx(shrink(pixels, _SIDE), cv2.MORPH_CLOSE, square(_WIDEST_LINE))
    coarse = shrink(paper, _COARSE_SIDE)
    filled = _fill_basins(coarse)
    depth = np.atleast_3d(cv2.subtract(filled, coarse) / (filled + 1.0)).max(axis=2)
    if depth.max() > 0.15:
        coloured = cv2.dilate((depth > 0.08).astype(np.uint8), square(3))
        size = paper.shape[1::-1]
        inside = cv2.resize(coloured, size, interpolation=cv2.INTER_NEAREST) > 0
        paper[inside] = cv2.max(paper, cv2.resize(filled, size))[inside]
    # Erring toward the dark side of an edge leaves no false line along it.
    paper = cv2.erode(paper, square(3))
    if np.quantile(paper[::4, ::4], 0.25) > 250:  # a scan has no shadows: all that is dark is ink
        return np.full_like(paper, 255, np.uint8)
    return np.asarray(paper, np.uint8)


def flatten_light(pixels: Pixels, paper: Pixels) -> Marks:
    """Compare each pixel with the bare paper at its place."""
    if paper.min() < 255:
        pixels = np.asarray(cv2.divide(pixels, cv2.resize(paper, pixels.shape[1::-1]), scale=255))
    shade = strength = 255 - to_grey(pixels)
    if pixels.ndim == 3:
        red, green, blue = cv2.split(cv2.blur(pixels, (3, 3)))  # colour is noisier than light
        strength = cv2.max(shade, 255 - cv2.min(cv2.min(red, green), blue))
    sample = cv2.blur(strength, (3, 3))[::5, ::5]
    if paper.min() < 255 and (table := _find_table(paper)).any():
        margin = cv2.dilate(table.view(np.uint8), square(3))
        sheet = 1 - cv2.resize(margin, pixels.shape[1::-1], interpolation=cv2.INTER_NEAREST)
        if sheet.mean() > 0.1:
            shade, strength, sample = shade * sheet, strength * sheet, sample[sheet[::5, ::5] > 0]
    low, middle = np.quantile(sample, [0.1, 0.4])  # even a full page is 40% bare
    floor = np.full_like(strength, round(middle))
    return Marks(
        np.asarray(cv2.subtract(shade, floor)),
        np.asarray(cv2.subtract(strength, floor)),
        noise=4 * float(middle - low),
    )


def could_be_shadow(ratio: Floats, tint: float) -> Bools:
    """Whether colours (..., channels), over the lit paper's, could be that paper in shade.

    A shadow leaves some light, and changes the channels' balance by less than `tint`.
    """
    return np.asarray(
        (ratio.max(axis=-1) > 0.25) & (np.ptp(ratio, axis=-1) < tint * ratio.mean(axis=-1))
    )


def _find_table(paper: Pixels) -> Bools:
    """Where the background is no shade of the paper that fills the middle of the picture."""
    coarse = np.atleast_3d(shrink(paper, 2 * _COARSE_SIDE)) + np.float32(1)
    rows, columns = (slice(length // 4, length - length // 4) for length in coarse.shape[:2])
    ratio = coarse / np.median(coarse[rows, columns], axis=(0, 1))
    table = ~could_be_shadow(ratio, 0.6) & (ratio.min(axis=2) < 0.6)
    count, labels = cv2.connectedComponents(table.view(np.uint8))
    rim = np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])
    return np.asarray(table & (np.bincount(rim, minlength=count) > 0.08 * len(rim))[labels])


def _fill_basins(picture: Pixels) -> Pixels:
    """Raise each dark area to the level of its rim, unless it runs out to the border.

    A coloured-in shirt is surrounded by paper, whereas a shadow comes in from outside.
    """
    # A figure that only touches the border must not drain through the point of contact.
    picture = picture.copy()
    for edge in (picture[:1], picture[-1:], picture[:, :1], picture[:, -1:]):
        edge[:] = cv2.morphologyEx(edge.copy(), cv2.MORPH_CLOSE, square(_COARSE_SIDE // 4))
    level = picture.copy()
    level[1:-1, 1:-1] = 255
    while not np.array_equal(lower := cv2.max(cv2.erode(level, square(3)), picture), level):
        level = np.asarray(lower)
    return level
