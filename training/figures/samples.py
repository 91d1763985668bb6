"""Draw the pages in examples/figures: python -m training.figures.samples"""

import time
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from scribblescope.pages.framing import rotate
from scribblescope.pages.model import Pixels
from training.figures import photos
from training.figures.generator import generate_figure

FOLDER = Path(__file__).resolve().parents[2] / "examples" / "figures"


def draw_sheet(kind: str, seed: int) -> Pixels:
    """A white sheet with a "scribble", or with a figure of one of the generator's kinds."""
    rng = np.random.default_rng(seed)
    if kind != "scribble":
        return photos.lay_on_sheet(generate_figure(rng, kind).pixels, rng)
    turns = np.linspace(0, 45, 900)
    drift = rng.normal(0, 2.5, (900, 2)).cumsum(axis=0)
    drift = cv2.GaussianBlur(drift, (1, 0), 1, sigmaY=12)
    points = np.column_stack([150 * np.cos(turns), 70 * np.sin(turns + 0.8)]) + drift + 300
    page = np.full((600, 600), 255, np.uint8)
    cv2.polylines(page, [points.astype(np.int32)], False, (0,), 3, cv2.LINE_AA)
    return photos.lay_on_sheet(page, rng)


def main() -> None:
    rng = np.random.default_rng(3)
    Image.fromarray(draw_sheet("simple", 4)).save(FOLDER / "scan.png", optimize=True)
    sheet = photos.add_clutter(draw_sheet("simple", 12), rng)
    photo = photos.photograph(photos.colour_sheet(sheet, rng, ink="pen", ruling="lines"), rng)
    Image.fromarray(photo).save(FOLDER / "photo.jpg", quality=60)
    tadpole = draw_sheet("tadpole", 8)
    pages = (
        tadpole,
        rotate(draw_sheet("stick", 1), 90),
        draw_sheet("scribble", 0),
        tadpole * 0 + 255,
    )
    first, *others = map(Image.fromarray, pages)
    undated = {"creationDate": time.gmtime(0), "modDate": time.gmtime(0)}
    first.save(FOLDER / "class.pdf", save_all=True, append_images=others, quality=40, **undated)


if __name__ == "__main__":
    main()
