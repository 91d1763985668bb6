"""The frozen DINOv2 backbone: a clean picture in, a vector for each inked patch out.

The package ships the graph without weights. The hub's weights are bound to it on loading, most of
them as 8-bit integers. A drawing is mostly blank, so patches far from any ink are stood in for by a
few weighted ones, and the saving buys a finer grid for slim figures.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from scribblescope.core.arrays import Bools, Floats, Ints
from scribblescope.learning.sessions import open_session
from scribblescope.pages.download import read_backbone
from scribblescope.pages.model import Pixels

GRAPH = Path(__file__).with_name("backbone.onnx")
LAYERS = 12
FLOAT_LAYERS = 2  # in 8 bits these two alone would put the features out by most of their spread
TAPPED_LAYERS = (7, 9, 11)
WIDTH = 384
PATCH = 14
FEATURES = WIDTH * len(TAPPED_LAYERS) + PATCH**2

_GRIDS = (22, 20, 18, 16)  # patches a side; the finest that fits the budget is used
_BUDGET = 165  # patches on or beside ink
_CLOSE_BUDGET = 260
_BLOCK = 4
_MEAN = np.array([0.485, 0.456, 0.406], np.float32)[:, None, None]
_DEVIATION = np.array([0.229, 0.224, 0.225], np.float32)[:, None, None]
_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))


@dataclass(frozen=True, slots=True, eq=False)
class Tokens:
    """Row 0 sums up the picture, and each later row is an inked patch.

    `features` is (rows, FEATURES). `places` is (rows, 3): the x and y of the patch's ink and the
    patch's side, as fractions of the picture. `cells` numbers the patches on a `grid` x `grid`.
    """

    features: Floats
    places: Floats
    cells: Ints
    grid: int


class Backbone:
    def __init__(self, weights_file: Path) -> None:
        weights = safetensors.numpy.load(read_backbone(weights_file))
        graph = GRAPH.read_bytes()
        self._session = open_session(graph, convert_weights(weights))
        kernel = weights["embeddings.patch_embeddings.projection.weight"] / _DEVIATION
        bias = weights["embeddings.patch_embeddings.projection.bias"]
        positions = weights["embeddings.position_embeddings"][0]
        white = bias + (kernel * (1 - _MEAN)).sum(axis=(1, 2, 3))
        self._kernel = np.ascontiguousarray(-kernel.sum(axis=1).reshape(WIDTH, -1).T)
        self._summary = weights["embeddings.cls_token"][0] + positions[:1]
        self._blank = {grid: white + _resample(positions[1:], grid) for grid in _GRIDS}

    def encode(self, picture: Pixels, *, closely: bool = False) -> Tokens:
        """Describe a square picture of black lines on white; `closely` is finer and slower."""
        grid, inked, near = _choose_grid(255 - picture, _CLOSE_BUDGET if closely else _BUDGET)
        ink = cv2.resize(255 - picture, (grid * PATCH,) * 2, interpolation=cv2.INTER_AREA)
        patches = ink.reshape(grid, PATCH, grid, PATCH).swapaxes(1, 2).reshape(-1, PATCH**2)
        cells = np.flatnonzero(inked)
        stand_ins, counts = _stand_in(~near)
        chosen = np.concatenate([cells, np.flatnonzero(near & ~inked), stand_ins])
        pixels = np.vstack([np.zeros(PATCH**2), patches[chosen] / 255]).astype(np.float32)
        weight = np.concatenate([np.zeros(len(pixels) - len(counts)), np.log(counts)])
        inputs = {
            "pixels": pixels[None],
            "kernel": self._kernel,
            "blank": np.vstack([self._summary, self._blank[grid][chosen]])[None],
            "log_weight": np.tile(weight.astype(np.float32), (1, 1, len(weight), 1)),
        }
        rows = len(cells) + 1
        layers = [layer[0, :rows] for layer in self._session.run(None, inputs)]
        centre = np.array([0.5, 0.5, 1 / grid])
        places = np.vstack([centre, _locate(patches[cells], cells, grid)])
        return Tokens(np.hstack([*layers, pixels[:rows]]), places.astype(np.float32), cells, grid)


def convert_weights(weights: dict[str, Floats]) -> Iterator[tuple[str, NDArray[Any]]]:
    """Yield the hub's weights under the names, and in the form, that the shipped graph takes."""
    for layer in range(LAYERS):
        own = {k.split(".", 3)[3]: v for k, v in weights.items() if f".layer.{layer}." in k}
        for kind in ("weight", "bias"):
            parts = [
                own[f"attention.attention.{name}.{kind}"] for name in ("query", "key", "value")
            ]
            own[f"qkv.{kind}"] = np.concatenate(parts)
            yield from ((f"{layer}.{n}.{kind}", own[f"{n}.{kind}"]) for n in ("norm1", "norm2"))
        for name, source, gain in (
            ("qkv", "qkv", np.float32(1)),
            ("mix", "attention.output.dense", own["layer_scale1.lambda1"]),
            ("fc1", "mlp.fc1", np.float32(1)),
            ("fc2", "mlp.fc2", own["layer_scale2.lambda1"]),
        ):
            matrix = own[f"{source}.weight"].T * gain
            yield f"{layer}.{name}.bias", own[f"{source}.bias"] * gain
            if layer >= FLOAT_LAYERS:
                # Seven bits, because 8-bit products overflow on processors without VNNI.
                step = np.abs(matrix).max(axis=0) / 63
                matrix = np.rint(matrix / step).astype(np.int8)
                yield f"{layer}.{name}.step", step
            yield f"{layer}.{name}.weight", matrix


def _resample(positions: Floats, grid: int) -> Floats:
    side = round(len(positions) ** 0.5)
    mix = cv2.resize(np.eye(side, dtype=np.float32), (side, grid), interpolation=cv2.INTER_CUBIC)
    # In 32 bits the rounding depends on the number of threads, and the 8-bit layers magnify it.
    rows = (mix.astype(np.float64) @ positions.reshape(side, -1)).reshape(grid, side, WIDTH)
    return np.asarray((mix @ rows).reshape(-1, WIDTH), dtype=np.float32)


def _choose_grid(ink: Pixels, budget: int) -> tuple[int, Bools, Bools]:
    small = cv2.resize(ink, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    for grid in _GRIDS:
        inked = cv2.resize(small, (grid, grid), interpolation=cv2.INTER_AREA) > 2
        near = cv2.dilate(inked.view(np.uint8), _CROSS) > 0
        if near.sum() <= budget:
            break
    return grid, inked, near


def _stand_in(far: Bools) -> tuple[Ints, Ints]:
    """In each block of patches, the middle one of those far from ink, and how many there are."""
    cells = np.flatnonzero(far)
    row, column = np.divmod(cells, len(far))
    blocks = row // _BLOCK * len(far) + column // _BLOCK
    _, block, counts = np.unique(blocks, return_inverse=True, return_counts=True)
    down, across = (axis - (np.bincount(block, axis) / counts)[block] for axis in (row, column))
    away = down**2 + across**2
    return cells[np.lexsort((away, block))[np.cumsum(counts) - counts]], counts


def _locate(patches: NDArray[Any], cells: Ints, grid: int) -> Floats:
    mass = patches.reshape(-1, PATCH, PATCH) + 1e-3
    steps = (np.arange(PATCH) + 0.5) / PATCH
    x, y = ((mass.sum(axis=axis) * steps).sum(axis=1) / mass.sum(axis=(1, 2)) for axis in (1, 2))
    return np.column_stack([cells % grid + x, cells // grid + y, np.ones(len(cells))]) / grid
