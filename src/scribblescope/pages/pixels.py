"""Any picture in memory, as plain 8-bit pixels on white at the working size."""

import math
from functools import reduce
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image
from PIL.TiffImagePlugin import TiffImageFile

from scribblescope.core.errors import InputError
from scribblescope.pages.model import WORKING_SIDE, Pixels, check_size

# For each EXIF orientation: whether to mirror, then how many quarter turns anticlockwise.
_UPRIGHT = {2: (1, 0), 3: (0, 2), 4: (1, 2), 5: (1, 1), 6: (0, 3), 7: (1, 3), 8: (0, 1)}
_MOST_OBLONG = 4.5  # a fax's pixels at 408 by 98 to the inch; beyond that a tag is nonsense
_BAND = 128  # rows at a time, which stay in the processor's cache
_Tag = ExifTags.Base

# Linux's allocator keeps up to twice the largest block that was ever freed, if that is under 32 MB.
# Without this one it hands back each page's memory, and regaining that is as slow as decoding.
bytes(30_000_000)


def pixels_from_image(image: Image.Image) -> Pixels:
    """Shrink a Pillow image, lay it on white, and turn and stretch it the way its file says."""
    check_size(*image.size)
    tallness = _pixel_tallness(image)
    image.load()  # which turns a TIFF, and removes its tag
    # Pillow's exif_transpose copies the full picture, and fails on tags that it cannot write back.
    mirror, turns = _UPRIGHT.get(image.getexif().get(_Tag.Orientation, 1), (0, 0))
    pixels = pixels_from_array(to_array(_resize(_to_plain_mode(image), tallness)))
    if mirror:
        pixels = np.asarray(cv2.flip(pixels, 1))
    return np.asarray(cv2.rotate(pixels, 3 - turns)) if turns else pixels


def to_array(image: Image.Image) -> Pixels:
    """An 8-bit image's pixels. `np.asarray` would make two whole copies on the way."""
    pixels = np.empty((image.height, image.width, len(image.getbands())), np.uint8)
    for top in range(0, image.height, _BAND):
        band = pixels[top : top + _BAND]
        band[:] = np.atleast_3d(np.asarray(image.crop((0, top, image.width, top + len(band)))))
    return pixels


def _pixel_tallness(image: Image.Image) -> float:
    """A pixel's height over its width, once loaded. 1 unless the file states a credible one."""
    info = image.info
    if image.format not in ("JPEG", "MPO", "PNG", "TIFF", "WEBP", "BMP"):
        return 1  # an image that a program made keeps its source's tags, true or not
    # What the format itself says comes first. Pillow's `dpi` is made up for a JPEG or a TIFF.
    stated = info.get("jfif_density") or info.get("aspect")
    if image.format in ("PNG", "BMP"):
        stated = stated or info.get("dpi")
    if stated in (None, (1, 1)) and (image.format == "TIFF" or "exif" in info):
        stated = [image.getexif().get(tag) for tag in (_Tag.XResolution, _Tag.YResolution)]
    try:
        across, down = map(float, stated or ())
        tallness = across / down
    except (TypeError, ValueError, ZeroDivisionError):
        return 1
    if not 1.01 < max(tallness, 1 / (tallness or 1)) <= _MOST_OBLONG:
        return 1
    if isinstance(image, TiffImageFile) and (
        image.tag_v2.get(_Tag.Orientation, 1) > 4 or image.tag_v2[_Tag.ImageWidth] != image.width
    ):
        return 1 / tallness
    return tallness


def _to_plain_mode(image: Image.Image) -> Image.Image:
    """Eight bits of grey or RGB, with or without alpha."""
    if image.mode.startswith(("I", "F")):  # Pillow's own conversion clips these at 255
        return Image.fromarray(_deep_grey_to_bytes(image))
    grey = image.mode in ("1", "L", "LA", "La")
    mode = ("L" if grey else "RGB") + ("A" if image.has_transparency_data else "")
    return image if image.mode == mode else image.convert(mode)


def _deep_grey_to_bytes(image: Image.Image) -> Pixels:
    values = np.asarray(image)
    if not isinstance(image, TiffImageFile):
        return _to_bytes(values)
    tags = image.tag_v2
    bits = tags[_Tag.BitsPerSample][0]
    if image.mode == "I" and bits == 32 and not 0 <= values.min() <= values.max() <= 65535:
        values = values.view(np.uint32) >> 16
    if tags.get(_Tag.PhotometricInterpretation) != 0:
        return _to_bytes(values)
    if image.mode == "F":
        return 255 - _to_bytes(values)
    # Zero is white. Black is told by the file's depth, since a pale drawing comes nowhere near it.
    black = np.max(tags.get(_Tag.MaxSampleValue, 0)) or 2 ** min(bits, 16) - 1
    return 255 - _to_bytes(np.minimum(values / np.float32(black), 1))


def _resize(image: Image.Image, tallness: float) -> Image.Image:
    """Make the pixels square, or else shrink by a whole factor, which saves a large copy."""
    if tallness == 1:
        factor = max(image.size) // WORKING_SIDE
        return image.reduce(factor) if factor > 1 else image
    width, height = image.width * max(1, 1 / tallness), image.height * max(1, tallness)
    scale = min(1, WORKING_SIDE / max(width, height))
    size = max(1, round(width * scale)), max(1, round(height * scale))
    return image.resize(size, Image.Resampling.BILINEAR)


def pixels_from_array(array: NDArray[Any]) -> Pixels:
    """Take (rows, columns) or (rows, columns, 1 to 4) with light as the high value.

    The scale is 0 to 1, 0 to 255 or 0 to 65,535. A second or fourth channel is alpha.
    """
    if array.ndim not in (2, 3) or array.shape[2:] > (4,) or array.dtype.kind not in "buif":
        raise InputError(
            "a picture must be numbers shaped (rows, columns) or (rows, columns, 1 to 4), "
            f"not {array.dtype} {array.shape}"
        )
    check_size(array.shape[1], array.shape[0] if array.size else 0)
    pixels = np.atleast_3d(_to_bytes(array))
    if pixels.shape[2] in (2, 4):
        pixels = _lay_on_white(pixels[..., :-1], pixels[..., -1:])
    return shrink(drop_unused_colour(np.ascontiguousarray(pixels)), WORKING_SIDE)


def drop_unused_colour(pixels: Pixels) -> Pixels:
    """Give (rows, columns) for a picture whose channels are all the same."""
    if pixels.ndim == 2:
        return pixels
    grey = np.empty(pixels.shape[:2], np.uint8)
    for top in range(0, len(pixels), _BAND):
        first, *others = cv2.split(pixels[top : top + _BAND])
        if any(cv2.norm(first, other, cv2.NORM_INF) for other in others):
            return pixels
        grey[top : top + _BAND] = first
    return grey


def shrink(picture: NDArray[Any], side: int) -> NDArray[Any]:
    """Scale a picture down, if need be, so that its longer side is `side`."""
    scale = side / max(picture.shape[:2])
    if scale >= 1:
        return picture
    size = [max(1, round(length * scale)) for length in picture.shape[1::-1]]
    # Above half size no pixel is skipped by the linear filter, which is several times as fast.
    return cv2.resize(
        picture, size, interpolation=cv2.INTER_AREA if scale <= 0.5 else cv2.INTER_LINEAR
    )


def resize(picture: Pixels, width: int, height: int) -> Pixels:
    """Scale a picture to a size, so that no thin line is skipped or broken."""
    width, height = max(width, 1), max(height, 1)
    while picture.shape[0] >= 2 * height and picture.shape[1] >= 2 * width:
        # Halving has a fast path of its own, which makes two steps quicker than one.
        even = picture[: picture.shape[0] & ~1, : picture.shape[1] & ~1]
        picture = np.asarray(cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
    method = cv2.INTER_AREA if picture.shape[0] > height else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(picture, (width, height), interpolation=method))


def to_rgb(picture: NDArray[Any]) -> NDArray[Any]:
    return cv2.cvtColor(picture, cv2.COLOR_GRAY2RGB) if picture.ndim == 2 else picture


def to_grey(picture: NDArray[Any]) -> NDArray[Any]:
    return cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY) if picture.ndim == 3 else picture


def darkest_channel(picture: Pixels) -> Pixels:
    """A grey picture in which any strong colour is dark, even yellow."""
    return np.asarray(reduce(np.minimum, cv2.split(picture)))


def find_level(values: NDArray[Any], share: float) -> float:
    """As `np.quantile`, which takes several times as long."""
    # NumPy sorts floats faster than bytes, and than it partitions values that are mostly the same.
    ordered, rank = np.sort(values.astype(np.float32), axis=None), share * (values.size - 1)
    low, high = ordered[math.floor(rank)], ordered[math.ceil(rank)]
    return float(low + (high - low) * (rank % 1))


def count_greys(picture: Pixels, step: int) -> NDArray[Any]:
    """How many of every `step`-th pixel, each way, have each of the 256 grey levels."""
    return np.bincount(sample_grey(picture, step).ravel(), minlength=256)


def sample_grey(picture: Pixels, step: int) -> Pixels:
    """Every `step`-th pixel each way, in grey."""
    return np.ascontiguousarray(to_grey(picture[::step])[:, ::step])


def square(side: int) -> Pixels:
    """A square kernel for morphology, of odd side so that nothing shifts."""
    return np.ones((side | 1, side | 1), np.uint8)


def _to_bytes(array: NDArray[Any]) -> Pixels:
    if array.dtype == np.uint8:
        return array
    low, high = float(array.min()), float(array.max())
    if not 0 <= low <= high <= 65535:
        raise InputError(f"pixel values must lie between 0 and 65,535, not {low:g} and {high:g}")
    # Scanners store 10 to 16 bits in 16-bit files, so white is the next power of two.
    white = 1 if high <= 1 else max(255, 2 ** int(high).bit_length() - 1)
    return np.asarray(np.rint(array * np.float32(255 / white)), np.uint8)


def _lay_on_white(colour: Pixels, alpha: Pixels) -> Pixels:
    darkness = ((255 - colour).astype(np.uint16) * alpha // 255).astype(np.uint8)
    if darkness.max() < 16 and alpha.mean() < 64:  # white ink on nothing
        darkness = alpha
    return 255 - darkness
