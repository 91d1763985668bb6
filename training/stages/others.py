"""Pictures with no drawing in them: bare sheets, photos of things, and pages of print."""

import string
from functools import cache
from importlib.resources import files
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
from matplotlib import get_data_path
from PIL import Image, ImageDraw, ImageFont

from scribblescope.pages.model import Pixels
from scribblescope.pages.pixels import resize, shrink
from training.figures import layouts
from training.pictures import media
from training.pictures.media import Rng

_SIDE = 440
# From scikit-image, each in the public domain or under CC0.
_PHOTOS = (
    *("astronaut.png", "brick.png", "camera.png", "chelsea.png", "coffee.png", "coins.png"),
    *("grass.png", "gravel.png", "hubble_deep_field.jpg", "ihc.png", "rocket.jpg", "text.png"),
    *("astronaut.png", "camera.png", "chelsea.png", "coffee.png"),
)
_FONTS = (
    "DejaVuSans",
    "DejaVuSerif",
    "DejaVuSansMono",
    "STIXGeneral",
    "STIXGeneralItalic",
    "cmr10",
)


def make_bare_sheet(rng: Rng) -> Pixels:
    """Paper that may have a heading, a frame, ruling or specks, but no drawing."""
    layout = layouts.Layout(_make_page(rng))
    frame = np.r_[layout.size * 0.14, layout.size * 0.86] if rng.random() < 0.2 else None
    layouts.furnish(layout, rng, frame)
    return _photograph(layout, rng)


def make_print(rng: Rng) -> Pixels:
    """A letter, a list or a table."""
    image = Image.fromarray(_make_page(rng).repeat(2, 0).repeat(2, 1))
    pen, size = ImageDraw.Draw(image), int(np.exp(rng.uniform(2.2, 3.6)))
    font = Path(get_data_path(), "fonts", "ttf", f"{rng.choice(_FONTS)}.ttf")
    pen.font = ImageFont.truetype(font, size, layout_engine=ImageFont.Layout.BASIC)
    left, step = rng.uniform(0.04, 0.15) * image.width, size * rng.uniform(1.2, 2.2)
    levels = np.arange(0.07 * image.height, rng.uniform(0.4, 0.95) * image.height, step)
    edges = np.linspace(left, image.width - left, rng.choice([2, 2, 2, 3, 5, 7]))
    ruled = len(edges) > 2 and rng.random() < 0.7
    letters = list(string.ascii_lowercase * 3 + string.ascii_uppercase + string.digits + " " * 22)
    for y in levels:
        for x, end in pairwise(edges):
            count = int(min(rng.uniform(0.2, 2), 1) * (end - x) / size * 1.6)
            pen.text((x + 3, y), "".join(rng.choice(letters, count)), (30, 30, 30))
            if ruled:
                pen.rectangle((x, y, end, y + step), outline=(60, 60, 60))
    return _photograph(layouts.Layout(shrink(np.asarray(image), _SIDE)), rng)


def make_photo(rng: Rng) -> Pixels:
    """Part of a photograph, in other colours and at another angle."""
    photo = _read_photo(rng.choice(_PHOTOS))
    size = np.array(photo.shape[1::-1])
    turn = rng.choice([0, 0, 90, 180, 270]) + rng.normal(0, 10)
    matrix = cv2.getRotationMatrix2D(rng.uniform(0.2, 0.8, 2) * size, turn, rng.uniform(1, 2.5))
    photo = cv2.warpAffine(photo, matrix, size, borderMode=cv2.BORDER_REFLECT)
    photo = resize(
        photo[..., rng.permutation(3) if rng.random() < 0.4 else slice(None)],
        *rng.integers(170, 260, 2),
    )
    tones = 255 * np.linspace(0, 1, 256) ** np.exp(rng.normal(-0.1, 0.35))
    return np.asarray(cv2.LUT(photo, tones.astype(np.uint8)))


@cache
def _read_photo(name: str) -> Pixels:
    with Image.open(files("skimage") / "data" / name) as image:
        return shrink(np.asarray(image.convert("RGB")), 400)


def _make_page(rng: Rng) -> Pixels:
    shape = rng.permutation([_SIDE, int(_SIDE * rng.choice([0.707, 0.77, 1]))])
    return np.full((*shape, 3), 255, np.uint8)


def _photograph(layout: layouts.Layout, rng: Rng) -> Pixels:
    if rng.random() < 0.25:
        layouts.lay_on_table(layout, rng)
    picture = shrink(layout.picture, 300)
    if rng.random() < 0.3:  # the finder may have settled on any part of it
        top, left = (rng.uniform(0, 0.5, 2) * picture.shape[:2]).astype(int)
        picture = picture[top : top + rng.integers(90, 200), left : left + rng.integers(90, 200)]
    return media.expose(picture, rng) if rng.random() < 0.7 else picture
