"""A plain picture of each of Kellogg's classes, for people to label by."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scribblescope.ink.formats.svg.writing import write_svg
from scribblescope.ink.geometry import Polyline, extent
from scribblescope.ink.model import Drawing, Stroke

_U = np.linspace(0, 1, 220)
_TURN: Polyline = 2j * np.pi * _U.astype(complex)


def _through(*points: complex, smooth: bool = False) -> Polyline:
    path: NDArray[Any] = np.interp(_U, np.linspace(0, 1, len(points)), np.array(points, complex))
    for _ in range(3 if smooth else 0):
        path = np.convolve(np.pad(path, 8, "edge"), np.ones(17) / 17, "valid")
    return path


_PASSES = _through(*((-1) ** n + 0.085j * n for n in range(9)))
# Textbook shapes: the generator that trains the model strays to the edge of a class on purpose.
_EXAMPLES: tuple[NDArray[Any], ...] = (
    _through(0.1 + 1j, 0.1, 1, 1 + 0.55j, 0.55 + 0.55j),
    np.zeros(1, complex),
    1j * _U,
    _U + 0j,
    (1 - 1j) * _U,
    np.exp(0.42 * _TURN + 3.4j),
    _PASSES * 1j,
    _PASSES,
    _PASSES * (1 - 1j),
    (1 + 0.6 * _U) * np.exp(1j * (np.cos(7 * np.pi * _U) - np.pi / 2)),
    _through(0 + 6j, 1 + 0j, 4 + 1j, 2 + 5j, 5 + 9j, 9 + 8j, 6 + 5j, 7 + 2j, 10 + 2j, smooth=True),
    _through(0 + 7j, 6 + 1j, 1, 3 + 6j, 5 + 10j, 11 + 8j, 8 + 2j, 2 + 9j, 0 + 10j, smooth=True),
    _through(*(0.5 * n + 0.55j * (-1) ** n for n in range(8))),
    3.6 * _U - 0.5j * (2 * _U - 1) ** 2 + 1j * np.exp(-0.8 * (_TURN - 1j * np.pi) + 1j * np.pi),
    8 * _U + 1j * np.exp(-4 * _TURN),
    (0.06 + _U) * np.exp(3 * _TURN),
    (0.58 + 0.42 * np.cos(17 * _U)) * np.exp(8 * _TURN) + 0.2 * np.exp(2.3 * _TURN),
    (1 + 0.09 * np.sin(15 * _U)) * np.exp(3.6 * _TURN),
    2.3 * _U + np.exp(6 * _TURN),
    np.r_[0.55 - 1.3j, np.exp(-0.9 * _TURN - 1.885j), -0.55 - 1.3j],
    (1 + 0.08 * _U) * np.exp(0.97 * _TURN - 1.3j),
)


@cache
def example_stroke(class_id: int) -> Stroke:
    """Give the class's textbook stroke, on a canvas of 100 by 100."""
    path = _EXAMPLES[class_id]
    middle = complex(path.real.min() + path.real.max(), path.imag.min() + path.imag.max()) / 2
    path = np.round((path - middle) * 84 / (extent(path) or 1) + 50 + 50j, 1)
    return Stroke(path.real, path.imag, colour="#17685f", brush_size=4 if len(path) > 1 else 12)


@cache
def class_picture(class_id: int) -> str:
    return write_svg(Drawing([example_stroke(class_id)], canvas=(100, 100)))
