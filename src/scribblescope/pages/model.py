"""Pages and their limits. Pictures are (rows, columns[, RGB]) with row 0 at the top."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scribblescope.core.errors import InputError
from scribblescope.core.wording import say

Pixels = NDArray[np.uint8]
Box = tuple[float, float, float, float]  # left, top, right, bottom

WORKING_SIDE = 1600  # a pencil line on a whole A4 sheet is still 2 to 3 pixels wide
ENOUGH_SIDE = 1200  # a JPEG is decoded at a half, a quarter or an eighth if that leaves this much
LARGEST_SIDE = 3200  # of a PDF page, whose photo may fill only part of it
MAX_PIXELS = 220_000_000  # the largest phone cameras give 200 million
MAX_PAGES = 10_000


@dataclass(frozen=True, slots=True, eq=False)
class Page:
    """One page, grey or RGB, with square pixels and no metadata.

    It is at most `WORKING_SIDE` long. A PDF page with a photo on part of it is up to
    `LARGEST_SIDE` long, so that the photo has the working size.
    `number` counts from 1. `recorded` is true for ink from a screen or a tablet.
    """

    number: int
    pixels: Pixels
    recorded: bool = False
    notes: tuple[str, ...] = ()
    """What the reader of its ink had to assume."""

    canvas: Box | None = None
    """The surface that its ink was drawn on, in fractions of `pixels`, where the file says."""


def check_size(width: int, height: int) -> None:
    """Refuse a picture by its stated size, before any of it is decoded."""
    if width * height > MAX_PIXELS:
        raise too_large(
            say("the picture is {width:,} x {height:,} pixels", width=width, height=height)
        )
    if width * height == 0:
        raise InputError(say("the picture has no pixels"))


def too_large(finding: str) -> InputError:
    return InputError(
        say(
            "{finding}; the limit is {limit} million pixels, so save a smaller copy",
            finding=finding,
            limit=MAX_PIXELS // 10**6,
        )
    )


def check_page_count(count: int) -> None:
    if count > MAX_PAGES:
        raise InputError(say("the file has more than {limit:,} pages; split it", limit=MAX_PAGES))
