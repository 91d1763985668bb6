"""Whatever a caller hands over, as pages."""

from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from scribblescope.core.errors import InputError
from scribblescope.core.files import find_files
from scribblescope.ink.model import Drawing
from scribblescope.ink.reading import is_ink_file, read_ink
from scribblescope.pages.model import Page
from scribblescope.pages.pixels import pixels_from_array, pixels_from_image
from scribblescope.pages.reading import decoding, read_pages
from scribblescope.pages.rendering import render_drawing

Source = str | PathLike[str] | Image.Image | NDArray[Any] | Page | Drawing


def read_file(path: Path) -> Iterator[Page]:
    """The pages of a picture or a PDF, or a page for each drawing of a recording."""
    if is_ink_file(path):
        yield from (render_drawing(drawing, n) for n, drawing in enumerate(read_ink(path), 1))
    else:
        yield from read_pages(path)


def gather_pages(images: Source | Iterable[Source]) -> Iterator[tuple[str | None, Page]]:
    """Yield each page with the name of its file, if it came from one."""
    single = isinstance(images, np.ndarray) and (
        images.ndim < 3 or (images.shape[2:] <= (4,) and images.ndim == 3)
    )
    if single or isinstance(images, str | bytes) or not isinstance(images, Iterable):
        images = [images]  # type: ignore[list-item]
    for image in images:
        if isinstance(image, str | PathLike):
            files = list(find_files(Path(image)))
            if not files:
                raise InputError("the folder has no files", str(image))
            yield from ((str(file), page) for file in files for page in read_file(file))
        else:
            yield None, to_page(image)


def to_page(image: object) -> Page:
    """A page from a Pillow image, an array (grey, RGB or RGBA) or recorded ink."""
    if isinstance(image, Page):
        return image
    if isinstance(image, Drawing):
        return render_drawing(image)
    if isinstance(image, np.ndarray):
        return Page(1, pixels_from_array(image))
    if isinstance(image, Image.Image):
        with decoding():
            return Page(1, pixels_from_image(image))
    raise InputError(
        f"cannot score a {type(image).__name__}: give a path, a Pillow image, an array or a Drawing"
    )
