"""JPEG files: decoded no larger than needed, and only if all of their pixels are there."""

import io
import re
from contextlib import suppress
from itertools import product
from typing import BinaryIO

from PIL import Image

from scribblescope.pages.model import ENOUGH_SIDE, check_size

_END = b"\xff\xd9"
_MARKER = re.compile(rb"\xff[^\x00\xd0-\xd7\xff]")  # any but those that a scan may hold
_FRAMES = (0xC0, 0xC1, 0xC2, 0xC9, 0xCA)
_SCAN = 0xDA
_NO_DATA = (128, (128, 128, 128), (127, 127, 127, 127))  # what libjpeg paints: grey, RGB, CMYK


def load_jpeg(stream: BinaryIO) -> Image.Image:
    """Decode a JPEG at an eighth to all of its size, as long as `ENOUGH_SIDE` pixels are left.

    Some cameras and apps leave out the end marker, and some put one on a file that was cut short.
    So the marker decides nothing: `OSError` is raised if pixels are missing.
    """
    stream.seek(0)
    data = stream.read()
    if data.endswith(_END) and (image := _decode_if_plainly_whole(data)):
        return image
    end, scans = _find_end(data)
    if data.startswith(_END, end) and (image := _decode_if_plainly_whole(data)):
        return image
    body = data[:end].rstrip(b"\xff")
    # A whole picture is the same whatever follows it. Only several scans need an end.
    closing = _END if scans > 1 else b""
    image, other = (_decode(body + filler * 32 + closing) for filler in (b"\x00", b"\xa5"))
    if image.tobytes() != other.tobytes():
        raise OSError("pixels are missing")
    return image


def _decode_if_plainly_whole(data: bytes) -> Image.Image | None:
    with suppress(OSError):
        image = _decode(data)
        if image.getpixel((image.width - 1, image.height - 1)) not in _NO_DATA:
            return image
    return None


def _decode(data: bytes) -> Image.Image:
    image = Image.open(io.BytesIO(data), formats=["JPEG"])
    check_size(*image.size)
    scale = ENOUGH_SIDE / max(image.size)
    image.draft(None, (max(1, int(image.width * scale)), max(1, int(image.height * scale))))
    image.load()
    return image


def _find_end(data: bytes) -> tuple[int, int]:
    """Give where the last scan stops at the latest, and the number of scans."""
    at, scans = 2, 0
    wanted: set[tuple[int, int]] = set()  # (colour, coefficient) whose last bit is yet to come
    while not scans or wanted:
        marker = _MARKER.search(data, at)
        if not marker:
            raise OSError("scans are missing")
        if marker[0] == _END:  # an encoder may leave out the finest detail
            return marker.start(), scans
        at = marker.end() + int.from_bytes(data[marker.end() : marker.end() + 2])
        kind, segment = marker[0][1], data[marker.end() + 2 : at]
        if kind in _FRAMES:
            wanted = set(product(segment[6::3], range(64)))
        elif kind == _SCAN:
            scans += 1
            first, last, bits = segment[-3:]
            if not bits & 15:
                wanted -= set(product(segment[1:-3:2], range(first, last + 1)))
    if marker := _MARKER.search(data, at):  # the end marker, or a phone's own data in its place
        return marker.start(), scans
    # A broken download can be filled up with zeros. A few may be the picture's own.
    return len(data.rstrip(b"\0")) + 4, scans
