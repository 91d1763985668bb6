"""Take the light and the paper's tint out of a picture, keeping every line and colour.

Work is in optical density, where light, paper and crayon add up. A picture is split into its
broad areas and its fine lines, and each is rescaled smoothly. Nothing is ever cut off at a
threshold, so the faintest pencil is never erased, only faint.

Densities are kept as (channels, rows, columns), with one channel for a grey picture, and are
changed in place where they can be: fresh memory costs more than the sums that fill it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from scribblescope.core.arrays import Floats
from scribblescope.pages.model import Pixels
from scribblescope.pages.pixels import find_level, to_rgb

_FLARE = 10  # grey levels of stray light, which keep black from being infinitely dense
_DENSITY = np.log((255 + _FLARE) / (np.arange(256) + _FLARE)).astype(np.float32)
_LIGHTNESS = np.array([0.299, 0.587, 0.114], np.float32)
_COARSE_SIDE = 200  # at which the broad areas are found: a mark under 5 pixels wide is a line
_SURVEY = 24  # points a side, at which the paper is fitted
_FINEST = 0.004  # one grey level on white
_BLOTCH = 0.07  # JPEG stores colour so coarsely that plain paper has blotches near this strong
_FIRM = 1.7  # the density that a picture's strongest lines are brought to
_DEEPEST_AREA = 0.8  # the most that a network sees of any colouring-in
_STREAKS = 0.35  # how uneven colouring-in can be, as a share of its density

_Y, _X = np.mgrid[-1 : 1 : _SURVEY * 1j, -1 : 1 : _SURVEY * 1j].reshape(2, -1)
_TERMS = np.array([np.ones_like(_X), _X, _Y, _X * _X, _X * _Y, _Y * _Y])
_STIFFNESS = np.diag([1e-6, 0.1, 0.1, 2, 2, 2])


@dataclass(frozen=True, slots=True, eq=False)
class Layers:
    """Densities over the bare paper's, each (channels, rows, columns), grey or RGB.

    `lines` is negative for a light line on a dark area. `strength` (rows, columns) is its size in
    the strongest channel, `grain` what bare paper has of that, and `peak` what the firmest lines
    have.
    """

    areas: Floats
    lines: Floats
    strength: Floats
    grain: float
    peak: float


def split_layers(pixels: Pixels) -> Layers:
    """Split a grey or RGB picture into broad areas and fine lines, leaving out the paper."""
    shape = pixels.shape[:2]
    # A median keeps the edge of a shirt or a shadow sharp, where a blur would leave a halo.
    coarse = [2 * max(1, round(length * _COARSE_SIDE / 2 / max(shape))) for length in shape]
    broad = _to_density([*map(_find_medians, cv2.split(cv2.resize(pixels, coarse[::-1])))])
    paper = _fit_paper(_resize(broad, (_SURVEY, _SURVEY), cv2.INTER_NEAREST))
    lines = _to_density(cv2.split(pixels))
    lines -= _resize(broad, shape)
    if len(lines) > 1:
        _calm_colour(lines)
    strength = np.abs(lines).max(axis=0)
    grain, peak = (find_level(strength[::2, ::3], share) for share in (0.4, 0.996))
    broad -= _resize(paper, broad.shape[1:])
    return Layers(_resize(broad, shape), lines, strength, max(grain, _FINEST), peak)


def brighten(pixels: Pixels) -> Pixels:
    """The picture for people: RGB on white paper, with its own colours and firm lines."""
    layers = split_layers(pixels)
    gain = max(1, 0.6 * _FIRM / max(layers.peak, 12 * layers.grain, 0.04))
    above_grain = layers.strength / (layers.strength + 3 * layers.grain + 1e-6)
    return _to_pixels(layers.areas + layers.lines * (1 + (gain - 1) * above_grain**2))


def even_out(layers: Layers) -> Pixels:
    """The RGB picture for a network: faint and firm lines alike, and dark and pale colouring alike.

    A face must count the same whatever its colour, so areas are lightened and the lines on them
    are not.
    """
    peak = max(layers.peak, 14 * layers.grain, 0.04)
    knee = max(min(peak / 5, 0.09), 5 * layers.grain)
    strength = layers.strength
    firm = np.log1p(strength / knee) * np.float32(_FIRM / np.log1p(peak / knee))
    zero = np.zeros_like(strength)  # NumPy is several times as slow with a plain 0
    density = np.maximum(layers.areas, zero)
    depth = density.max(axis=0)
    usual = _find_medians(cv2.convertScaleAbs(strength[::2, ::2], alpha=500))
    streaks = cv2.resize(usual, depth.shape[::-1]) * np.float32(4 / 500)
    grain = np.maximum(np.minimum(streaks, _STREAKS * depth), zero + 4 * layers.grain)
    lightening = _DEEPEST_AREA / (_DEEPEST_AREA + depth)
    further = firm * strength / (strength**2 + grain**2) - lightening
    for channel, lines in zip(density, layers.lines, strict=True):
        channel += lines
        channel *= lightening
        channel += np.maximum(lines, zero) * further
    return _to_pixels(density)


def _find_medians(plane: cv2.typing.MatLike) -> cv2.typing.MatLike:
    """Close to the median of the 11 by 11 pixels around each, from every other one of them.

    OpenCV's median is fast only up to 5 by 5, and on long rows. So each square of four pixels
    becomes one pixel of four channels, which are moved two at a time.
    """
    rows, columns = plane.shape
    even = cv2.copyMakeBorder(plane, 0, rows % 2, 0, columns % 2, cv2.BORDER_REPLICATE)
    pairs = even.view(np.uint16)
    fours = cv2.medianBlur(cv2.merge([pairs[::2], pairs[1::2]]).view(np.uint8), 5)
    medians = np.hstack(cv2.split(fours.view(np.uint16))).view(np.uint8).reshape(even.shape)
    return cv2.medianBlur(medians[:rows, :columns], 3)


def _fit_paper(density: Floats) -> Floats:
    """A smooth surface through the commonest light tone, which passes over drawing and table."""
    seen = density.reshape(len(density), -1).astype(float)
    fitted = seen[:, np.argsort(seen.max(axis=0), kind="stable")[_SURVEY**2 // 4], None]
    for reach in (0.12, 0.08, 0.06, 0.04, 0.03, 0.03):
        weighted = _TERMS / (1 + (np.abs(seen - fitted).max(axis=0) / reach) ** 2) ** 2
        fitted = cv2.solve(weighted @ _TERMS.T + _STIFFNESS, weighted @ seen.T)[1].T @ _TERMS
    return np.asarray(fitted.reshape(density.shape), np.float32)


def _calm_colour(lines: Floats) -> None:
    """Fade weak colour toward grey, keeping its lightness."""
    grey = np.einsum("c,cyx->yx", _LIGHTNESS, lines)
    lines -= grey
    power = np.square(lines).max(axis=0)
    lines *= power / (power + _BLOTCH**2)
    lines += grey


def _resize(density: Floats, shape: tuple[int, ...], method: int = cv2.INTER_LINEAR) -> Floats:
    resized = np.empty((len(density), *shape), np.float32)
    for channel, target in zip(density, resized, strict=True):
        cv2.resize(channel, shape[::-1], target, interpolation=method)
    return resized


def _to_density(channels: Sequence[cv2.typing.MatLike]) -> Floats:
    density = np.empty((len(channels), *channels[0].shape), np.float32)
    for channel, target in zip(channels, density, strict=True):
        cv2.LUT(channel, _DENSITY, target)
    return density


def _to_pixels(density: Floats) -> Pixels:
    """Use up a density, and give it as RGB."""
    light = [cv2.exp(np.negative(channel, out=channel), channel) for channel in density]
    flared = [cv2.addWeighted(one, 255 + _FLARE, one, 0, -_FLARE, dtype=cv2.CV_8U) for one in light]
    return to_rgb(cv2.merge(flared))
