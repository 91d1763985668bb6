"""Redraw a picture in other media, on other paper, through another camera.

All of these take and give RGB pictures whose bare paper is white, until `expose`.
"""

import cv2
import numpy as np
from PIL import Image

from scribblescope.core.arrays import Floats
from scribblescope.pages.model import Pixels
from scribblescope.pages.pixels import darkest_channel, to_grey, to_rgb

Rng = np.random.Generator

SKIN_TONES = np.array(
    [
        *((255, 224, 196), (250, 200, 170), (240, 170, 130), (215, 160, 105), (185, 125, 80)),
        *((150, 95, 55), (120, 72, 42), (92, 56, 34), (70, 44, 30)),
    ]
)
_CRAYONS = np.array(
    [
        *((250, 225, 70), (245, 150, 50), (220, 55, 55), (245, 140, 185), (60, 105, 210)),
        *((140, 200, 240), (60, 165, 85), (160, 215, 90), (140, 90, 55), (140, 80, 190)),
        *((45, 45, 50), (130, 130, 135), (35, 45, 110)),
    ]
)


def smooth_noise(rng: Rng, shape: tuple[int, ...], cells: tuple[int, int]) -> Floats:
    """Noise (rows, columns) of about unit spread, that changes `cells` times down and across."""
    noise = rng.standard_normal([max(2, count) for count in cells], np.float32)
    return np.asarray(cv2.resize(noise, shape[1::-1], interpolation=cv2.INTER_CUBIC))


def overlay(*layers: Pixels) -> Pixels:
    """Lay marks over one another, each taking away its share of the light."""
    picture = to_rgb(layers[0])
    for layer in layers[1:]:
        picture = cv2.multiply(picture, to_rgb(layer), scale=1 / 255)
    return picture


def pick_crayon(rng: Rng) -> Floats:
    return np.clip(rng.choice(_CRAYONS) + rng.normal(0, 14, 3), 15, 255).astype(np.float32)


def redraw(picture: Pixels, rng: Rng, *, thick: bool = False) -> Pixels:
    """Go over a drawing with another pen: thinner if its lines are `thick`, or else thicker."""
    cover = 1 - darkest_channel(picture) / np.float32(255)
    cover = np.minimum(cover / max(float(np.quantile(cover[::3, ::3], 0.995)), 0.1), 1)
    if thick and rng.random() < 0.6:
        core = cv2.GaussianBlur(cover, (0, 0), 0.9)
        ridge = core / (cv2.dilate(core, np.ones((5, 5), np.uint8)) + np.float32(0.02))
        cover = np.clip((ridge - rng.uniform(0.55, 0.75)) / 0.22, 0, 1) * np.minimum(2 * core, 1)
    elif not thick and rng.random() < 0.4:
        spread = cv2.GaussianBlur(cover, (0, 0), rng.uniform(0.5, 1.3))
        cover = np.clip((spread - 0.06) * rng.uniform(2, 4), 0, 1)
    if rng.random() < 0.5:  # pencil or crayon: grain, and a hand that presses unevenly
        pressure = np.exp(rng.uniform(0, 0.5) * (smooth_noise(rng, cover.shape, (5, 4)) - 1))
        grain = 1 - rng.uniform(0, 0.6) * rng.random(cover.shape, np.float32)
        cover = cover * np.minimum(pressure, 1) * grain
    ink = np.full((1, 1, 3), rng.uniform(10, 190), np.float32)
    if (draw := rng.random()) < 0.4:  # one crayon, or one for each part
        rows = int(rng.integers(2, 6)) if draw < 0.15 else 1
        ink = np.array([[pick_crayon(rng)] for _ in range(rows)])
    ink = cv2.resize(ink, cover.shape[::-1], interpolation=cv2.INTER_NEAREST)
    return np.asarray(cv2.convertScaleAbs(255 - to_rgb(cover.astype(np.float32)) * (255 - ink)))


def colour_in(picture: Pixels, rng: Rng, *, skin: Floats | None = None) -> Pixels:
    """Fill a figure's closed shapes: the top ones with a skin tone, the rest with crayons.

    If `skin` is given, it alone is used, and evenly.
    """
    grey, side = to_grey(picture), max(picture.shape)
    firmest = 255 - int(np.quantile(grey[::3, ::3], 0.005))
    lines = (grey < 255 - min(0.2 * firmest, 28)).view(np.uint8)
    gap = int(rng.choice([3, 3, 5]))
    outside = _find_outside(lines, round(side * rng.uniform(0.008, 0.04)) | 1)
    inside = 1 - (cv2.dilate(lines, _make_disc(gap)) | outside)
    count, labels, stats, centres = cv2.connectedComponentsWithStats(inside, connectivity=4)
    tone = rng.choice(SKIN_TONES) if skin is None else skin
    bands = np.array([tone if rng.random() < 0.8 else pick_crayon(rng), *[tone] * 3], np.float32)
    chosen = stats[:, cv2.CC_STAT_AREA] > (side / rng.uniform(25, 120)) ** 2
    if skin is None:
        bands[1:] = [pick_crayon(rng) for _ in range(3)]
        chosen &= rng.random(count) < rng.uniform(0.6, 1.3)
    else:
        bands[0] = skin
    chosen[0] = False
    heights = np.nan_to_num(centres[:, 1]) / len(grey)
    colours = bands[np.searchsorted([rng.uniform(0.25, 0.4), 0.62, 0.88], heights)]
    colours[rng.random(count) < 0.2] = tone
    wax = ((255 - colours) * chosen[:, None]).astype(np.uint8)[labels]
    wax = cv2.dilate(wax, _make_disc(gap + 2))
    if skin is not None:
        return overlay(picture, 255 - wax)
    if rng.random() < 0.8:  # lines that are meant to show through crayon are firm
        picture = 255 - cv2.convertScaleAbs(255 - picture, alpha=max(1, 220 / max(firmest, 60)))
    if rng.random() < 0.25:  # no outline: the colour itself makes the shape
        rim = cv2.dilate(outside, _make_disc(9)) > 0
        wax = cv2.dilate(wax, np.ones((3, 3), np.uint8))
        picture = np.where((rim & wax.any(axis=2))[..., None], np.uint8(255), picture)
    cover = rng.uniform(0.55, 1.15) + rng.uniform(0.02, 0.4) * _make_streaks(rng, grey.shape)
    cover = to_rgb(np.clip(cover, 0, 1).astype(np.float32))
    return overlay(picture, 255 - cv2.convertScaleAbs(wax * cover))


def _make_disc(side: int) -> Pixels:
    return np.asarray(cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side)))


def _find_outside(lines: Pixels, gap: int) -> Pixels:
    """1 on the paper around a drawing, whose outline may have breaks up to `gap` wide."""
    reached = np.pad(1 - cv2.dilate(lines, _make_disc(gap)), 1, constant_values=1)
    cv2.floodFill(reached, None, (0, 0), (2,))
    return np.asarray(cv2.dilate(reached[1:-1, 1:-1] >> 1, _make_disc(gap)))


def _make_streaks(rng: Rng, shape: tuple[int, ...]) -> Floats:
    """The marks of a crayon that goes to and fro, with its grain."""
    streaks = rng.standard_normal((160, 160), np.float32)
    turn = cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 180), 1)
    turn[:, :2] *= rng.uniform(10, 40), rng.uniform(1.5, 4)
    turned = cv2.warpAffine(streaks, turn, shape[::-1], borderMode=cv2.BORDER_WRAP)
    return turned + rng.uniform(0, 0.6) * rng.standard_normal(shape, np.float32)


def rule_paper(shape: tuple[int, ...], rng: Rng) -> Pixels:
    """Lined or squared paper, a little askew."""
    side = max(shape[:2])
    paper = np.full((*shape[:2], 3), 255, np.uint8)
    tint = [(150, 175, 220), (170, 170, 170), (190, 170, 210)][rng.integers(3)]
    colour = np.clip(255 - (255 - np.array(tint)) * rng.uniform(0.2, 1.2), 0, 255).tolist()
    step, tilt = side / np.exp(rng.uniform(2.1, 3.9)), rng.normal(0, 0.025) * side
    for upright in [(False,), (False,), (True,), (False, True), (False, True)][rng.integers(5)]:
        for at in np.arange(rng.uniform(-4, -3) * step, 1.2 * side, step):
            ends = np.array([(0, at), (side, at + tilt * (-1) ** upright)])[:, :: (-1) ** upright]
            cv2.polylines(paper, [(ends * 8).astype(np.int32)], False, colour, 1, cv2.LINE_AA, 3)
    return paper


def expose(picture: Pixels, rng: Rng) -> Pixels:
    """Photograph or photocopy a page: tint, uneven light, a shadow, blur, noise and JPEG."""
    shape = picture.shape[:2]
    if rng.random() < 0.03:
        return _photocopy(picture, rng)
    y, x = np.mgrid[-1:1:48j, -1:1:48j].astype(np.float32)
    light = rng.uniform(0.5, 1) * np.exp(rng.uniform(0, 0.07) * smooth_noise(rng, x.shape, (3, 3)))
    if rng.random() < 0.2:
        angle = rng.uniform(0, 2 * np.pi)
        across = x * np.cos(angle) + y * np.sin(angle) + 0.12 * smooth_noise(rng, x.shape, (4, 4))
        edge = np.tanh((across - rng.uniform(-0.2, 0.8)) / rng.uniform(0.02, 0.3))
        light = light * (1 - rng.uniform(0.06, 0.27) * (1 + edge))
    if rng.random() < 0.25:  # creases
        light = light * (1 + rng.uniform(0, 0.03) * smooth_noise(rng, x.shape, (8, 22)))
    tint = (
        rng.uniform((0.92, 0.88, 0.72), 1) if rng.random() < 0.9 else pick_crayon(rng) / 510 + 0.5
    )
    lit = picture * cv2.resize((light[..., None] * tint).astype(np.float32), shape[::-1])
    lit = cv2.GaussianBlur(lit, (0, 0), rng.uniform(0.3, 0.9))
    lit += to_rgb(rng.standard_normal(shape, np.float32) * np.float32(rng.uniform(0, 1.8) ** 2))
    if rng.random() < 0.08:  # specks
        count = int(rng.uniform(0.002, 0.04) * lit.size / 3)
        lit[tuple(rng.integers(0, shape, (count, 2)).T)] *= rng.uniform(0.4, 1.1, (count, 1))
    quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(55, 98))]
    _, data = cv2.imencode(".jpg", cv2.convertScaleAbs(np.maximum(lit, 0)), quality)
    return np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR))


def _photocopy(picture: Pixels, rng: Rng) -> Pixels:
    grey = (to_grey(picture) * rng.uniform(0.85, 1)).astype(np.uint8)
    large = cv2.resize(grey, None, fx=(scale := rng.uniform(1.3, 3)), fy=scale)
    dotted = np.asarray(Image.fromarray(large).convert("1").convert("L"))
    return to_rgb(cv2.resize(dotted, grey.shape[::-1], interpolation=cv2.INTER_AREA))
