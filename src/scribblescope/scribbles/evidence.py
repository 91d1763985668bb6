"""How far a stroke's points bear out its class.

The networks judge an outline, which is as crisp for three points a few pixels apart as for a
hundred. The chance that the outline shows the shape that was drawn is estimated here, from the
stroke's size and sampling, and the probabilities are flattened by as much. Their order is kept.
"""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from scribblescope.core.arrays import Floats
from scribblescope.core.errors import InputError
from scribblescope.ink.geometry import Paths
from scribblescope.scribbles.kellogg import DOT

WEIGHTS_FILE = Path(__file__).parent / "model" / "evidence.json"

_KINDS = ((2, 3, 4), (0,))  # a line, and none of these; the other classes are a third kind
_LARGE = 10  # in dots: beyond it, size says no more
_TINY = 2
_DENSE = 40  # points
_FLATTENING = 0.1
_RUN = 2048  # paths measured at a time, so that an archive's steps are never all held


def temper(probabilities: Floats, paths: Paths, sizes: Floats, weights: bytes | None) -> Floats:
    """Lower the confidence in strokes that are too small or too coarse to have a clear shape.

    `probabilities` is (paths, 21), `sizes` are in dots, and `weights` is as in `WEIGHTS_FILE`.
    """
    if weights is None:
        return probabilities
    features = describe(probabilities, paths, sizes)
    try:
        return flatten(probabilities, features @ np.array(orjson.loads(weights), dtype=np.float64))
    except (TypeError, ValueError):
        raise InputError("the model's weights for small and coarse strokes are damaged") from None


@cache
def shipped_weights() -> bytes:
    return WEIGHTS_FILE.read_bytes()


def flatten(probabilities: Floats, log_odds: Floats) -> Floats:
    """Keep the share of each row that its odds of a clear shape allow. A dot needs no shape."""
    doubt = (0.5 - 0.5 * np.tanh(log_odds / 2)) * (1 - probabilities[:, DOT])
    flat = probabilities**_FLATTENING  # a class that a model never learned stays at 0
    flat *= (doubt / flat.sum(axis=1))[:, None]
    mixed: Floats = probabilities * (1 - doubt[:, None]) + flat
    return mixed


def describe(probabilities: Floats, paths: Paths, sizes: Floats) -> Floats:
    """(paths, features): measures of size and sampling, apart for each kind of answer."""
    sizes = np.maximum(sizes, 0.5)
    small, tiny = (np.log(np.maximum(limit / sizes, 1)) for limit in (_LARGE, _TINY))
    steps, turning, evenness = np.hstack([_measure_sampling(run) for run in paths.runs(_RUN)])
    few = np.log(np.maximum(_DENSE / np.maximum(steps, 1), 1))
    coarse = turning / np.maximum(steps - 1, 1)
    measures = [np.ones(len(sizes)), small, tiny, few, coarse, small * few, small * coarse]
    measures += [evenness * coarse, evenness * coarse * few]
    kinds = [probabilities[:, own].sum(axis=1) for own in _KINDS]
    shares = np.column_stack([*kinds, 1 - sum(kinds)])
    features: Floats = (shares[:, :, None] * np.column_stack(measures)[:, None]).reshape(
        len(sizes), -1
    )
    return features


def _measure_sampling(paths: Paths) -> tuple[NDArray[Any], ...]:
    """For each path: its steps, its turning in radians, and how even its steps are, up to 1.

    Few even steps come from a coarse recorder. Uneven ones come from simplifying a fine recording,
    which keeps the shape.
    """
    steps = np.add.reduceat(paths.steps > 0, paths.starts, dtype=np.float64)
    squares = np.add.reduceat(paths.steps**2, paths.starts)
    return steps, paths.turning(), (paths.lengths**2 / np.maximum(steps * squares, 1e-300)) ** 4
