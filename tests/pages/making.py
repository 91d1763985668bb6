"""Small picture files, and how to tell that one was read rightly."""

import io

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
