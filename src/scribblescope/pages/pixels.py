"""Any picture in memory, as plain 8-bit pixels on white at the working size."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image

from scribblescope.core.errors import InputError
from scribblescope.pages.model import WORKING_SIDE, Pixels, check_size

# For each EXIF orientation: whether to mirror, then how many quarter turns anticlockwise.
_UPRIGHT = {2: (1, 0), 3: (0, 2), 4: (1, 2), 5: (1, 1), 6: (0, 3), 7: (1, 3), 8: (0, 1)}


def pixels_from_image(image: Image.Image) -> Pixels:
    """Shrink a Pillow image, lay it on white and turn it the way its EXIF tag says."""
    check_size(*image.size)
    image.load()  # which turns a TIFF, and removes its tag
    # Pillow's exif_transpose copies the full picture, and fails on tags that it cannot write back.
    mirror, turns = _UPRIGHT.get(image.getexif().get(ExifTags.Base.Orientation, 1), (0, 0))
    pixels = _convert(image)
    return np.ascontiguousarray(np.rot90(pixels[:, ::-1] if mirror else pixels, turns))


def _convert(image: Image.Image) -> Pixels:
    if image.mode.startswith(("I", "F")):  # Pillow's own conversion clips these at 255
        return pixels_from_array(np.asarray(image))
    grey = image.mode in ("1", "L", "LA")
    mode = ("L" if grey else "RGB") + ("A" if image.has_transparency_data else "")
    if image.mode != mode:
        image = image.convert(mode)
    factor = max(image.size) // WORKING_SIDE
    return pixels_from_array(np.asarray(image.reduce(factor) if factor > 1 else image))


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
    pixels = shrink(np.ascontiguousarray(pixels), WORKING_SIDE)
    if pixels.ndim == 3:
        channels = cv2.split(pixels)
        if all(np.array_equal(channels[0], other) for other in channels[1:]):
            return np.asarray(channels[0])
    return pixels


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


def to_grey(picture: NDArray[Any]) -> NDArray[Any]:
    return cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY) if picture.ndim == 3 else picture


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
