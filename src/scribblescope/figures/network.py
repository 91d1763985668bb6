"""The item networks: a close look at one figure, turned into each item's log-odds."""

from dataclasses import dataclass
from functools import cache, partial
from threading import Lock

from scribblescope.core.arrays import Floats
from scribblescope.learning.probabilities import to_probability
from scribblescope.learning.sessions import open_session
from scribblescope.pages.backbone import Backbone
from scribblescope.pages.model import Pixels

AREA = 480  # patches, for a figure's box
KINDS = ("person", "shape", "cut", "upright")
OUTPUTS = ("items", "kinds", "parts")

_DETAILED = 14  # points, from which a figure is worth a second opinion
_FIRST_IS_SURER = 1.6  # its log-odds over the second network's, for answers as often right


@dataclass(frozen=True, slots=True, eq=False)
class Reading:
    """What the network makes of one picture, before calibration.

    `items` are log-odds, supposing that it is a person. `person`, `shape` (controlled lines, as
    against scribble), `cut` (part of the figure is outside the picture) and `upright` are
    probabilities, as are `parts` (by patch, whose centres are `places`).
    """

    items: Floats
    person: float
    shape: float
    cut: float
    upright: float
    parts: Floats
    places: Floats


class ItemNetwork:
    """A quick network for every figure, and for detailed ones a deeper one that errs elsewhere."""

    def __init__(self, backbone: Backbone, graph: bytes, second_graph: bytes) -> None:
        self._backbone = backbone
        self._session = open_session(graph)
        self._open_second = cache(partial(backbone.open_deeper, second_graph))
        self._opening = Lock()

    def read(self, pixels: Pixels) -> Reading:
        """Look at an upright figure, cropped from its page as it was taken."""
        tokens = self._backbone.look(pixels, AREA)
        items, kinds, parts = (one[0] for one in self._session.run(OUTPUTS, tokens.as_inputs()))
        chances = dict(zip(KINDS, to_probability(kinds).tolist(), strict=True))
        if chances["person"] > 0.1 and to_probability(items).sum() > _DETAILED:
            with self._opening:
                second = self._open_second()
            items = (items + _FIRST_IS_SURER * second.run(["items"], tokens.as_inputs())[0][0]) / 2
        return Reading(
            items=items,
            parts=to_probability(parts) * (tokens.places[:, 2:3] > 0),
            places=tokens.places[:, :2],
            **chances,
        )
