"""Stage pages: the one path behind the command, the web app and the Python call."""

from functools import cache
from pathlib import Path

from PIL import Image

from scribblescope.figures import scorer
from scribblescope.figures.finder import Finder
from scribblescope.figures.inputs import to_page
from scribblescope.ink.model import Drawing
from scribblescope.pages.backbone import load_backbone
from scribblescope.pages.marks import Area
from scribblescope.pages.model import Box, Page, Pixels
from scribblescope.pages.viewing import View, view_page
from scribblescope.stages.network import StageNetwork
from scribblescope.stages.result import DrawingStage
from scribblescope.stages.review import Calibration, Sighting, judge, look_at_page

MODEL_FOLDER = Path(__file__).with_name("model")
MODEL_FILES = ("stages.onnx", "calibration.json")
FINDER = scorer.MODEL_FOLDER / "finder.onnx"


class Stager:
    """The shipped model, loaded once. It may be used from several threads."""

    def __init__(
        self, backbone: Path | None = None, *, model: Path = MODEL_FOLDER, finder: Path = FINDER
    ) -> None:
        """`backbone` is a folder with its weights; without one they are downloaded if need be."""
        network, calibration = ((model / name).read_bytes() for name in MODEL_FILES)
        shared = load_backbone(backbone)
        self._finder = Finder(shared, finder.read_bytes())
        self._network = StageNetwork(shared, network)
        self._calibration = Calibration.parse(calibration)
        self.version = name_version(model, finder)

    def stage_page(
        self,
        page: Page | Drawing | Image.Image | Pixels,
        *,
        rotation: int | None = None,
        crop: Box | None = None,
        marks: list[Area] | None = None,
    ) -> DrawingStage:
        """Give the stage of all that is drawn on one page.

        Args:
            page: A page, recorded ink, a Pillow image, or an array of grey, RGB or RGBA.
            rotation: Turns the page clockwise by 0, 90, 180 or 270 degrees.
            crop: (left, top, right, bottom) in fractions of the page before any rotation.
            marks: The areas of a printed sheet's marks, if they have been found already.

        Example:
            >>> Stager().stage_page(next(read_pages("examples/figures/photo.jpg"))).stage_name
            'picture'
        """
        view = view_page(to_page(page), rotation=rotation, crop=crop, marks=marks)
        return judge(self.look(view), self._calibration, self.version)

    def look(self, view: View) -> Sighting:
        """Run the networks on a page, without judging it yet."""
        return look_at_page(self._finder, self._network, view)


def name_version(model: Path = MODEL_FOLDER, finder: Path = FINDER) -> str:
    """A name that changes with any weight that decides an answer, the backbone's included."""
    return f"stages-{scorer.digest_weights(finder, *(model / name for name in MODEL_FILES))}"


@cache
def load_stager(backbone: Path | None = None) -> Stager:
    """The shared stager. If the backbone must be downloaded, say so on standard error."""
    scorer.fetch_backbone(backbone)
    return Stager(backbone)
