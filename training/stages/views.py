"""Made-up views of drawings: in other hands, media and frames, as the network may meet them."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from scribblescope.core.arrays import Floats
from scribblescope.ink.geometry import arc_length, extent, respace
from scribblescope.pages.framing import crop_pixels, find_extent
from scribblescope.pages.model import Box, Pixels
from scribblescope.pages.pixels import resize, shrink, to_rgb
from scribblescope.stages.network import choose_window
from training.figures import scenery
from training.pictures import media
from training.pictures.media import Rng
from training.pictures.splicing import splice
from training.stages.data import Sample
from training.stages.strokes import Sketch

_SIDE = 220  # of a window that is redrawn


@dataclass(frozen=True)
class Window:
    """A view as it is `seen`, and the `plain` drawing in it, before it was put on any paper."""

    seen: Pixels
    plain: Pixels


def view_sketch(sketch: Sketch, rng: Rng) -> tuple[Window, Floats]:
    """A window, and points along its lines: x and y in fractions of it, then the kinds' shares."""
    way = 1 if sketch.exact else np.exp(1j * np.radians(_choose_turn(sketch.stages, rng)))
    paths = [mark.path * way for mark in sketch.marks]
    points = np.concatenate(paths)
    low = complex(points.real.min(), points.imag.min())
    size = np.array([np.ptp(points.real), np.ptp(points.imag)]) / extent(points)
    on_screen = rng.random() < 0.55
    side = rng.uniform(70, 165) if on_screen else 0.85 * _SIDE
    margins = side * rng.uniform(-0.03, 0.5, (2, 2)) + side * (1 - size) * rng.random((2, 2))
    paths = [(path - low) * side / extent(points) + complex(*margins[0]) for path in paths]
    width, height = np.maximum(size * side + margins.sum(axis=0), 24).astype(int)

    page = np.full((2 * height, 2 * width, 3), 255, np.uint8)
    pen = 2 if on_screen else int(rng.choice([1, 1, 2, 2, 3, 4, 5, 7, 10]))
    colours = [(0, 0, 0)]
    if many_crayons := not on_screen and rng.random() < 0.3:
        colours = [media.pick_crayon(rng).tolist() for _ in range(rng.integers(2, 6))]
    for number, path in enumerate(paths):
        line = np.column_stack([path.real, path.imag])[np.r_[0, : len(path)]]
        colour = colours[number * len(colours) // len(paths)]
        nib = max(pen, int(rng.integers(2, 10))) if extent(path) < 0.015 * side else pen  # a tap
        cv2.polylines(page, [(16 * line).astype(np.int32)], False, colour, nib, cv2.LINE_AA, 3)
    page = resize(page, width, height)
    box = np.r_[margins[0], margins[0] + size * side] / ((width, height) * 2)
    window = _frame(box.clip(0, 1), page.shape, rng)
    picture = plain = crop_pixels(page, window)
    if not on_screen:
        picture = _put_on_paper(plain, sketch.stages, rng, redraw=not many_crayons, thick=False)

    rows = []
    for path, mark in zip(paths, sketch.marks, strict=True):
        count = int(40 * arc_length(path)[-1] / side) + 2
        even = respace(path[None], count)[0] if extent(path) else path[[0, 0]]
        xy = np.column_stack([even.real / width, even.imag / height])
        xy = (xy - window[:2]) / np.subtract(window[2:], window[:2])
        rows.append(np.column_stack([xy, np.tile(mark.kinds, (len(xy), 1))]))
    return Window(picture, plain), np.concatenate(rows)


def view_samples(samples: list[Sample], rng: Rng) -> Window:
    """A window on one real drawing, or on several drawn over one another."""
    page = media.overlay(*(_warp(sample, rng) for sample in samples))
    if samples[0].source == "paper":
        photo = crop_pixels(page, _frame(np.array([0.1, 0.1, 0.9, 0.9]), page.shape, rng))
        return Window(photo, photo)
    return _view_page(page, samples[0].stages, rng)


def view_mangled(sample: Sample, other: Sample, rng: Rng) -> Window:
    """A window on a screen drawing that is so changed that its stage may be another."""
    page = _warp(sample, rng, bend=rng.uniform(0.008, 0.035))
    if (draw := rng.random()) < 0.4:
        turns = int(rng.integers(4))
        both = (
            np.rot90(crop_pixels(one, tuple(_find_ink(one))), turns)
            for one in (page, _warp(other, rng))
        )
        joined = splice(*map(np.ascontiguousarray, both), rng.uniform(0.3, 0.8))
        page = np.pad(np.rot90(joined, -turns), [(30, 30), (30, 30), (0, 0)], constant_values=255)
    elif draw < 0.65:  # rub a part out
        marks = np.argwhere(page[..., 2] <= (255 + int(page[..., 2].min())) / 2)
        radius = round(np.ptp(marks, axis=0).max() * rng.uniform(0.1, 0.3))
        cv2.circle(page, rng.choice(marks)[::-1].tolist(), radius, (255,) * 3, -1)
    return _view_page(page, sample.stages, rng)


def _view_page(page: Pixels, stages: Floats, rng: Rng) -> Window:
    plain = crop_pixels(page, _frame(_find_ink(page), page.shape, rng))
    if rng.random() < 0.55:
        return Window(plain, plain)
    scale = _SIDE / max(plain.shape)
    large = resize(plain, *(max(8, round(scale * n)) for n in plain.shape[1::-1]))
    thick = scale > 1.1 and rng.random() < 0.5
    return Window(_put_on_paper(large, stages, rng, redraw=True, thick=thick), plain)


@cache
def _read(sample: Sample) -> Pixels:
    page = to_rgb(sample.read())
    if sample.source == "paper":
        return shrink(np.ascontiguousarray(crop_pixels(page, find_extent(page))), 300)
    return shrink(page, 300)


def _warp(sample: Sample, rng: Rng, bend: float = 0.008) -> Pixels:
    """Turn, stretch, mirror and bend a drawing, on a page with room for that."""
    page = _read(sample)
    photo = sample.source == "paper"
    shape = np.array(page.shape[1::-1])
    degrees = _choose_turn(sample.stages, rng)
    turn = cv2.getRotationMatrix2D((0, 0), degrees, 1)[:, :2]
    matrix = turn @ (np.diag([rng.choice([1, -1]), 1]) + rng.normal(0, 0.06, (2, 2)))
    size = 1.25 * (shape[:: (-1) ** round(degrees / 90)] if photo else np.full(2, shape.max()))
    width, height = size.astype(int)
    source = (np.mgrid[:width, :height].T - size / 2) @ np.linalg.inv(matrix).T + shape / 2
    x, y = (
        source[..., axis].astype(np.float32)
        + media.smooth_noise(rng, (height, width), (5, 5)) * np.float32(bend * shape.max())
        for axis in (0, 1)
    )
    border = cv2.BORDER_REPLICATE if photo else cv2.BORDER_CONSTANT
    return np.asarray(cv2.remap(page, x, y, cv2.INTER_CUBIC, None, border, (255, 255, 255)))


def _choose_turn(stages: Floats, rng: Rng) -> float:
    """Degrees. Designs and pictures turn alike, lest a tilt should tell them apart."""
    if stages[:2].sum() > 0.9 and rng.random() < 0.5:
        return rng.uniform(0, 360)
    return rng.normal(0, 6) + 90 * rng.choice(4, p=[0.88, 0.045, 0.03, 0.045])


def _find_ink(page: Pixels) -> Floats:
    darkness = 255 - page[..., 2]
    left, top, width, height = cv2.boundingRect((darkness >= 0.3 * darkness.max()).view(np.uint8))
    return np.array([left, top, left + width, top + height]) / (page.shape[1::-1] * 2)


def _frame(box: Floats, shape: tuple[int, ...], rng: Rng) -> Box:
    """The window round a box that the finder has got nearly right."""
    slack = rng.normal(0.005, 0.022, 4) + (rng.uniform(0, 0.35, 4) if rng.random() < 0.1 else 0)
    found = (box + slack * (box[2:] - box[:2]).max() * (-1, -1, 1, 1)).clip(0, 1)
    return choose_window(tuple(found if (found[2:] > found[:2]).all() else box), shape)


def _put_on_paper(
    picture: Pixels, stages: Floats, rng: Rng, *, redraw: bool, thick: bool
) -> Pixels:
    picture = picture.copy()
    if redraw:
        picture = media.redraw(picture, rng, thick=thick)
    if stages[0] < 0.2 and rng.random() < 0.17:
        picture = media.colour_in(picture, rng)
    if rng.random() < 0.1:  # an adult has written the child's name on it
        at = rng.uniform(0, 0.6) * picture.shape[1], rng.choice([0.06, 0.98]) * len(picture)
        scenery.write_words(picture, rng, (int(at[0]), int(at[1])), rng.uniform(4, 10))
    if rng.random() < 0.12:
        picture = media.overlay(picture, media.rule_paper(picture.shape, rng))
    return media.expose(picture, rng) if rng.random() < 0.8 else picture
