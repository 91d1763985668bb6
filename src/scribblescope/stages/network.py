"""The stage network: a close look at all that is drawn on a page."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from scribblescope.core.arrays import Floats
from scribblescope.learning.probabilities import softmax, to_probability
from scribblescope.learning.sessions import open_session
from scribblescope.pages.backbone import Backbone
from scribblescope.pages.framing import widen
from scribblescope.pages.model import Box, Pixels
from scribblescope.stages.lines import trace_lines

AREA = 150  # patches
CONTENTS = ("drawing", "nothing", "other")
OUTPUTS = ("stages", "kinds", "contents", "marks")

_MARGIN = 0.06  # of the marks' longer side
_NARROWEST = 0.6  # of a window's longer side, so that a line is not seen through a slit
_SMALLEST = 0.12  # of the page's longer side, so that a dot is not enlarged into a blob
_SETTLED = 0.8
_KIND_SETTLED = 0.7  # log-odds either way, which is two to one


@dataclass(frozen=True, slots=True, eq=False)
class Reading:
    """What the network makes of one picture, before calibration.

    `stages` (4,) and `kinds` (8,) are log-odds, supposing that it is a drawing. `contents` are
    the probabilities of `CONTENTS`, and `marks` (patches, 8) those of each kind at `places`.
    """

    stages: Floats
    kinds: Floats
    contents: Floats
    marks: Floats
    places: Floats


def choose_window(marks: Box, shape: tuple[int, ...]) -> Box:
    """The part of a picture of `shape` that the network is shown, given the box of its marks."""
    size = np.array(shape[1::-1])
    low, high = np.reshape(widen(marks, shape, _MARGIN), (2, 2))
    extent = (high - low) * size
    least = max(_NARROWEST * extent.max(), _SMALLEST * size.max())
    span = np.minimum(np.maximum(extent, least) / size, 1)
    corner = np.clip((low + high - span) / 2, 0, 1 - span)
    left, top, right, bottom = np.r_[corner, corner + span].clip(0, 1).tolist()
    return left, top, right, bottom


class StageNetwork:
    def __init__(self, backbone: Backbone, graph: bytes) -> None:
        self._backbone = backbone
        self._session = open_session(graph)

    def read(self, pixels: Pixels) -> Reading:
        """Look at a window as it was taken and, while in doubt, in other ways."""
        looks = [reading := self._look(pixels, AREA)]
        views = _vary(pixels)
        while _is_in_doubt(reading) and (view := next(views, None)):
            looks.append(self._look(*view))
            reading = replace(
                reading,
                stages=np.mean([look.stages for look in looks], axis=0),
                kinds=np.mean([look.kinds for look in looks], axis=0),
            )
        return reading

    def _look(self, pixels: Pixels, area: int) -> Reading:
        tokens = self._backbone.look(pixels, area)
        stages, kinds, contents, marks = self._session.run(OUTPUTS, tokens.as_inputs())
        marked = np.flatnonzero(tokens.places[1:, 2] > 0) + 1
        return Reading(
            stages=stages[0],
            kinds=kinds[0],
            contents=softmax(contents)[0],
            marks=to_probability(marks[0, marked]),
            places=tokens.places[marked, :2],
        )


def _is_in_doubt(reading: Reading) -> bool:
    """Whether a drawing's stage is unsettled or, if it is a scribble, any of its kinds."""
    stages = softmax(reading.stages[None])[0]
    open_kind = stages.argmax() == 0 and np.abs(reading.kinds).min() < _KIND_SETTLED
    return bool(reading.contents[0] >= 0.5 and (stages.max() <= _SETTLED or open_kind))


def _vary(pixels: Pixels) -> Iterator[tuple[Pixels, int]]:
    """Further pictures of a window, each with its area in patches.

    Colour, shadow and framing can tip a close call, and tracing the lines takes all three away.
    """
    lines = trace_lines(pixels)
    yield np.ascontiguousarray(lines[:, ::-1]), AREA
    yield lines, AREA + 20
    yield np.ascontiguousarray(pixels[:, ::-1]), AREA + 15
