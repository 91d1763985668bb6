"""Find the figure on a page: where it is, how many there are, whether it is whole and upright."""

from dataclasses import dataclass, replace

import numpy as np

from scribblescope.core.arrays import Floats
from scribblescope.learning.probabilities import softmax, to_probability
from scribblescope.learning.sessions import open_session
from scribblescope.pages.backbone import Backbone
from scribblescope.pages.framing import WHOLE, crop_pixels, widen
from scribblescope.pages.model import Box, Pixels

AREA = 300  # patches, for a whole page
KINDS = ("drawn", "person", "several", "cut")
OUTPUTS = ("kinds", "turns", "marks", "reach")

_OUTWARD = np.array([-1, -1, 1, 1])
_OVERSURE = 2  # its log-odds are about twice what it earns on drawings that it has not seen
_SAME_FIGURE = 0.3  # the overlap of two patches' boxes
_SLACK = 0.35  # of a patch, beyond the middle of its marks
_TOO_SMALL = 6  # patches along a figure; under this it gets a closer look


@dataclass(frozen=True, slots=True, eq=False)
class Finding:
    """`box` is round the main person, or round all that is drawn if there is none.

    `drawn` (that the page has any drawing), `person`, `several` and `cut` are probabilities, as
    are `turns` (that it lies 0 to 3 quarter turns clockwise from upright). `patches` is the box's
    longer side in patches, and so tells how well the figure was seen.
    """

    box: Box
    everything: Box
    patches: float
    drawn: float
    person: float
    several: float
    cut: float
    turns: Floats


class Finder:
    def __init__(self, backbone: Backbone, graph: bytes) -> None:
        self._backbone = backbone
        self._session = open_session(graph)

    def find(self, pixels: Pixels) -> Finding:
        """Look at a whole picture, and again from closer if what it shows is small."""
        far = self._look(pixels)
        if far.patches >= _TOO_SMALL:
            return far
        window = widen(far.box, pixels.shape, max(0.7, 1.5 / far.patches))
        near = self._look(crop_pixels(pixels, window))
        box, everything = (_from_window(one, window) for one in (near.box, near.everything))
        return replace(
            near,
            box=box,
            everything=_join(np.array([everything, far.everything])),
            several=max(far.several, near.several),
            cut=far.cut,
        )

    def _look(self, pixels: Pixels) -> Finding:
        tokens = self._backbone.look(pixels, AREA)
        kinds, turns, marks, reach = (
            output[0] for output in self._session.run(OUTPUTS, tokens.as_inputs())
        )
        patch = np.tile(tokens.places[0, 2:], 2)
        middles = np.tile(tokens.places[1:, :2], 2)
        drawn, person = to_probability(marks[1:]).T
        chances = dict(zip(KINDS, to_probability(kinds / _OVERSURE).tolist(), strict=True))
        own = middles + _SLACK * patch * _OUTWARD
        everything = _join(own[drawn > 0.5]) if drawn.max() > 0.5 else WHOLE
        box = everything
        if chances["person"] > 0.3 and person.max() > 0.5:
            on = person > 0.5
            reach = np.expm1(reach[1:][on]).clip(min=0)
            box = _vote(middles[on] + reach * patch * _OUTWARD, own[on], reach, person[on])
        return Finding(
            box=box,
            everything=_join(np.array([box, everything])),
            patches=float((np.subtract(box[2:], box[:2]) / patch[:2]).max()),
            turns=softmax(turns[None] / _OVERSURE)[0],
            **chances,
        )


def _vote(boxes: Floats, own: Floats, reach: Floats, sureness: Floats) -> Box:
    """Each patch of a person names a box. Take the one that most of them agree on.

    A side is left to the patches nearest it, and never cuts off a patch that voted.
    """
    width, height = (
        (np.minimum.outer(high, high) - np.maximum.outer(low, low)).clip(min=0)
        for low, high in (boxes.T[::2], boxes.T[1::2])
    )
    shared, areas = width * height, (boxes[:, 2:] - boxes[:, :2]).prod(axis=1)
    overlap = shared / (areas[:, None] + areas - shared + 1e-9)
    best = int((overlap @ sureness).argmax())
    agreed = (overlap[best] > _SAME_FIGURE) | (np.arange(len(boxes)) == best)
    weights = (sureness[:, None] / (1 + reach) ** 3)[agreed]
    return _join(np.vstack([np.average(boxes[agreed], axis=0, weights=weights), own[agreed]]))


def _join(boxes: Floats) -> Box:
    left, top, right, bottom = (
        np.r_[boxes.min(axis=0)[:2], boxes.max(axis=0)[2:]].clip(0, 1).tolist()
    )
    return left, top, right, bottom


def _from_window(box: Box, window: Box) -> Box:
    corner, size = np.array(window[:2]), np.subtract(window[2:], window[:2])
    return _join((np.tile(corner, 2) + np.tile(size, 2) * box)[None])
