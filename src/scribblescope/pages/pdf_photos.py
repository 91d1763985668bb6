"""PDF pages that are one JPEG and nothing else, as scanners and phones make them.

Such a page is read as the JPEG's own file would be. That gives the same result as the photo, and
takes a quarter of the time of drawing the page.
"""

import io
import math
import os
import re
from contextlib import suppress
from typing import BinaryIO

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from scribblescope.pages.jpeg import load_jpeg
from scribblescope.pages.model import Pixels
from scribblescope.pages.pixels import pixels_from_array, to_array

# The keys for masks, other tones, hidden layers and transfer functions.
_ALTERING = re.compile(
    rb"/(S?Mask\b|ColorTransform|Decode\b(?!\s*\[(\s*0\s+1)+\s*\])"
    rb"|(OC|TR2?)\s*(<<|\[?\s*\d+\s+\d|\[\s*<<))"
)
# A sheet feeder begins a JPEG before it knows the height, and leaves that to the PDF's entry.
_NO_HEIGHT = re.compile(rb"(\xff[\xc0-\xc2]\x00[\x0b\x11]\x08)(?:\x00\x00|\xff\xff)")
_PLAIN_COLOURS = (
    pdfium_c.FPDF_COLORSPACE_DEVICEGRAY,
    pdfium_c.FPDF_COLORSPACE_DEVICERGB,
    pdfium_c.FPDF_COLORSPACE_ICCBASED,
)
_BLOCK = 1 << 20


def may_alter_photos(stream: BinaryIO) -> bool:
    """Whether any picture in a PDF may be shown otherwise than it is stored.

    PDFium does not tell, but a picture's keys always stand in the file as plain text.
    """
    for start in range(0, stream.seek(0, os.SEEK_END), _BLOCK):
        stream.seek(start)
        if _ALTERING.search(stream.read(_BLOCK + 64)):
            return True
    return False


def find_photo(page: pdfium.PdfPage) -> pdfium.PdfImage | None:
    """The JPEG that fills a page, upright and unstretched, if the page has nothing else."""
    if pdfium_c.FPDFPage_CountObjects(page) != 1 or pdfium_c.FPDFPage_GetAnnotCount(page):
        return None
    photo = next(page.get_objects())
    if not isinstance(photo, pdfium.PdfImage) or photo.get_filters() != ["DCTDecode"]:
        return None
    left, bottom, right, top = page.get_bbox()
    filling = right - left, 0, 0, top - bottom, left, bottom
    stated = photo.get_metadata()
    has_plain_colours = stated.colorspace in _PLAIN_COLOURS and stated.bits_per_pixel in (8, 24)
    is_plain = (
        np.allclose(photo.get_matrix().get(), filling, atol=0.002 * (top - bottom))
        and abs(stated.horizontal_dpi - stated.vertical_dpi) < 0.01 * stated.vertical_dpi
        and (has_plain_colours or not stated.bits_per_pixel)  # PDFium cannot decode it
        and not page.get_rotation()
        and not pdfium_c.FPDFPageObj_HasTransparency(photo)
        and not pdfium_c.FPDFPageObj_CountMarks(photo)  # which may put it on a hidden layer
        and pdfium_c.FPDFClipPath_CountPaths(pdfium_c.FPDFPageObj_GetClipPath(photo)) < 1
    )
    return photo if is_plain else None


def read_photo(photo: pdfium.PdfImage) -> Pixels | None:
    """Decode what `find_photo` gave, unless it is damaged, CMYK or not of the stated shape.

    A PDF heeds no EXIF tag. `PdfiumError` is raised if PDFium would draw a blank page instead.
    """
    width, height = photo.get_px_size()
    with suppress(OSError, ValueError, OverflowError):
        data = _NO_HEIGHT.sub(lambda old: old[1] + height.to_bytes(2), bytes(photo.get_data()), 1)
        image = load_jpeg(io.BytesIO(data))
        is_as_stated = math.isclose(image.width * height, image.height * width, rel_tol=0.01)
        if image.mode in ("L", "RGB") and is_as_stated:
            return pixels_from_array(to_array(image))
    if not photo.get_metadata().bits_per_pixel:
        raise pdfium.PdfiumError("the photo cannot be decoded")
    return None
