"""The text inside an InkML trace (section 3.2.1 of the W3C Recommendation)."""

import re
from array import array
from collections.abc import Sequence

import numpy as np

from scribblescope.core.arrays import Floats
from scribblescope.core.errors import InputError
from scribblescope.core.wording import say
from scribblescope.ink.model import MAX_POINTS

_VALUE = re.compile(
    r"""\s*(?:([!'"])\s*)?([-+]?(?:\#[0-9A-Fa-f]{1,16}|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)|[TF*?]|\S)"""
)
_CONSTANTS = {"T": 1.0, "F": 0.0, "?": np.nan}
_MAX_POINT_CHARACTERS = 2000
_MAX_UNDECLARED = 5


def count_values(text: str) -> int:
    """How many values a trace's first point has."""
    return len(_VALUE.findall(text.lstrip()[:_MAX_POINT_CHARACTERS].partition(",")[0].rstrip()))


def decode_trace(text: str, regular: int, optional: Sequence[float] | None) -> Floats:
    """Decode (points, channels). `optional` are the defaults of the intermittent channels.

    A prefix says that a channel's values are from now on explicit (!), first differences (') or
    second differences ("), and * repeats the last one. With no declared format `optional` is
    None, and values past the regular ones are passed over.
    """
    text = text.strip().removesuffix(",")
    if text.count(",") >= MAX_POINTS:
        raise InputError(say("it has over {limit:,} points", limit=MAX_POINTS))
    position = [np.nan] * regular + list(optional or ())
    width, points = len(position), text.split(",")
    velocity, last, orders = [0.0] * width, position.copy(), ["!"] * width
    most = count_values(text) if optional is None else width
    if optional is None and most > _MAX_UNDECLARED:
        raise InputError(
            say(
                "point 1 has {most} values and no declared format; commas separate points",
                most=most,
            )
        )
    least = max(most, regular) if optional is None else regular
    result = array("d")
    for index, point in enumerate(points):
        if len(point := point.strip()) > _MAX_POINT_CHARACTERS:
            raise InputError(
                say("point {point} is too long; commas separate points", point=index + 1)
            )
        tokens = _VALUE.findall(point)
        if not least <= len(tokens) <= most:
            raise InputError(
                say(
                    "point {point} has {found} values for {wanted} channels",
                    point=index + 1,
                    found=len(tokens),
                    wanted=max(most, width),
                )
            )
        for channel, (prefix, token) in enumerate(tokens[:width]):
            order = orders[channel] = prefix or orders[channel]
            value = last[channel] = last[channel] if token == "*" else _number(token, index)
            if order == "!":
                velocity[channel] = value - position[channel] if index else 0
                position[channel] = value
            else:
                velocity[channel] = value + (velocity[channel] if order == '"' else 0)
                position[channel] += velocity[channel]
        for _, token in tokens[width:]:
            _number(token, index)
        result.extend(position)
    return np.frombuffer(result).reshape(-1, width)


def _number(token: str, index: int) -> float:
    try:
        if token in _CONSTANTS:
            return _CONSTANTS[token]
        return int(token.replace("#", ""), 16) if "#" in token else float(token)
    except ValueError:
        raise InputError(
            say("point {point} has {token!r}, which is not a number", point=index + 1, token=token)
        ) from None
