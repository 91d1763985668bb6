"""Whatever a caller hands over, as pages."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from scribblescope.core.errors import InputError
from scribblescope.ink.model import Drawing
from scribblescope.ink.options import ReadOptions
from scribblescope.ink.reading import is_ink, is_ink_file, parse_ink, read_ink
from scribblescope.pages.model import Page
from scribblescope.pages.pixels import pixels_from_array, pixels_from_image
from scribblescope.pages.reading import decoding, read_page_bytes, read_pages
from scribblescope.pages.rendering import render_drawing

Source = str | PathLike[str] | Image.Image | NDArray[Any] | Page | Drawing


def read_file(path: Path, options: ReadOptions | None = None) -> Iterator[Page]:
    """The pages of a picture or a PDF, or a page for each drawing of a recording."""
    if is_ink_file(path):
        yield from _render(read_ink(path, options or ReadOptions()))
    else:
        yield from read_pages(path)


def read_bytes(data: bytes, name: str, options: ReadOptions) -> Iterator[Page]:
    """As `read_file`, for a file in memory."""
    if is_ink(name, data):
        return _render(parse_ink(data, name, options))
    return read_page_bytes(data, name)


def _render(drawings: Iterable[Drawing]) -> Iterator[Page]:
    for number, drawing in enumerate(drawings, 1):
        yield replace(render_drawing(drawing, number), notes=drawing.notes)


def list_sources(images: Source | Iterable[Source]) -> Iterable[Source]:
    """Several sources as they are, and a single one as a list."""
    single = isinstance(images, np.ndarray) and (
        images.ndim < 3 or (images.shape[2:] <= (4,) and images.ndim == 3)
    )
    if single or isinstance(images, str | bytes) or not isinstance(images, Iterable):
        return [images]  # type: ignore[list-item]
    return images


def read_source(source: Source) -> Iterator[Page]:
    """The pages of a file, or the one page of anything else."""
    return (
        read_file(Path(source)) if isinstance(source, str | PathLike) else iter([to_page(source)])
    )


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
        f"cannot read a {type(image).__name__}: give a path, a Pillow image, an array or a Drawing"
    )
