"""The pages of a PDF file, rendered at the working size."""

import ctypes
import io
import math
import os
import re
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any, BinaryIO, NamedTuple

import cv2
import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from scribblescope.core.errors import InputError
from scribblescope.core.wording import say
from scribblescope.pages.model import (
    LARGEST_SIDE,
    WORKING_SIDE,
    Page,
    Pixels,
    check_page_count,
    check_size,
)
from scribblescope.pages.pdf_photos import find_photo, may_alter_photos, read_photo
from scribblescope.pages.pixels import drop_unused_colour

_PDFIUM = threading.RLock()  # PDFium may not be entered from two threads, even for two files
_PAGES_AT_ONCE = 20  # PDFium keeps every picture that it has read until the file is closed
_LOCKED = (pdfium_c.FPDF_ERR_PASSWORD, pdfium_c.FPDF_ERR_SECURITY)
_OBJECT = re.compile(rb"\d\s\d{1,5}\s+obj\b")
_BLOCK = 65536


class _Picture(NamedTuple):
    """Its longer side in pixels, and its size on the page in points."""

    pixels: int
    width: float
    height: float

    @property
    def area(self) -> float:
        return self.width * self.height


def read_pdf(stream: BinaryIO) -> Iterator[Page]:
    """Yield each page as a viewer shows it, with its form fields, stamps and pen markup."""
    stream = _without_padding(stream)
    count, altered = count_pdf_pages(stream), may_alter_photos(stream)
    for start in range(1, count + 1, _PAGES_AT_ONCE):
        with _open(stream) as document:
            for number in range(start, min(start + _PAGES_AT_ONCE, count + 1)):
                yield Page(number, _read_page(document, number, altered=altered))


def count_pdf_pages(stream: BinaryIO) -> int:
    with _open(_without_padding(stream)) as document, _PDFIUM:
        count = len(document)
    check_page_count(count)
    return count


def _without_padding(stream: BinaryIO) -> BinaryIO:
    """Drop what scanners and mail programs put after the end, and refuse a file that has none.

    PDFium mends a file that was cut short, and would show its lost pictures as blank pages. An
    edited or web-optimised file has earlier ends too, which are followed by more objects.
    """
    size = stream.seek(0, os.SEEK_END)
    for stop in range(size, 0, -_BLOCK):
        start = stream.seek(max(0, stop - _BLOCK))
        block = stream.read(stop - start + 32)
        _, end, after = block.rpartition(b"%%EOF")
        if _OBJECT.search(after):
            break
        if end:
            length = start + len(block) - len(after)
            stream.seek(0)
            return stream if size - length < 1024 else io.BytesIO(stream.read(length))
    raise InputError(say("the PDF is truncated; copy or download it again"))


@contextmanager
def _open(stream: BinaryIO) -> Iterator[pdfium.PdfDocument]:
    stream.seek(0)
    try:
        with _PDFIUM:
            document = pdfium.PdfDocument(stream)
    except pdfium.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise InputError(say("the PDF is encrypted; save a copy without a password")) from error
        raise InputError(say("the PDF is damaged or has no pages")) from error
    try:
        yield document
    finally:
        with _PDFIUM:
            document.close()


def _read_page(document: pdfium.PdfDocument, number: int, *, altered: bool) -> Pixels:
    try:
        with _PDFIUM, closing(document[number - 1]) as page:
            side = _choose_side(page)
            pixels = read_photo(photo) if not altered and (photo := find_photo(page)) else None
            return _render(document, page, side) if pixels is None else pixels
    except pdfium.PdfiumError as error:
        raise InputError(
            say("page {number} is damaged, and later pages were not read", number=number)
        ) from error
    except InputError as error:
        raise InputError(
            say("stopped at page {number}: {cause}", number=number, cause=error.cause)
        ) from error


def _render(document: pdfium.PdfDocument, page: pdfium.PdfPage, side: int) -> Pixels:
    scale = (side - 0.01) / max(page.get_size())  # the size is rounded up
    with closing(page.render(scale=scale, prefer_bgrx=True)) as bitmap:  # PDFium's quickest form
        _draw_fields(document, page, bitmap)
        return drop_unused_colour(np.asarray(cv2.cvtColor(bitmap.to_numpy(), cv2.COLOR_BGRA2RGB)))


def _draw_fields(
    document: pdfium.PdfDocument, page: pdfium.PdfPage, bitmap: pdfium.PdfBitmap
) -> None:
    """pypdfium2's `init_forms` would miss the fields of pages that were split off or merged."""
    settings = pdfium_c.FPDF_FORMFILLINFO(version=2)
    forms = pdfium_c.FPDFDOC_InitFormFillEnvironment(document, settings)
    pdfium_c.FORM_OnAfterLoadPage(page, forms)
    flags = pdfium_c.FPDF_ANNOT
    pdfium_c.FPDF_FFLDraw(forms, bitmap, page, 0, 0, bitmap.width, bitmap.height, 0, flags)
    pdfium_c.FORM_OnBeforeClosePage(page, forms)
    pdfium_c.FPDFDOC_ExitFormFillEnvironment(forms)


def _choose_side(page: pdfium.PdfPage) -> int:
    """The page's length in pixels at which its main picture has its own or the working size."""
    pictures = list(_find_pictures(page))
    width, height = page.get_size()
    if not pictures or sum(picture.area for picture in pictures) > 0.8 * width * height:
        return WORKING_SIDE  # a scan, which may be stored in strips or layers
    main = max(pictures, key=lambda picture: picture.area)
    share = max(main.width, main.height) / max(width, height)
    if share < 0.15:  # a logo
        return WORKING_SIDE
    return round(min(max(min(main.pixels, WORKING_SIDE) / share, WORKING_SIDE), LARGEST_SIDE))


def _find_pictures(page: pdfium.PdfPage) -> Iterator[_Picture]:
    """Those in the page's content, and those in its stamps and form fields."""
    for index in range(pdfium_c.FPDFPage_CountObjects(page)):
        yield from _pictures_in(pdfium_c.FPDFPage_GetObject(page, index), pdfium.PdfMatrix())
    for index in range(pdfium_c.FPDFPage_GetAnnotCount(page)):
        annotation, box = pdfium_c.FPDFPage_GetAnnot(page, index), pdfium_c.FS_RECTF()
        try:
            pdfium_c.FPDFAnnot_GetRect(annotation, box)
            found = [
                _Picture(picture.pixels, abs(box.right - box.left), abs(box.top - box.bottom))
                for part in range(pdfium_c.FPDFAnnot_GetObjectCount(annotation))
                for picture in _pictures_in(
                    pdfium_c.FPDFAnnot_GetObject(annotation, part), pdfium.PdfMatrix()
                )
            ]
        finally:
            pdfium_c.FPDFPage_CloseAnnot(annotation)
        yield from sorted(found)[-1:]


def _pictures_in(part: Any, outer: pdfium.PdfMatrix) -> Iterator[_Picture]:
    kind, own = pdfium_c.FPDFPageObj_GetType(part), pdfium_c.FS_MATRIX()
    if kind not in (pdfium_c.FPDF_PAGEOBJ_FORM, pdfium_c.FPDF_PAGEOBJ_IMAGE):
        return
    pdfium_c.FPDFPageObj_GetMatrix(part, own)
    matrix = pdfium.PdfMatrix.from_raw(own).multiply(outer)
    if kind == pdfium_c.FPDF_PAGEOBJ_FORM:
        for index in range(pdfium_c.FPDFFormObj_CountObjects(part)):
            yield from _pictures_in(pdfium_c.FPDFFormObj_GetObject(part, index), matrix)
        return
    width, height = ctypes.c_uint(), ctypes.c_uint()
    pdfium_c.FPDFImageObj_GetImagePixelSize(part, width, height)
    check_size(width.value, height.value)
    sides = math.hypot(matrix.a, matrix.b), math.hypot(matrix.c, matrix.d)
    yield _Picture(max(width.value, height.value), *sides)
