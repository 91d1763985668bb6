"""Make a new drawing out of two, which has no label but what a teacher makes of it."""

import numpy as np

from scribblescope.pages.model import Pixels
from scribblescope.pages.pixels import resize, to_grey


def splice(upper: Pixels, lower: Pixels, level: float) -> Pixels:
    """One RGB drawing on white down to `level` of its height, and the other from there on.

    They are slid sideways until their marks meet.
    """
    height = len(upper)
    lower = resize(lower, max(2, round(lower.shape[1] * height / len(lower))), height)
    cut, reach = round(level * height), height // 20 + 1

    def find_middle(picture: Pixels) -> int:
        marks = (255.001 - to_grey(picture)[max(0, cut - reach) : cut + reach]).sum(axis=0)
        return int(np.average(np.arange(len(marks)), weights=marks))

    middles = np.array([find_middle(upper), find_middle(lower)])
    lefts = middles.max() - middles
    width = (lefts + np.array([upper.shape[1], lower.shape[1]])).max()
    joined = np.full((height, width, 3), 255, np.uint8)
    joined[:cut, lefts[0] : lefts[0] + upper.shape[1]] = upper[:cut]
    joined[cut:, lefts[1] : lefts[1] + lower.shape[1]] = lower[cut:]
    return joined
