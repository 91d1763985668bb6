"""Turn and crop pictures. A box is in fractions of its picture."""

from typing import TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray

from scribblescope.core.errors import InputError
from scribblescope.pages.model import Box, Pixels
from scribblescope.pages.pixels import find_level, resize, sample_grey, shrink, square, to_grey
from scribblescope.pages.tones import split_layers

T = TypeVar("T", bound=np.generic)

WHOLE: Box = (0, 0, 1, 1)

_WHITE = 252


def rotate(picture: Pixels, degrees: int) -> Pixels:
    """Turn a picture clockwise by a multiple of a right angle."""
    if degrees not in (0, 90, 180, 270):
        raise InputError(f"rotation must be 0, 90, 180 or 270, not {degrees!r}")
    return np.ascontiguousarray(np.rot90(picture, -int(degrees) // 90))


def crop_pixels(pixels: NDArray[T], box: Box) -> NDArray[T]:
    """The part of a picture inside (left, top, right, bottom)."""
    if len(box) != 4 or not (0 <= box[0] < box[2] <= 1 and 0 <= box[1] < box[3] <= 1):
        raise InputError(f"crop must be left, top, right and bottom, each 0 to 1, not {box!r}")
    left, top, right, bottom = (np.array(box) * (pixels.shape[1::-1] * 2)).astype(int)
    return pixels[top : max(bottom, top + 1), left : max(right, left + 1)]


def widen(box: Box, shape: tuple[int, ...], share: float) -> Box:
    """Add a margin of `share` of the box's longer side, as far as a picture of `shape` allows."""
    size = np.array(shape[1::-1])
    margin = share * (np.subtract(box[2:], box[:2]) * size).max() / size
    left, top, right, bottom = (np.r_[-margin, margin] + box).clip(0, 1).tolist()
    return left, top, right, bottom


def trim_margins(pixels: Pixels) -> Pixels:
    """A photo without the white page that a scanning app or a word processor has put it on."""
    step = max(pixels.shape) // 400 + 1
    tinted = sample_grey(pixels, step) < _WHITE
    if tinted.all():
        return pixels
    spans = []
    for share in tinted.mean(axis=1), tinted.mean(axis=0):
        full = np.flatnonzero(share > 0.8 * share.max())
        if len(full) < max(0.25 * len(share), 3):
            return pixels
        spans.append(slice(full[0], full[-1] + 1))
    rows, columns = spans
    # No drawing is an exact rectangle, filled out to its corners, with next to nothing around it.
    inside = tinted[rows, columns]
    rim = np.concatenate([inside[0], inside[-1], inside[:, 0], inside[:, -1]])
    around = tinted.sum() - inside.sum()
    if inside.size == tinted.size or min(inside.mean(), rim.mean()) < 0.97:
        return pixels
    if around > 0.01 * tinted.size:
        return pixels
    return pixels[tuple(slice((span.start + 1) * step, (span.stop - 1) * step) for span in spans)]


def find_extent(pixels: Pixels) -> Box:
    """A generous box round a page's clearer marks, for when no model can find the figure."""
    scale = min(1, 320 / max(pixels.shape))
    small = resize(pixels, *(round(scale * n) for n in pixels.shape[1::-1]))
    layers = split_layers(small)
    marks = (layers.strength > max(0.15 * layers.peak, 6 * layers.grain)).view(np.uint8)
    # Marks are joined over small gaps. What is then still slight is a speck, a crease or a name.
    count, groups = cv2.connectedComponents(cv2.dilate(marks, square(max(marks.shape) // 16)))
    weights = np.bincount(groups.ravel().astype(int), marks.ravel(), count)
    kept = marks & (weights > 0.25 * weights.max())[groups]
    left, top, width, height = cv2.boundingRect(kept)
    if not width:
        return WHOLE
    rows, columns = marks.shape
    box = left / columns, top / rows, (left + width) / columns, (top + height) / rows
    return widen(box, pixels.shape, 0.06)


def is_inverted(pixels: Pixels) -> bool:
    """Light lines on a dark ground; a sheet on a dark table is a light area, not a line."""
    if find_level(sample_grey(pixels, 13), 0.5) > 90:
        return False
    grey = to_grey(shrink(pixels, 256))
    if np.mean(cv2.erode(grey, square(9)) > np.median(grey) + 30) > 0.05:
        return False
    return float(np.quantile(grey, 0.999)) > 2 * float(np.median(grey)) + 40
