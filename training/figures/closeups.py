"""What the item network learns from: one drawing, framed as the finder would frame it."""

from collections.abc import Callable

import cv2
import numpy as np

from scribblescope.core.arrays import Floats
from scribblescope.figures.goodenough import CODES
from scribblescope.figures.network import AREA
from scribblescope.pages.model import Pixels
from scribblescope.pages.patches import PATCH, choose_grid
from scribblescope.pages.pixels import resize
from scribblescope.pages.tones import brighten
from training.figures import scenery
from training.figures.cutouts import Cutout, find_side_middles
from training.pictures import media
from training.pictures.media import Rng

_CLOTHING = np.isin(CODES, ("9a", "9b", "9c", "9d"))
_NO_ITEMS = {"items": np.nan, "checklist": np.nan, "ratios": np.nan}


def frame_closeup(
    cutout: Cutout, rng: Rng, other: Callable[[], Cutout], kind: str = "whole"
) -> tuple[Pixels, dict[str, Floats], Floats]:
    """Give a picture, its targets, and the parts of the body in fractions of it.

    `kind` is "whole", "cut" (part of the figure is outside) or "turned". `other` gives things to
    put beside the figure.
    """
    as_taken = cutout.sample is not None and rng.random() < 0.35
    matrix, box = _pose(cutout, rng, gently=as_taken)
    window = _choose_window(box, rng, cut=kind == "cut")
    width, height = window[2:] - window[:2]
    zoom = 3 if not as_taken and rng.random() < 0.5 else 1  # as if it had been drawn on a sheet
    rows, columns = choose_grid(zoom * height, zoom * width, int(AREA * rng.uniform(0.75, 1.25)))
    size = np.array([columns, rows]) * PATCH
    scale = size / (width, height)
    matrix = np.column_stack([matrix, -window[:2]]) * scale[:, None]
    targets = dict(cutout.targets)
    if as_taken:
        picture = _warp(cutout.page, matrix, size, rng, cv2.BORDER_REPLICATE)
    else:
        from_ink = np.column_stack([matrix[:, :2], matrix @ [*np.rint(cutout.box[:2]), 1]])
        picture = _warp(cutout.ink, from_ink, size, rng, cv2.BORDER_CONSTANT, len(cutout.parts))
        if rng.random() < 0.75:
            picture = media.redraw(picture, rng, thick=cutout.is_thick)
        if rng.random() < 0.4:
            picture = media.colour_in(picture, rng)
            if "items" in targets:  # colour on a bare trunk may or may not pass for clothing
                doubtful = _CLOTHING & (targets["items"] < 1)
                targets["items"] = np.where(doubtful, np.nan, targets["items"])
        picture = _surround(picture, (box - np.tile(window[:2], 2)) * np.tile(scale, 2), rng, other)
    if cutout.is_person:
        targets["cut"] = np.array(1 if kind == "cut" else np.nan if cutout.touches_edge else 0)
        targets["upright"] = np.array(kind != "turned")
    parts = cutout.parts.copy()
    parts[:, :2] = (parts[:, :2] @ matrix[:, :2].T + matrix[:, 2]) / size
    if kind != "whole":
        targets, parts = targets | _NO_ITEMS, parts[:0]
    if kind == "turned":
        picture = np.ascontiguousarray(np.rot90(picture, rng.integers(1, 4)))
    return picture, targets, parts


def shift_closeup(picture: Pixels, parts: Floats, rng: Rng) -> tuple[Pixels, Floats]:
    """A closeup and its parts, mirrored and moved by part of a patch, perhaps in other light."""
    size, before = np.array(picture.shape[1::-1]), rng.integers(3, PATCH - 2, 2)
    (left, top), (right, bottom) = before, PATCH - before
    moved = cv2.copyMakeBorder(cv2.flip(picture, 1), top, bottom, left, right, cv2.BORDER_REPLICATE)
    xy = (np.abs((1, 0) - parts[:, :2]) * size + before) / (size + PATCH)
    if rng.random() < 0.3:
        moved = media.expose(moved, rng) if picture.mean() > 200 else brighten(moved)
    return moved, np.column_stack([xy, parts[:, 2]])


def _pose(cutout: Cutout, rng: Rng, *, gently: bool) -> tuple[Floats, Floats]:
    """A mirror, lean and stretch, and the drawing's box after them."""
    lean = rng.normal(0, 0.03 if gently else 0.07)
    matrix = np.array([[1, lean + rng.normal(0, 0.03)], [-lean, 1]])
    matrix[0] *= rng.choice([1, -1]) * np.exp(rng.normal(0, 0.06 if gently else 0.11))
    darkness = 255 - cv2.min(cutout.ink[..., 1], cutout.ink[..., 2])
    points = np.argwhere(darkness > 0.2 * darkness.max())[:, ::-1] + cutout.box[:2]
    points = np.vstack([points, find_side_middles(cutout.box)]) @ matrix.T
    return matrix, np.r_[points.min(axis=0), points.max(axis=0)]


def _choose_window(box: Floats, rng: Rng, *, cut: bool) -> Floats:
    extent = box[2:] - box[:2]
    margins = rng.uniform(0.01, 0.2 if rng.random() < 0.15 else 0.08, 4) * extent.max()
    if rng.random() < 0.2:  # a picture that was cropped to the figure
        margins *= rng.choice([0, 0.1, 1], 4)
    if cut:
        side = rng.choice(4, p=[0.13, 0.17, 0.13, 0.57])
        margins[side] = -rng.uniform(0.12 if side % 2 else 0.25, 0.5) * extent[side % 2]
    return box + margins * (-1, -1, 1, 1)


def _warp(
    picture: Pixels, matrix: Floats, size: Floats, rng: Rng, border: int, exact: int = 0
) -> Pixels:
    """Place a picture by an affine matrix, and bend it a little unless it must stay `exact`."""
    before = np.array(picture.shape[1::-1])
    after = np.maximum(np.rint(before * min(1, abs(matrix[1, 1]))), 1).astype(int)
    back = cv2.invertAffineTransform(matrix) * (after / before)[:, None]
    grid = np.dstack(np.meshgrid(*(np.arange(n, dtype=np.float32) + 0.5 for n in size)))
    if not exact:
        bend = rng.normal(0, rng.uniform(0, 0.008) * max(size), (5, 4, 2)).astype(np.float32)
        grid += cv2.resize(bend, size, interpolation=cv2.INTER_CUBIC)
    source = cv2.transform(grid, back) - np.float32(0.5)
    small = resize(picture, *after)
    return np.asarray(cv2.remap(small, source, None, cv2.INTER_CUBIC, None, border, (255,) * 3))


def _surround(picture: Pixels, box: Floats, rng: Rng, other: Callable[[], Cutout]) -> Pixels:
    """Add what a crop may take in beside the figure, and then paper and light."""
    height, width = picture.shape[:2]
    around = np.full_like(picture, 255)
    if rng.random() < 0.12:
        scenery.draw_ground(around, rng, box[3] - rng.uniform(0, 0.03) * height)
    if rng.random() < 0.1:
        at = int(width * rng.uniform(-0.3, 0.8)), int(height * rng.choice([0.04, 0.99]))
        scenery.write_words(around, rng, at, rng.uniform(8, 22))
    if rng.random() < 0.05:
        scenery.draw_frame(around, rng, tuple(box + rng.uniform(3, 25, 4) * (-1, -1, 1, 1)))
    for _ in range(rng.choice([0, 1, 2], p=[0.8, 0.14, 0.06])):
        thing = other().ink
        scale = height * rng.uniform(0.2, 1) / max(thing.shape)
        reach = (box[2] - box[0]) * rng.uniform(0, 0.25)
        x = rng.choice([box[0] + reach - scale * thing.shape[1], box[2] - reach])
        placing = np.array([[scale, 0, x], [0, scale, height * rng.uniform(-0.2, 0.8)]])
        placed = cv2.warpAffine(thing, placing, (width, height), borderValue=(255,) * 3)
        around = media.overlay(around, placed)
    if rng.random() < 0.08:  # a first attempt, rubbed out
        ghost = np.roll(255 - picture, rng.integers(-20, 21, 2), axis=(0, 1))
        ghost = cv2.GaussianBlur(ghost, (0, 0), rng.uniform(0.7, 2)) * rng.uniform(0.05, 0.15)
        around = media.overlay(around, 255 - ghost.astype(np.uint8))
    if rng.random() < 0.1:
        around = media.overlay(around, media.rule_paper(picture.shape, rng))
    picture = media.overlay(picture, around)
    return media.expose(picture, rng) if rng.random() < 0.7 else picture
