"""Pictures as the bytes that a study stores and sends. Each is grey or RGB, with no metadata."""

import base64
import io

from PIL import Image

from scribblescope.core.signatures import picture_type
from scribblescope.pages.model import Pixels

_THUMBNAIL = 640
_LOSSLESS_BELOW = 900  # pixels a side; JPEG would blur a small picture's lines


def encode(pixels: Pixels) -> bytes:
    stream = io.BytesIO()
    form = "PNG" if max(pixels.shape) < _LOSSLESS_BELOW else "JPEG"
    Image.fromarray(pixels).save(stream, form, quality=95)
    return stream.getvalue()


def make_thumbnail(pixels: Pixels) -> bytes:
    image, stream = Image.fromarray(pixels), io.BytesIO()
    image.thumbnail((_THUMBNAIL, _THUMBNAIL))
    image.save(stream, "JPEG", quality=80)
    return stream.getvalue()


def compress(picture: bytes) -> bytes:
    """Give a picture as a JPEG that is small enough to send, unless it is smaller as it is."""
    stream = io.BytesIO()
    with Image.open(io.BytesIO(picture)) as image:
        image.save(stream, "JPEG", quality=85)
    return min(picture, stream.getvalue(), key=len)


def as_address(content: bytes, kind: str | None = None) -> str:
    """Give a picture, or content of another media type, as an address that holds it."""
    return f"data:{kind or media_type(content)};base64,{base64.b64encode(content).decode()}"


def media_type(picture: bytes) -> str:
    """Tell apart the three kinds of picture that a study gives."""
    return picture_type(picture) or "image/svg+xml"
