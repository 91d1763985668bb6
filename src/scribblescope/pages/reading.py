"""Files to pages. The format is told by the content, never by the name."""

import io
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import BinaryIO

import pi_heif
from PIL import Image, TiffImagePlugin, UnidentifiedImageError

from scribblescope.core.errors import InputError
from scribblescope.core.signatures import is_pdf, picture_type
from scribblescope.core.wording import say, sayable
from scribblescope.pages.jpeg import load_jpeg
from scribblescope.pages.model import MAX_PIXELS, Page, check_page_count, too_large
from scribblescope.pages.pixels import pixels_from_image

__all__ = ["Page", "count_pages", "decoding", "read_page_bytes", "read_pages"]

# Pillow's own limit is below a large phone photo. It is one setting for the whole process.
if Image.MAX_IMAGE_PIXELS is not None:
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_PIXELS)
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)
pi_heif.register_heif_opener()
# Pillow opens a deep grey TIFF whose zero is white in one byte order only. It inverts none.
for (_order, _zero, *_layout), _modes in list(TiffImagePlugin.OPEN_INFO.items()):
    if _zero == 1 and _modes[0].startswith("I"):
        TiffImagePlugin.OPEN_INFO.setdefault((_order, 0, *_layout), _modes)  # type: ignore[arg-type]

_FORMATS = ("JPEG", "PNG", "TIFF", "WEBP", "AVIF", "HEIF", "BMP", "GIF")
_BROKEN = sayable("the picture is truncated or damaged; copy or download it again")


def read_pages(path: str | PathLike[str]) -> Iterator[Page]:
    """Yield each page of a JPEG, PNG, HEIC, AVIF, WebP, TIFF, BMP, GIF or PDF file in turn.

    Example:
        >>> page = next(read_pages("examples/figures/class.pdf"))
    """
    try:
        with Path(path).open("rb") as stream:
            yield from _read(stream)
    except InputError as error:
        raise error.at(str(path)) from error.__cause__
    except OSError as error:
        raise InputError(
            say("cannot be opened ({cause})", cause=error.strerror), str(path)
        ) from error


def read_page_bytes(data: bytes, name: str) -> Iterator[Page]:
    """As `read_pages`, for a file in memory. `name` is used only in messages."""
    try:
        yield from _read(io.BytesIO(data))
    except InputError as error:
        raise error.at(name) from error.__cause__


def count_pages(data: bytes, name: str) -> int:
    """How many pages `read_page_bytes` would give, without decoding any."""
    stream = io.BytesIO(data)
    try:
        if is_pdf(data[:1024]):
            from scribblescope.pages.pdf import count_pdf_pages

            return count_pdf_pages(stream)
        with decoding():
            return len(_find_frames(_open_image(stream, data[:1024])))
    except InputError as error:
        raise error.at(name) from error.__cause__


@contextmanager
def decoding() -> Iterator[None]:
    """Turn the many errors that Pillow's decoders raise for a bad file into one plain cause."""
    try:
        yield
    except InputError:
        raise
    except Image.DecompressionBombError as error:
        raise too_large(say("the picture is too large")) from error
    except (
        OSError,
        ValueError,
        SyntaxError,
        EOFError,
        RuntimeError,
        TypeError,
        LookupError,
        struct.error,
    ) as error:
        raise InputError(say(_BROKEN)) from error


def _read(stream: BinaryIO) -> Iterator[Page]:
    start = stream.read(1024)
    stream.seek(0)
    if is_pdf(start):
        from scribblescope.pages.pdf import read_pdf

        yield from read_pdf(stream)
        return
    with decoding():
        image = _open_image(stream, start)
        if image.format in ("JPEG", "MPO"):
            yield Page(1, pixels_from_image(load_jpeg(stream)))
            return
        for number, frame in enumerate(_find_frames(image), 1):
            image.seek(frame)
            yield Page(number, pixels_from_image(image))


def _open_image(stream: BinaryIO, start: bytes) -> Image.Image:
    if not start:
        raise InputError(say("the file is empty"))
    try:
        return Image.open(stream, formats=_FORMATS)
    except UnidentifiedImageError as error:
        if (picture_type(start) or "").startswith("image/"):
            raise
        raise InputError(
            say(
                "unknown format: not a JPEG, PNG, HEIC, AVIF, WebP, TIFF, BMP or GIF picture,"
                " or a PDF"
            )
        ) from error


def _find_frames(image: Image.Image) -> list[int]:
    """Only a TIFF's further frames are pages; others' are previews, depth maps or animation."""
    if not isinstance(image, TiffImagePlugin.TiffImageFile):
        return [image.tell()]
    check_page_count(image.n_frames)
    frames = []
    for frame in range(image.n_frames):
        image.seek(frame)
        if not image.tag_v2.get(254, 0) & 1:  # NewSubfileType: a thumbnail
            frames.append(frame)
    return frames or [0]
