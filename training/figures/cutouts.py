"""Real and generated drawings in one form, ready to be redrawn, framed and laid on pages."""

from dataclasses import dataclass, field, replace
from functools import cache

import cv2
import numpy as np

from scribblescope.core.arrays import Floats
from scribblescope.pages.model import Pixels
from scribblescope.pages.pixels import darkest_channel, shrink, to_rgb
from scribblescope.pages.tones import brighten
from training.figures.data import Sample
from training.figures.doodles import generate_doodle
from training.figures.generator import generate_figure
from training.figures.scenery import generate_thing
from training.pictures.media import Rng
from training.pictures.splicing import splice

_SIDE = 620  # of a figure, at most


@dataclass(frozen=True, eq=False)
class Cutout:
    """An upright drawing: its `page` as it was taken, and its `box` there, in pixels.

    `ink` is that box alone, on white. `targets` are what is known of it, by the name of the
    network's output, and `parts` has rows of x, y and the part of the body that lies there.
    """

    page: Pixels
    box: Floats
    ink: Pixels
    targets: dict[str, Floats]
    sample: Sample | None = None
    parts: Floats = field(default_factory=lambda: np.empty((0, 3)))

    @property
    def is_person(self) -> bool:
        return bool(self.targets["person"] == 1)

    @property
    def is_thick(self) -> bool:
        """Whether it is so small that its lines are broad, once enlarged."""
        return max(self.ink.shape) < 220

    @property
    def touches_edge(self) -> bool:
        size = np.array(self.page.shape[1::-1])
        return bool(min(*(self.box[:2] / size), *(1 - self.box[2:] / size)) < 0.012)


@cache
def cut_out(sample: Sample, twin: bool = False) -> Cutout:
    page = to_rgb(sample.read(twin=twin))
    size = np.tile(page.shape[1::-1], 2)
    if sample.box:
        box = np.array(sample.box)
    else:
        box = _find_ink(brighten(page) if sample.medium == "photo" else page) / size
    for _ in range(sample.turns):
        page, size = np.rot90(page), size[::-1]
        box = np.array([box[1], 1 - box[2], box[3], 1 - box[0]])
    extent = ((box[2:] - box[:2]) * size[:2]).max()
    page = np.ascontiguousarray(shrink(page, int(size.max() * _SIDE / extent)))
    box = box * np.tile(page.shape[1::-1], 2)
    ink = _crop(page, box)
    if sample.medium == "photo":  # without the paper's grain, which would show as a rectangle
        ink = cv2.convertScaleAbs(_crop(brighten(page), box), alpha=1.05)
    scored = sample.is_person == 1
    targets = {
        "person": np.array(sample.is_person),
        "shape": np.array(min(sample.score, 1) if sample.is_person == 0 else np.nan),
        "items": sample.items if scored else sample.items * np.nan,
        "checklist": sample.checklist if scored else sample.checklist * np.nan,
    }
    return Cutout(page, box, ink, targets, sample)


def generate_person(rng: Rng) -> Cutout:
    while np.nansum((made := generate_figure(rng)).items) < 3:  # hardly more than a ring
        pass
    targets = {"person": np.array(1), "items": made.items, "ratios": made.ratios}
    return _wrap(made.pixels, targets, made.places)


def generate_other(rng: Rng) -> Cutout:
    """A scribble, a plain shape, or a picture of something else."""
    pixels, controlled = generate_doodle(rng) if rng.random() < 0.35 else (generate_thing(rng), 1)
    return _wrap(pixels, {"person": np.array(0), "shape": np.array(controlled)}, np.empty((0, 3)))


def splice_people(upper: Cutout, lower: Cutout, rng: Rng) -> Cutout:
    """The top of one person on the rest of another, whose items are not known."""
    ink = splice(upper.ink, lower.ink, rng.uniform(0.2, 0.65))
    page = np.pad(ink, [(8, 8), (8, 8), (0, 0)], constant_values=255)
    return replace(_wrap(page, {"person": np.array(1)}, np.empty((0, 3))), sample=upper.sample)


def find_side_middles(box: Floats) -> Floats:
    """The middle (4, 2) of each side of a box. Turned, they bound a figure better than corners."""
    middle = (box[:2] + box[2:]) / 2
    return np.where(np.tile(np.eye(2, dtype=bool), (2, 1)), box[:, None], middle)


def _wrap(pixels: Pixels, targets: dict[str, Floats], parts: Floats) -> Cutout:
    page, box = to_rgb(pixels), _find_ink(pixels)
    return Cutout(page, box, _crop(page, box), targets, None, parts)


def _find_ink(pixels: Pixels) -> Floats:
    darkness = 255 - darkest_channel(pixels)
    marks = (darkness > 0.3 * darkness.max()).view(np.uint8)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(marks)
    marks &= stats[labels, cv2.CC_STAT_AREA] >= marks.sum() / 400  # no specks
    left, top, width, height = cv2.boundingRect(marks)
    return np.array([left, top, left + max(width, 2), top + max(height, 2)], float)


def _crop(page: Pixels, box: Floats) -> Pixels:
    left, top, right, bottom = np.rint(box).astype(int)
    return np.ascontiguousarray(page[top:bottom, left:right])
