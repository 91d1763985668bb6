"""The pages of a PDF file, rendered at the working size."""

import os
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import BinaryIO

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from scribblescope.core.errors import InputError
from scribblescope.pages.model import WORKING_SIDE, Page, Pixels, check_page_count, check_size
from scribblescope.pages.pixels import pixels_from_array

_PDFIUM = threading.RLock()  # PDFium may not be entered from two threads, even for two files
_PAGES_AT_ONCE = 20  # PDFium keeps every picture that it has read until the file is closed
_LOCKED = (pdfium_c.FPDF_ERR_PASSWORD, pdfium_c.FPDF_ERR_SECURITY)


def read_pdf(stream: BinaryIO) -> Iterator[Page]:
    # PDFium mends a file that was cut short, and would show its lost pictures as blank pages.
    stream.seek(max(0, stream.seek(0, os.SEEK_END) - 4096))
    if b"%%EOF" not in stream.read():
        raise InputError("the PDF is truncated; copy or download it again")
    with _open(stream) as document, _PDFIUM:
        count = len(document)
    check_page_count(count)
    for start in range(1, count + 1, _PAGES_AT_ONCE):
        with _open(stream) as document:
            for number in range(start, min(start + _PAGES_AT_ONCE, count + 1)):
                yield Page(number, _render(document, number))


@contextmanager
def _open(stream: BinaryIO) -> Iterator[pdfium.PdfDocument]:
    stream.seek(0)
    try:
        with _PDFIUM:
            document = pdfium.PdfDocument(stream)
    except pdfium.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise InputError("the PDF is encrypted; save a copy without a password") from error
        raise InputError("the PDF is damaged or has no pages") from error
    try:
        yield document
    finally:
        with _PDFIUM:
            document.close()


def _render(document: pdfium.PdfDocument, number: int) -> Pixels:
    try:
        with _PDFIUM, closing(document[number - 1]) as page:
            for picture in page.get_objects([pdfium_c.FPDF_PAGEOBJ_IMAGE]):
                check_size(*picture.get_px_size())
            scale = (WORKING_SIDE - 0.01) / max(page.get_size())  # the size is rounded up
            with closing(page.render(scale=scale, rev_byteorder=True)) as bitmap:
                pixels = bitmap.to_numpy().copy()
    except pdfium.PdfiumError as error:
        raise InputError(f"page {number} is damaged, and later pages were not read") from error
    except InputError as error:
        raise InputError(f"stopped at page {number}: {error.cause}") from error
    return pixels_from_array(pixels)
