"""Small picture files, how to tell that one was read rightly, and plain generated pages."""

import io

import cv2
import numpy as np
from PIL import Image

from scribblescope.pages.pixels import to_grey
from scribblescope.pages.reading import read_page_bytes

GREY = np.full((120, 80), 255, np.uint8)
GREY[10:40, 10:30] = 0  # top left, so that any turn or mirror shows
GREY[80:100, 40:70] = 128


def encode(image, form, **options):
    data = io.BytesIO()
    image.save(data, form, **options)
    return data.getvalue()


def read(data):
    return list(read_page_bytes(data, "page.dat"))


def looks_like(page, expected):
    grey = Image.fromarray(to_grey(page.pixels)).resize(expected.shape[::-1])
    return np.abs(np.asarray(grey, float) - expected).mean() < 3


def draw_figure(width=4, tone=0):
    """A figure on an A4 sheet, one arm up so that a mirror or a turn shows."""
    sheet = np.full((1100, 778), 255, np.uint8)
    cv2.circle(sheet, (390, 330), 80, tone, width, cv2.LINE_AA)
    cv2.ellipse(sheet, (390, 530), (75, 120), 0, 0, 360, tone, width, cv2.LINE_AA)
    for start, end in [
        ((325, 470), (210, 380)),
        ((455, 470), (570, 570)),
        ((360, 640), (320, 820)),
        ((420, 640), (465, 820)),
        ((360, 305), (362, 318)),
        ((420, 305), (422, 318)),
        ((365, 368), (415, 362)),
    ]:
        cv2.line(sheet, start, end, tone, width, cv2.LINE_AA)
    return sheet


def under_a_lamp(page, seed=0):
    """Grey, unevenly lit and grainy, as paper is in a photo."""
    light = np.linspace(0.55, 0.75, page.shape[1])[:, None] * (1, 0.97, 0.9)
    grain = np.random.default_rng(seed).normal(0, 1, (*page.shape[:2], 1))
    return (np.atleast_3d(page) * light + grain).round().clip(0, 255).astype(np.uint8)
