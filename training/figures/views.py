"""The pictures that the model learns from: real and generated drawings, altered in many ways.

A view is named by its kind, its drawing and a number, and is the same whenever it is made. It
keeps its drawing's fold, so no altered copy of a test drawing is ever trained on.
"""

import zlib
from dataclasses import dataclass

import cv2
import numpy as np

from scribblescope.core.arrays import Floats
from scribblescope.figures.evidence import PARTS
from scribblescope.pages.backbone import Backbone, Tokens
from scribblescope.pages.cleaning import clean_page, rotate
from scribblescope.pages.model import Page, Pixels
from scribblescope.pages.pixels import shrink, to_grey
from training.figures import photos
from training.figures.data import Sample
from training.figures.doodles import generate_doodle
from training.figures.generator import generate_figure
from training.figures.photos import Rng


@dataclass(frozen=True)
class View:
    """`kind` is "plain", "altered", "coloured", "turned", "cut", "several", "generated" or
    "doodle". `sample` is a place among the real drawings, or only a label if not `real`.
    """

    kind: str
    sample: int
    number: int = 0
    real: bool = True

    @property
    def name(self) -> str:
        prefix = "" if self.real or self.kind in ("generated", "doodle") else "generated-"
        return f"{prefix}{self.kind}-{self.sample}-{self.number}"


def encode_view(
    view: View, samples: list[Sample], backbone: Backbone, seed: int
) -> dict[str, Floats]:
    """Make a view and pass it down the path that scoring uses. Returns named arrays."""
    rng = np.random.default_rng([seed, zlib.crc32(view.name.encode())])
    if view.kind == "generated":
        return _encode_generated(rng, backbone)
    if view.kind == "doodle":
        pixels, controlled = generate_doodle(rng)
        pixels = shrink(pixels, 150) if rng.random() < 0.2 else _roughen(pixels, rng)
        tokens = backbone.encode(clean_page(Page(1, pixels)).picture)
        return _to_arrays(tokens) | {"kinds": np.array([0, controlled, np.nan, np.nan])}
    pixels = samples[view.sample].read() if view.real else _draw_whole_figure(rng)
    if view.kind != "plain":
        pixels = _alter(to_grey(pixels), rng, flip=view.number % 2 == 0)
    if view.kind == "cut":
        pixels = cut_off(pixels, rng)
    elif view.kind == "several":
        if view.real:
            fold = samples[view.sample].fold
            peers = [other for other in samples if other.fold == fold and other.score > 5]
            chosen = rng.integers(len(peers), size=rng.choice([1, 1, 2]))
            others = [peers[index].read() for index in chosen]
        else:
            others = [_draw_whole_figure(rng)]
        pixels = line_up([pixels, *map(to_grey, others)], rng)
    elif view.kind == "coloured":
        pixels = _decorate(pixels, rng)
    elif view.kind != "plain":
        pixels = _change_medium(pixels, rng)
    page = clean_page(Page(1, pixels))
    picture = page.join_marks().picture if view.kind == "several" and page.figures else page.picture
    turns = int(rng.integers(1, 4)) if view.kind == "turned" else 0
    return _to_arrays(backbone.encode(rotate(picture, 90 * turns)), turns)


def _draw_whole_figure(rng: Rng) -> Pixels:
    return generate_figure(rng, str(rng.choice(["stick", "simple", "dressed"]))).pixels


def _to_arrays(tokens: Tokens, turns: int = 0) -> dict[str, Floats]:
    features = tokens.features.astype(np.float16)
    return {"features": features, "places": tokens.places, "turns": np.array(turns)}


def _encode_generated(rng: Rng, backbone: Backbone) -> dict[str, Floats]:
    figure = generate_figure(rng)
    crude = np.nansum(figure.items) < 22
    pixels = shrink(figure.pixels, int(rng.choice([150, 200, 480] if crude else [260, 480, 480])))
    scale = len(pixels) / len(figure.pixels)
    cleaned = clean_page(Page(1, _roughen(pixels, rng) if scale == 1 else pixels)).join_marks()
    tokens = backbone.encode(cleaned.picture)
    points = figure.places[:, :2] * scale @ cleaned.placement[:, :2].T + cleaned.placement[:, 2]
    x, y = np.clip(points / len(cleaned.picture) * tokens.grid, 0, tokens.grid - 1).astype(int).T
    parts = np.zeros((tokens.grid**2, len(PARTS)), np.float32)
    parts[y * tokens.grid + x, figure.places[:, 2].astype(int)] = 1
    return _to_arrays(tokens) | {
        "parts": np.vstack([np.zeros_like(parts[0]), parts[tokens.cells]]),
        "items": figure.items,
        "ratios": figure.ratios,
    }


def _alter(grey: Pixels, rng: Rng, *, flip: bool) -> Pixels:
    """Change pose and line width, too little to change any item."""
    sheet = _cut_out(grey[:, ::-1] if flip else grey, 480)
    sheet = np.pad(sheet, 70, constant_values=255)
    height, width = sheet.shape
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), rng.normal(0, 5), 1)
    matrix[:, :2] += rng.normal(0, 0.025, (2, 2))
    warp = cv2.resize(
        rng.normal(0, 4, (4, 4, 2)).astype(np.float32),
        (width, height),
        interpolation=cv2.INTER_CUBIC,
    )
    y, x = np.mgrid[:height, :width].astype(np.float32)
    warp += cv2.transform(np.dstack([x, y]), matrix)
    ink = cv2.remap(255 - sheet, warp, None, cv2.INTER_LINEAR)
    depth = cv2.distanceTransform((ink > 0.5 * ink.max()).view(np.uint8), cv2.DIST_L2, 3)
    half_width = 2 * depth.sum() / max(np.count_nonzero(depth), 1) - 1
    change = rng.uniform(-0.6, 0.1) * half_width if half_width > 2.5 else rng.uniform(-1, 2)
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (int(2 * abs(change)) + 1,) * 2)
    if change < 0 and half_width > 2.5:  # thin the lines, but lose none of them
        ridge = (depth > 0) & (depth >= cv2.dilate(depth, np.ones((3, 3), np.uint8)) - 0.5)
        ink = np.maximum(cv2.erode(ink, disc), ink * ridge)
    elif change > 0:
        ink = cv2.dilate(ink, disc)
    return np.asarray(255 - ink)


def _change_medium(pixels: Pixels, rng: Rng) -> Pixels:
    draw = rng.random()
    if draw < 0.16:
        sheet = photos.lay_on_sheet(pixels, rng, 700)
        ink, ruling = str(rng.choice(list(photos.INKS))), str(rng.choice(["", "", "lines"]))
        return photos.photograph(
            photos.colour_sheet(sheet, rng, ink=ink, ruling=ruling), rng, table="", side=720
        )
    if draw < 0.28:
        return photos.add_clutter(pixels, rng)
    return shrink(pixels, int(rng.uniform(220, 330))) if draw < 0.45 else _roughen(pixels, rng)


def _decorate(grey: Pixels, rng: Rng) -> Pixels:
    """What children add at school and the collected drawings lack: colour, and ground."""
    sheet = photos.lay_on_sheet(grey, rng, 700)
    draw = rng.random()
    if draw < 0.35:
        sheet = photos.add_ground(sheet, rng)
    return sheet if draw < 0.15 else photos.colour_in(sheet, rng)


def _roughen(grey: Pixels, rng: Rng) -> Pixels:
    """Sometimes break lines up as a pencil's grain, or a poor print, does."""
    if rng.random() < 0.6:
        return grey
    grain = cv2.GaussianBlur(rng.standard_normal(grey.shape, np.float32), (0, 0), 1) * rng.uniform(
        0.4, 1.3
    )
    return 255 - ((255 - grey) * np.clip(0.75 + grain, 0, 1)).astype(np.uint8)


def _cut_out(grey: Pixels, side: int) -> Pixels:
    """The inked part of a page, scaled so that its longer side is `side`."""
    left, top, width, height = cv2.boundingRect((grey < 215).astype(np.uint8))
    if not width:
        return grey
    scale = min(side / max(width, height), 8)
    size = max(1, int(width * scale)), max(1, int(height * scale))
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    patch = cv2.resize(grey[top : top + height, left : left + width], size, interpolation=method)
    return np.asarray(cv2.GaussianBlur(patch, (0, 0), 0.4 * scale) if scale > 1.5 else patch)


def cut_off(grey: Pixels, rng: Rng) -> Pixels:
    """Let a fifth to a half of the figure run off one edge of the page."""
    turns = int(rng.choice([0, 0, 2, 2, 1, 3]))
    figure = np.rot90(_cut_out(grey, 480), turns)
    kept = figure[: max(1, int(len(figure) * rng.uniform(0.5, 0.8)))]
    return np.ascontiguousarray(
        np.rot90(np.pad(kept, ((60, 0), (60, 60)), constant_values=255), -turns)
    )


def line_up(
    drawings: list[Pixels], rng: Rng, spacing: tuple[float, float] = (0.88, 1.12)
) -> Pixels:
    """Stand figures side by side; at a spacing under 1 they overlap."""
    figures = [_cut_out(drawing, int(rng.uniform(260, 400))) for drawing in drawings]
    page = np.full((520, 1500), 255, np.uint8)
    left = 60
    for figure in figures:
        top = max(10, 470 - len(figure) - int(rng.uniform(0, 50)))
        area = page[top : top + len(figure), left : left + figure.shape[1]]
        np.minimum(area, figure[: area.shape[0], : area.shape[1]], out=area)
        left += int(figure.shape[1] * rng.uniform(*spacing))
    return page[:, : left + 120]
