"""The item network: a close look at one figure, turned into each item's log-odds."""

from dataclasses import dataclass

from scribblescope.core.arrays import Floats
from scribblescope.learning.probabilities import to_probability
from scribblescope.learning.sessions import open_session
from scribblescope.pages.backbone import Backbone
from scribblescope.pages.model import Pixels

AREA = 480  # patches, for a figure's box
KINDS = ("person", "shape", "cut", "upright")
OUTPUTS = ("items", "kinds", "parts")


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
    def __init__(self, backbone: Backbone, graph: bytes) -> None:
        self._backbone = backbone
        self._session = open_session(graph)

    def read(self, pixels: Pixels) -> Reading:
        """Look at an upright figure, cropped from its page as it was taken."""
        tokens = self._backbone.look(pixels, AREA)
        items, kinds, parts = (one[0] for one in self._session.run(OUTPUTS, tokens.as_inputs()))
        return Reading(
            items=items,
            parts=to_probability(parts) * (tokens.places[:, 2:3] > 0),
            places=tokens.places[:, :2],
            **dict(zip(KINDS, to_probability(kinds).tolist(), strict=True)),
        )
