"""Take the light and the paper's tint out of a picture, keeping every line and colour.

Work is in optical density, where light, paper and crayon add up. A picture is split into its
broad areas and its fine lines, and each is rescaled smoothly. Nothing is ever cut off at a
threshold, so the faintest pencil is never erased, only faint.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from scribblescope.core.arrays import Floats
from scribblescope.pages.model import Pixels
from scribblescope.pages.pixels import to_grey, to_rgb

_FLARE = 10  # grey levels of stray light, which keep black from being infinitely dense
_DENSITY = np.log((255 + _FLARE) / (np.arange(256) + _FLARE)).astype(np.float32)
_COARSE_SIDE = 200  # at which the broad areas are found
_BROAD = 11  # pixels at that size: a mark under half as wide is a line, not an area
_SURVEY = 24  # points a side, at which the paper is fitted
_FINEST = 0.004  # one grey level on white
_BLOTCH = 0.07  # JPEG stores colour so coarsely that plain paper has blotches near this strong
_FIRM = 1.7  # the density that a picture's strongest lines are brought to
_DEEPEST_AREA = 0.8  # the most that a network sees of any colouring-in
_STREAKS = 0.35  # how uneven colouring-in can be, as a share of its density


@dataclass(frozen=True, slots=True, eq=False)
class Layers:
    """Densities over the bare paper's, each (rows, columns, RGB).

    `lines` is negative for a light line on a dark area. `strength` (rows, columns) is its size in
    the strongest channel, `grain` what bare paper has of that, and `peak` what the firmest lines
    have. `paper` (points, RGB) is the bare paper's own density, at points across the picture.
    """

    areas: Floats
    lines: Floats
    strength: Floats
    grain: float
    peak: float
    paper: Floats


def split_layers(pixels: Pixels) -> Layers:
    """Split a grey or RGB picture into paper, broad areas and fine lines."""
    pixels = to_rgb(pixels)
    size = pixels.shape[1::-1]
    # A median keeps the edge of a shirt or a shadow sharp, where a blur would leave a halo.
    coarse = [2 * max(1, round(length * _COARSE_SIDE / 2 / max(size))) for length in size]
    broad = cv2.LUT(cv2.medianBlur(cv2.resize(pixels, coarse), _BROAD), _DENSITY)
    survey = cv2.resize(broad, (_SURVEY, _SURVEY), interpolation=cv2.INTER_NEAREST)
    paper = _fit_paper(np.asarray(survey))
    lines = _calm_colour(cv2.LUT(pixels, _DENSITY) - cv2.resize(broad, size))
    areas = np.asarray(cv2.resize(broad - cv2.resize(paper, broad.shape[1::-1]), size), np.float32)
    strength = _strongest(np.abs(lines))
    sample = np.sort(strength[::2, ::3], axis=None)
    grain, peak = (float(sample[int(share * sample.size)]) for share in (0.4, 0.996))
    return Layers(areas, lines, strength, max(grain, _FINEST), peak, paper.reshape(-1, 3))


def brighten(pixels: Pixels) -> Pixels:
    """The picture for people: RGB on white paper, with its own colours and firm lines."""
    layers = split_layers(pixels)
    gain = max(1, 0.6 * _FIRM / max(layers.peak, 12 * layers.grain, 0.04))
    above_grain = layers.strength / (layers.strength + 3 * layers.grain + 1e-6)
    return _to_pixels(layers.areas + _scale(layers.lines, 1 + (gain - 1) * above_grain**2))


def even_out(layers: Layers) -> Pixels:
    """The picture for a network: faint and firm lines alike, and dark and pale colouring alike.

    A face must count the same whatever its colour, so areas are lightened and the lines on them
    are not.
    """
    peak = max(layers.peak, 14 * layers.grain, 0.04)
    knee = max(min(peak / 5, 0.09), 5 * layers.grain)
    strength = layers.strength + np.float32(1e-6)
    firm = cv2.log(1 + strength / np.float32(knee)) * np.float32(_FIRM / np.log1p(peak / knee))
    areas = np.maximum(layers.areas, 0)
    depth = _strongest(areas)
    usual = cv2.medianBlur(cv2.convertScaleAbs(strength[::2, ::2], alpha=500), 9)
    streaks = cv2.resize(usual, depth.shape[::-1]) * np.float32(4 / 500)
    grain = np.maximum(np.minimum(streaks, _STREAKS * depth), np.float32(4 * layers.grain))
    gain = firm * strength / (strength**2 + grain**2)
    lightening = 1 / (1 + depth / _DEEPEST_AREA)
    dark = np.maximum(layers.lines, 0)
    return _to_pixels(_scale(areas + layers.lines - dark, lightening) + _scale(dark, gain))


def _fit_paper(density: Floats) -> Floats:
    """A smooth surface through the commonest light tone, which passes over drawing and table."""
    y, x = np.mgrid[-1 : 1 : _SURVEY * 1j, -1 : 1 : _SURVEY * 1j].reshape(2, -1)
    terms = np.column_stack([np.ones_like(x), x, y, x * x, x * y, y * y])
    stiffness = np.diag([1e-6, 0.1, 0.1, 2, 2, 2])
    seen = density.reshape(-1, 3).astype(float)
    fitted = seen[np.argsort(seen.max(axis=1), kind="stable")[len(seen) // 4]]
    for reach in (0.12, 0.08, 0.06, 0.04, 0.03, 0.03):
        weighted = terms.T / (1 + (np.abs(seen - fitted).max(axis=1) / reach) ** 2) ** 2
        fitted = terms @ np.linalg.solve(weighted @ terms + stiffness, weighted @ seen)
    return np.asarray(fitted.reshape(density.shape), np.float32)


def _calm_colour(lines: Floats) -> Floats:
    """Fade weak colour toward grey, keeping its lightness."""
    grey = to_rgb(to_grey(lines))
    colour = lines - grey
    power = _strongest(colour * colour)
    return np.asarray(grey + _scale(colour, power / (power + np.float32(_BLOTCH**2))))


def _strongest(channels: Floats) -> Floats:
    red, green, blue = cv2.split(channels)
    return np.asarray(cv2.max(cv2.max(red, green), blue))


def _scale(channels: Floats, gain: Floats) -> Floats:
    return np.asarray(channels * to_rgb(gain.astype(np.float32)))


def _to_pixels(density: Floats) -> Pixels:
    light = cv2.exp(-density) * np.float32(255 + _FLARE) - np.float32(_FLARE)
    return np.asarray(cv2.convertScaleAbs(np.maximum(light, 0)), np.uint8)
