"""Where on a figure an item was seen: the model marks parts of the body, patch by patch."""

import numpy as np

from scribblescope.core.arrays import Floats
from scribblescope.figures.goodenough import CODES

Point = tuple[float, float]

# The items that are judged on each part. Line quality and the side view belong to no one part.
_ITEMS_OF_PART = {
    "head": "1 14c 17a 17b",
    "eye": "7a 14f 16b 16c 16d",
    "brow": "16a",
    "nose": "7b 7d 7e",
    "mouth": "7c",
    "hair": "8a 8b",
    "ear": "15a 15b",
    "neck": "6a 6b",
    "trunk": "4a 4b 12a 14d",
    "shoulder": "4c 5a 5b",
    "arm": "3 11a 12b 12e 14e",
    "hand": "10e",
    "finger": "10a 10b 10c 10d",
    "hip": "11b",
    "leg": "2 12c",
    "foot": "12d 13",
    "clothes": "9a 9b 9c 9d 9e",
}
PARTS = tuple(_ITEMS_OF_PART)
PART_OF_ITEM = {code: part for part, codes in _ITEMS_OF_PART.items() for code in codes.split()}

_BESIDE_EYES = [PARTS.index(part) for part in ("brow", "nose", "mouth")]
_SEEN = 0.3  # below this the model points at nothing, rather than at a guess


def locate_items(parts: Floats, places: Floats) -> dict[str, Point | None]:
    """Give each item the (x, y) where its part is clearest, or None.

    `parts` is (patches, len(PARTS)) probabilities, and `places` the centre of each patch's ink.
    """
    x, y = places.T
    squares = (x[:, None] - x) ** 2 + (y[:, None] - y) ** 2  # of the distances
    support = parts * (1 + 0.3 * (np.exp(squares / -(0.1**2)) @ parts))
    # A belt is curved like a smile, but lies far from the eyes.
    eyes = support[:, PARTS.index("eye")].argmax()
    if parts[eyes, PARTS.index("eye")] >= _SEEN:
        support[:, _BESIDE_EYES] *= np.exp(squares[eyes, :, None] / -(0.35**2))
    best = support.argmax(axis=0)
    found = {
        part: (round(float(places[patch, 0]), 3), round(float(places[patch, 1]), 3))
        for index, (part, patch) in enumerate(zip(PARTS, best, strict=True))
        if parts[patch, index] >= _SEEN
    }
    return {code: found.get(PART_OF_ITEM.get(code, "")) for code in CODES}
