"""A page as every model is to see it. Training on users' pages and scoring both start here."""

from dataclasses import dataclass

from scribblescope.pages.framing import crop_pixels, find_extent, is_inverted, rotate, trim_margins
from scribblescope.pages.marks import Area, find_marks, is_drawn_into, wipe_marks
from scribblescope.pages.model import Box, Page, Pixels
from scribblescope.pages.sheet import find_sheets, is_whiter, straighten_sheet


@dataclass(frozen=True, slots=True, eq=False)
class View:
    """`pixels` are dark on light, `inverted` if need be, with a printed sheet's marks wiped.

    `rotation` and `cropped` tell what the user asked for, which has been done.
    """

    page: Page
    pixels: Pixels
    rotation: int | None
    cropped: bool
    inverted: bool
    marked: bool
    drawn_into_mark: bool


def view_page(
    page: Page,
    *,
    rotation: int | None = None,
    crop: Box | None = None,
    marks: list[Area] | None = None,
) -> View:
    """Wipe the marks, crop to a box, take off white margins, and turn clockwise by `rotation`."""
    if marks is None:
        marks = [] if page.recorded else [mark.area for mark in find_marks(page.pixels)]
    wiped = wipe_marks(page.pixels, marks)
    pixels = rotate(
        trim_margins(wiped if crop is None else crop_pixels(wiped, crop)), rotation or 0
    )
    inverted = is_inverted(pixels)
    return View(
        page=page,
        pixels=255 - pixels if inverted else pixels,
        rotation=rotation,
        cropped=crop is not None,
        inverted=inverted,
        marked=bool(marks),
        drawn_into_mark=any(is_drawn_into(wiped, area) for area in marks),
    )


def crop_to_marks(view: View) -> Pixels:
    """The part of a page that is drawn on, found without any model."""
    pixels = view.pixels
    for corners in find_sheets(pixels)[:1]:
        if is_whiter(pixels, corners):
            pixels = straighten_sheet(pixels, corners)
    return crop_pixels(pixels, find_extent(pixels))
