"""Judge what was seen on a page: its stage, and whether that may be taken as it stands."""

import json
from dataclasses import dataclass, replace

import numpy as np

from scribblescope.core.arrays import Floats
from scribblescope.figures.evidence import Point
from scribblescope.figures.finder import Finder
from scribblescope.figures.locating import search_page
from scribblescope.figures.reasons import Reason
from scribblescope.figures.review import check_picture, doubt_blank
from scribblescope.learning.probabilities import softmax, to_probability
from scribblescope.pages.framing import crop_pixels
from scribblescope.pages.model import Pixels
from scribblescope.pages.pixels import darkest_channel, resize
from scribblescope.pages.quality import Quality, measure_quality
from scribblescope.pages.viewing import View
from scribblescope.stages.definitions import KIND_NAMES
from scribblescope.stages.network import Reading, StageNetwork, choose_window
from scribblescope.stages.placement import Placement, measure_placement
from scribblescope.stages.result import DrawingStage
from scribblescope.stages.sheet_marks import find_marks_on_sheet

_HARDLY_OTHER = 0.001
_BLANK = 0.3  # a page is blank only if a drawing is less likely than this


@dataclass(frozen=True, slots=True)
class Calibration:
    """Log-odds are multiplied by a scale and then shifted, as fitted on held-out drawings."""

    stage_scale: float
    stage_shifts: list[float]
    kind_scale: float
    kind_shifts: list[float]

    @classmethod
    def parse(cls, content: bytes) -> "Calibration":
        return cls(**json.loads(content))

    def weigh_stages(self, log_odds: Floats) -> Floats:
        return np.asarray(softmax((self.stage_scale * log_odds + self.stage_shifts)[None])[0])

    def weigh_kinds(self, log_odds: Floats) -> Floats:
        return to_probability(self.kind_scale * log_odds + self.kind_shifts)


@dataclass(frozen=True, slots=True, eq=False)
class Sighting:
    """All that was seen on a page. `window` is the part of it that `reading` is of.

    `drawn` is the finder's probability that the page has a drawing.
    """

    view: View
    sheets: int
    drawn: float
    window: Pixels
    reading: Reading
    quality: Quality
    placement: Placement | None


def look_at_page(finder: Finder, network: StageNetwork, view: View) -> Sighting:
    """Find all that is drawn on a page, read it, and measure where it lies."""
    search = search_page(finder, view.pixels, may_fill=True)
    pixels, finding = search.pixels, search.finding
    window = np.ascontiguousarray(
        crop_pixels(pixels, choose_window(finding.everything, pixels.shape))
    )
    marks = find_marks_on_sheet(view, search)
    return Sighting(
        view=view,
        sheets=search.sheets,
        drawn=finding.drawn,
        window=window,
        reading=_weigh_ground(network.read(window), pixels),
        quality=measure_quality(window),
        placement=None if marks is None else measure_placement(marks),
    )


def _weigh_ground(reading: Reading, page: Pixels) -> Reading:
    """Doubt a page that has next to no bare paper, and trust one that is mostly that.

    The network has seen too few photos of things to be sure of one by itself.
    """
    if reading.contents[-1] < _HARDLY_OTHER:
        return reading
    light = darkest_channel(resize(page, 64, 64))
    paper = np.quantile(light, 0.9)
    bare = np.mean(np.abs(light - paper) < 0.12 * paper)
    odds = reading.contents * (1, 1, np.exp(np.interp(bare, (0.25, 0.4, 0.6), (7, 1, -1.5))))
    return replace(reading, contents=odds / odds.sum())


def judge(seen: Sighting, calibration: Calibration, version: str) -> DrawingStage:
    view, reading = seen.view, seen.reading
    drawing, nothing, other = reading.contents
    result = DrawingStage(
        status="review",
        source=view.pixels,
        rotation=view.rotation or 0,
        page=view.page.number,
        model_version=version,
    )
    if other > 0.5 and not view.page.recorded:
        return replace(result, reasons=(Reason.NO_DRAWING,))
    # The finder passes over a few dots, and the network may take a crease for a line.
    empty = (seen.drawn + drawing / (drawing + nothing + 1e-9)) / 2 < _BLANK
    if np.ptp(view.pixels) == 0 if view.page.recorded else empty:
        doubts = doubt_blank(seen.quality)
        return replace(result, reasons=doubts, status="review" if doubts else "blank")
    checks = check_picture(view, seen.sheets, seen.quality)
    reasons = tuple(reason for reason, holds in checks.items() if holds)
    kinds = calibration.weigh_kinds(reading.kinds).round(3)
    return replace(
        result,
        status="review" if reasons else "staged",
        reasons=reasons,
        probabilities=tuple(calibration.weigh_stages(reading.stages).round(3).tolist()),
        kinds=dict(zip(KIND_NAMES, kinds.tolist(), strict=True)),
        evidence={
            KIND_NAMES[index]: _locate(reading, index)
            for index in np.flatnonzero(kinds >= 0.5).tolist()
        },
        placement=None if reasons else seen.placement,
        source=seen.window,
    )


def _locate(reading: Reading, kind: int) -> tuple[Point, ...]:
    """The patches in which a kind is at least half as likely as where it is likeliest."""
    chances = reading.marks[:, kind]
    places = reading.places[chances >= chances.max(initial=0) / 2]
    return tuple((round(x, 3), round(y, 3)) for x, y in places.tolist())
