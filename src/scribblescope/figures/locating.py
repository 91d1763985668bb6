"""From a page to the one figure that is to be scored, upright, with the network's reading of it."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from scribblescope.core.arrays import Floats
from scribblescope.figures.finder import Finder, Finding
from scribblescope.figures.network import ItemNetwork, Reading
from scribblescope.pages.framing import crop_pixels, rotate, widen
from scribblescope.pages.model import Box, Pixels
from scribblescope.pages.quality import Quality, measure_quality, shows_paper
from scribblescope.pages.sheet import find_sheets, is_whiter, straighten_sheet
from scribblescope.pages.viewing import View

MAYBE_SEVERAL = 0.3

_BLANK = 0.2  # a page is blank only if a drawing is less likely than this
_MARGIN = 0.035  # of the figure's longer side
_UPRIGHT_ODDS = 3  # most pages come the right way up
_WORTH_TRYING = 0.12  # a turn this likely gets a look of its own
_AT_EDGE = 0.02  # of the picture


@dataclass(frozen=True, slots=True, eq=False)
class Figure:
    """`pixels` is the crop as it was taken, after a clockwise turn of `rotation` degrees.

    `at_edge` says whether the figure comes up to the edge of the picture or of its sheet.
    """

    pixels: Pixels
    rotation: int
    reading: Reading
    at_edge: bool


@dataclass(frozen=True, slots=True, eq=False)
class Sighting:
    """All that was seen on a page. `figure` is None if nothing is drawn there."""

    view: View
    sheets: int
    finding: Finding
    figure: Figure | None
    quality: Quality
    shows_paper: bool

    @property
    def person(self) -> float:
        """The chance that it is a person. The close look counts for more than the finder's."""
        return _blend(self.figure.reading.person, self.finding.person, 0.75) if self.figure else 0

    @property
    def cut(self) -> float:
        """The chance that the figure runs off the picture, and does not merely come up to it."""
        if self.figure and self.figure.at_edge:
            return _blend(self.figure.reading.cut, self.finding.cut, 0.5)
        return 0


@dataclass(frozen=True, slots=True, eq=False)
class Search:
    """`pixels` is the sheet that has these `corners`, seen square on, or else the whole page.

    `finding` is what is on it, and `sheets` counts those in the picture.
    """

    pixels: Pixels
    finding: Finding
    sheets: int = 1
    corners: Floats | None = None


def look_at_page(finder: Finder, network: ItemNetwork, view: View) -> Sighting:
    """Find a page's figure and read it."""
    search = search_page(finder, view.pixels)
    pixels, finding, sheets = search.pixels, search.finding, search.sheets
    if view.cropped:
        finding = replace(finding, box=finding.everything)
    if finding.several > MAYBE_SEVERAL:
        finding = replace(finding, several=_count_again(finder, network, pixels, finding))
    figure = None
    if finding.drawn > _BLANK:
        figure = _read_figure(network, pixels, finding, turn=view.rotation is None)
    quality = measure_quality(figure.pixels if figure else pixels)
    return Sighting(view, sheets, finding, figure, quality, view.marked or shows_paper(pixels))


def search_page(finder: Finder, pixels: Pixels, *, may_fill: bool = False) -> Search:
    """Find the sheet in a picture, and the drawing on it, which `may_fill` it to the edges."""
    finding = finder.find(pixels)
    sheets = find_sheets(pixels)
    for corners in sheets:
        is_under = finding.drawn < 0.5 or _lies_on(finding.box, corners, pixels.shape)
        if is_under or (may_fill and is_whiter(pixels, corners)):
            sheet = straighten_sheet(pixels, corners)
            closer = finder.find(sheet)
            closer = replace(closer, several=max(finding.several, closer.several))
            return Search(sheet, closer, len(sheets), corners)
    return Search(pixels, finding)


def _count_again(finder: Finder, network: ItemNetwork, pixels: Pixels, finding: Finding) -> float:
    """The chance of several figures, from the main one's box and the rest of the page apart.

    From afar, a tree or a flower that stands beside a person is easily counted as another.
    """
    within = finder.find(crop_pixels(pixels, widen(finding.box, pixels.shape, _MARGIN))).several
    rest = pixels.copy()
    covered = crop_pixels(rest, finding.box)
    covered[:] = np.median(covered[::4, ::4], axis=(0, 1))
    other = finder.find(rest)
    beside = 0.0
    if other.drawn > _BLANK:
        close = network.read(crop_pixels(rest, widen(other.box, rest.shape, _MARGIN)))
        beside = _blend(close.person, other.person, 0.5)
    return min(finding.several, max(within, beside))


def _read_figure(network: ItemNetwork, pixels: Pixels, finding: Finding, *, turn: bool) -> Figure:
    """Crop to what the finder found and read it, correcting the finder where the reading can."""
    box = widen(finding.box, pixels.shape, _MARGIN)
    at_edge = min(*finding.box[:2], *np.subtract(1, finding.box[2:])) < _AT_EDGE

    def read(box: Box, rotation: int) -> Figure:
        crop = rotate(crop_pixels(pixels, box), rotation)
        return Figure(crop, rotation, network.read(crop), at_edge)

    odds = finding.turns * (_UPRIGHT_ODDS, 1, 1, 1)
    odds = odds / odds.sum() if turn and finding.person > 0.5 else np.array([1.0])
    looks = [
        (odds[turns], read(box, -90 * int(turns) % 360))
        for turns in np.flatnonzero(odds > _WORTH_TRYING)
    ]
    figure = max(looks, key=lambda look: look[0] * look[1].reading.upright)[1]
    if figure.reading.person > 0.5 and figure.reading.cut > 0.3:  # the box may have been too tight
        wider = read(widen(box, pixels.shape, 0.2), figure.rotation)
        figure = wider if wider.reading.cut < figure.reading.cut / 2 else figure
    return figure


def _blend(chance: float, other: float, weight: float) -> float:
    """The chance whose log-odds are the weighted mean of two chances'."""
    against = 1 / np.clip([chance, other], 1e-4, 1 - 1e-4) - 1
    return float(1 / (1 + (against ** (weight, 1 - weight)).prod()))


def _lies_on(box: Box, corners: Floats, shape: tuple[int, ...]) -> bool:
    """Whether an outline is the paper under a drawing, and not a shape within the drawing."""
    left, top, right, bottom = np.array(box) * (shape[1::-1] * 2)
    around = np.array([(left, top), (right, top), (right, bottom), (left, bottom)], np.float32)
    outline = corners.astype(np.float32)
    shared, area = cv2.intersectConvexConvex(around, outline)[0], cv2.contourArea(around)
    return shared > 0.9 * area and area < 0.8 * cv2.contourArea(outline)
