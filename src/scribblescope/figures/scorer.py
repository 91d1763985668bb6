"""Score Draw-a-Person pages: the one path behind the command, the web app and the Python call."""

import sys
from functools import cache
from hashlib import sha256
from pathlib import Path

from PIL import Image

from scribblescope.core.progress import Meter, showing_progress
from scribblescope.figures.finder import Finder
from scribblescope.figures.inputs import to_page
from scribblescope.figures.locating import look_at_page
from scribblescope.figures.network import ItemNetwork
from scribblescope.figures.result import FigureScore
from scribblescope.figures.review import judge
from scribblescope.figures.totals import Calibration
from scribblescope.ink.model import Drawing
from scribblescope.pages.backbone import GRAPH, load_backbone
from scribblescope.pages.download import (
    BACKBONE_BYTES,
    REPOSITORY,
    SHA256,
    download_backbone,
    find_backbone,
)
from scribblescope.pages.marks import Area
from scribblescope.pages.model import Box, Page, Pixels
from scribblescope.pages.tones import brighten
from scribblescope.pages.viewing import crop_to_marks, view_page

MODEL_FOLDER = Path(__file__).with_name("model")
MODEL_FILES = ("calibration.json", "finder.onnx", "items.onnx", "second.onnx")


class Scorer:
    """The shipped model, loaded once. It may be used from several threads."""

    def __init__(self, backbone: Path | None = None, *, model: Path = MODEL_FOLDER) -> None:
        """`backbone` is a folder with its weights; without one they are downloaded if need be."""
        calibration, finder, *items = ((model / name).read_bytes() for name in MODEL_FILES)
        shared = load_backbone(backbone)
        self._finder, self._network = Finder(shared, finder), ItemNetwork(shared, *items)
        self._calibration = Calibration.parse(calibration)
        self.version = name_version(model)

    def score_page(
        self,
        page: Page | Drawing | Image.Image | Pixels,
        *,
        rotation: int | None = None,
        crop: Box | None = None,
        marks: list[Area] | None = None,
        paper: bool = False,
    ) -> FigureScore:
        """Score one page, finding its figure and which way up it is unless told.

        Args:
            page: A page, recorded ink, a Pillow image, or an array of grey, RGB or RGBA.
            rotation: Turns the page clockwise by 0, 90, 180 or 270 degrees.
            crop: (left, top, right, bottom) in fractions of the page before any rotation. All that
                is drawn inside it counts as the figure.
            marks: The areas of a printed sheet's marks, if they have been found already.
            paper: Says that it was drawn on paper, so that it gets an age equivalent even where
                no paper shows, as in a scan that was bleached white.

        Example:
            >>> Scorer().score_page(next(read_pages("examples/figures/photo.jpg"))).status
            'scored'
        """
        view = view_page(to_page(page), rotation=rotation, crop=crop, marks=marks)
        seen = look_at_page(self._finder, self._network, view)
        return judge(seen, self._calibration, self.version, paper=paper)


def name_version(model: Path = MODEL_FOLDER) -> str:
    """A name that changes with any weight that decides an answer, the backbone's included."""
    return f"figures-{digest_weights(*(model / name for name in MODEL_FILES))}"


@cache
def digest_weights(*files: Path) -> str:
    """Eight characters that stand for a model's files and the backbone under them."""
    contents = b"".join(file.read_bytes() for file in (GRAPH, *files))
    return sha256(SHA256.encode() + contents).hexdigest()[:8]


@cache
def load_scorer(backbone: Path | None = None) -> Scorer:
    """The shared scorer. If the backbone must be downloaded, say so on standard error."""
    fetch_backbone(backbone)
    return Scorer(backbone)


def fetch_backbone(backbone: Path | None) -> None:
    """Download the backbone, showing progress, unless that folder or the cache holds it."""
    if find_backbone(backbone) is None:
        size = f"{BACKBONE_BYTES / 1e6:.0f} MB"
        print(f"Downloading {REPOSITORY} ({size}), once. No drawing is sent.", file=sys.stderr)
        with showing_progress(), Meter("Downloading") as meter:
            download_backbone(lambda done, total: meter.update(done / total))


def clean_picture(
    page: Page | Drawing | Image.Image | Pixels,
    *,
    rotation: int | None = None,
    crop: Box | None = None,
) -> Pixels:
    """The drawing on a page, cropped to its marks and brightened, as (rows, columns, RGB).

    It needs no backbone, and so neither picks a person out of a scene nor turns one upright.
    `page`, `rotation` and `crop` are as for `Scorer.score_page`.

    Example:
        >>> picture = clean_picture(next(read_pages("examples/figures/photo.jpg")))
    """
    return brighten(crop_to_marks(view_page(to_page(page), rotation=rotation, crop=crop)))
