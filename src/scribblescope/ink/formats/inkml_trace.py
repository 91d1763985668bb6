"""The text inside an InkML trace (section 3.2.1 of the W3C Recommendation)."""

import re

import numpy as np

from scribblescope.core.arrays import Floats
from scribblescope.core.errors import InputError
from scribblescope.ink.model import MAX_POINTS

_VALUE = re.compile(
    r"""\s*(?:([!'"])\s*)?([-+]?(?:\#[0-9A-Fa-f]{1,16}|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)|[TF*?]|\S)"""
)
_CONSTANTS = {"T": 1.0, "F": 0.0, "?": np.nan}


def decode_trace(text: str, regular: int, total: int | None) -> Floats:
    """Decode (points, channels). Of `total` channels, those past `regular` may be left out.

    A prefix says that a channel's values are from now on explicit (!), first differences (') or
    second differences ("), and * repeats the last one. With no declared format `total` is None,
    and values past the regular ones are passed over.
    """
    points = text.strip().rstrip(",").split(",", MAX_POINTS)
    width = total or regular
    result = np.empty((len(points), width))
    position, velocity, last = [np.nan] * width, [0.0] * width, [np.nan] * width
    orders = ["!"] * width
    for index, point in enumerate(points):
        tokens = _VALUE.findall(point.rstrip())
        if len(tokens) < regular or len(tokens) > (total or len(tokens)):
            raise InputError(f"point {index + 1} has {len(tokens)} values for {width} channels")
        for channel, (prefix, token) in enumerate(tokens[:width]):
            order = orders[channel] = prefix or orders[channel]
            value = last[channel] = last[channel] if token == "*" else _number(token, index)
            if order == "!":
                velocity[channel] = value - position[channel] if index else 0
                position[channel] = value
            else:
                velocity[channel] = value + (velocity[channel] if order == '"' else 0)
                position[channel] += velocity[channel]
        result[index] = position
    return result


def _number(token: str, index: int) -> float:
    try:
        if token in _CONSTANTS:
            return _CONSTANTS[token]
        return int(token.replace("#", ""), 16) if "#" in token else float(token)
    except ValueError:
        raise InputError(f"point {index + 1} has {token!r}, which is not a number") from None
