"""The trained part of the scorer, which turns the backbone's patches into probabilities."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from scribblescope.core.arrays import Floats
from scribblescope.learning.sessions import open_session
from scribblescope.pages.backbone import Backbone
from scribblescope.pages.cleaning import rotate
from scribblescope.pages.model import Pixels

OUTPUTS = ("items", "kinds", "turns", "parts")
KINDS = ("person", "shape", "several", "cut")

_WORTH_TRYING = 0.1  # a turn this likely gets a look of its own
_WORTH_TURNING = 0.2  # as the chance that it is a person at all
_DETAILED = 17  # points; from here on, many items are too small for one look
_UPRIGHT_ODDS = 2  # most pages come the right way up


@dataclass(frozen=True, slots=True, eq=False)
class Reading:
    """What the network makes of one picture, before calibration.

    `items` are log-odds, supposing that it is a person. `person`, `shape` (controlled lines, as
    against scribble), `several` and `cut` are probabilities, as are `turns` (that it lies 0 to 3
    quarter turns clockwise from upright) and `parts` (by patch, whose centres are `places`).
    """

    picture: Pixels
    rotation: int
    items: Floats
    person: float
    shape: float
    several: float
    cut: float
    turns: Floats
    parts: Floats
    places: Floats


class ItemNetwork:
    def __init__(self, backbone: Backbone, head_file: Path) -> None:
        self._backbone = backbone
        self._head = open_session(head_file.read_bytes())

    def read(self, picture: Pixels, rotation: int = 0, *, closely: bool = False) -> Reading:
        """Look at a picture, first turned clockwise by `rotation` degrees."""
        picture = rotate(picture, rotation)
        tokens = self._backbone.encode(picture, closely=closely)
        inputs = {"features": tokens.features[None], "places": tokens.places[None]}
        items, kinds, turns, parts = (output[0] for output in self._head.run(OUTPUTS, inputs))
        odds = np.exp(turns - turns.max())
        return Reading(
            picture=picture,
            rotation=rotation,
            items=items,
            turns=odds / odds.sum(),
            parts=to_probability(parts),
            places=tokens.places[:, :2],
            **dict(zip(KINDS, to_probability(kinds).tolist(), strict=True)),
        )

    def read_upright(self, picture: Pixels) -> Reading:
        """Look at a picture whichever way up it makes the best upright person."""
        first = self.read(picture)
        if first.person < _WORTH_TURNING:
            return first
        best, merit = first, _UPRIGHT_ODDS * first.person * first.turns[0] ** 2
        for turns in np.flatnonzero(first.turns[1:] > _WORTH_TRYING) + 1:
            other = self.read(picture, 360 - 90 * int(turns))
            if (rival := other.person * other.turns[0] * first.turns[turns]) > merit:
                best, merit = other, rival
        # A second look must not be a second chance: a fish on its tail resembles a person.
        return best if best is first else replace(best, person=min(first.person, best.person))

    def refine(self, reading: Reading) -> Reading:
        """Give a detailed figure a second look, mirrored and finer, and average the two."""
        if to_probability(reading.items).sum() < _DETAILED:
            return reading
        second = self.read(reading.picture[:, ::-1], closely=True)
        return replace(reading, items=(reading.items + second.items) / 2)


def to_probability(log_odds: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2))
