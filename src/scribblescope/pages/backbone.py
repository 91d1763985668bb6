"""The frozen first blocks of DINOv2, which every model of pictures shares.

The package ships the graph without weights. The hub's weights are bound to it on loading, most of
them as 8-bit integers.
"""

import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from scribblescope.core.arrays import Floats
from scribblescope.learning.sessions import open_session
from scribblescope.pages.download import check_backbone, download_backbone
from scribblescope.pages.model import Pixels
from scribblescope.pages.patches import choose_grid, cut_patches, prepare_picture

GRAPH = Path(__file__).with_name("backbone.onnx")
FROZEN_BLOCKS = 4
DEEPER_BLOCKS = range(FROZEN_BLOCKS, 8)  # which a graph on top may borrow, also frozen
WIDTH = 384

# In 8 bits these alone would put the features out by a third of their spread.
_KEPT_IN_FLOAT = ("0.mix", "0.fc1", "0.fc2")
_MEAN = np.array([0.485, 0.456, 0.406])
_DEVIATION = np.array([0.229, 0.224, 0.225])
_LOADING = threading.Lock()


@dataclass(frozen=True, slots=True, eq=False)
class Tokens:
    """Row 0 sums up a picture, and each later row is one of its `Patches`.

    `features` is (rows, WIDTH) and `places` (rows, 4). `log_counts` (rows,) is added to every
    attention score of a row, so that a stand-in weighs as much as those it stands for.
    """

    features: Floats
    places: Floats
    log_counts: Floats

    def as_inputs(self) -> dict[str, Floats]:
        """A batch of one, under the names that the graphs on top of the backbone take."""
        return {name: getattr(self, name)[None] for name in ("features", "places", "log_counts")}


class Backbone:
    """It may be used from several threads. `load_backbone` gives the shared one."""

    def __init__(self, weights_file: Path) -> None:
        with ThreadPoolExecutor(1) as pool, np.errstate(all="ignore"):
            checking = pool.submit(check_backbone, weights_file)
            try:
                weights = read_weights(weights_file, range(FROZEN_BLOCKS))
                self._session = open_session(GRAPH.read_bytes(), convert_weights(weights))
            finally:
                checking.result()  # which is the true cause of whatever a damaged file raised
        self._weights_file = weights_file
        positions = weights["embeddings.position_embeddings"][0]
        kernel = weights["embeddings.patch_embeddings.projection.weight"].transpose(0, 2, 3, 1)
        bias = weights["embeddings.patch_embeddings.projection.bias"]
        white = bias + (kernel * ((1 - _MEAN) / _DEVIATION)).sum(axis=(1, 2, 3))
        self._summary = weights["embeddings.cls_token"][0] + positions[:1]
        self._bare = cache(lambda side: _resample(positions[1:] + white, side))

    def open_deeper(self, graph: bytes) -> Any:
        """A session for a graph that takes the tokens through `DEEPER_BLOCKS` before its own."""
        weights = read_weights(self._weights_file, DEEPER_BLOCKS)
        return open_session(graph, convert_blocks(weights, DEEPER_BLOCKS))

    def look(self, pixels: Pixels, area: int) -> Tokens:
        """Describe a grey or RGB picture, as it was taken, on a grid of about `area` patches."""
        grid = choose_grid(pixels.shape[0], pixels.shape[1], area)
        return self.encode(prepare_picture(pixels, grid))

    def encode(self, picture: Pixels) -> Tokens:
        """Describe a picture that `prepare_picture` made."""
        patches = cut_patches(picture)
        rows, columns = patches.grid
        side = max(patches.grid)  # the grid lies in the middle of a square, so as not to stretch
        row, column = np.divmod(patches.cells, columns)
        bare = self._bare(side)[row + (side - rows) // 2, column + (side - columns) // 2]
        log_counts = np.log(np.append(1, patches.counts), dtype=np.float32)
        darkness = np.zeros((len(log_counts), patches.pixels.shape[1]), np.float32)
        darkness[1:] = 255 - patches.pixels
        inputs = {
            "darkness": darkness,
            "bare": np.vstack([self._summary, bare]),
            "log_counts": log_counts,
        }
        (features,) = self._session.run(None, {name: one[None] for name, one in inputs.items()})
        centre = np.array([0.5, 0.5, 1 / columns, 1 / rows], np.float32)
        return Tokens(features[0], np.vstack([centre, patches.places]), log_counts)


def load_backbone(folder: Path | None = None) -> Backbone:
    """The one backbone of this process, downloaded first unless `folder` or the cache holds it."""
    with _LOADING:
        return _load(download_backbone(folder=folder))


_load = cache(Backbone)


def read_weights(file: Path, blocks: range) -> dict[str, Floats]:
    """The hub's embeddings, and these of its blocks."""
    wanted = ("embeddings.", *(f"encoder.layer.{block}." for block in blocks))
    with safe_open(file, "numpy") as stored:
        return {
            key: stored.get_tensor(key) for key in list(stored.keys()) if key.startswith(wanted)
        }


def read_block(weights: dict[str, Floats], block: int) -> dict[str, Floats]:
    """One of the hub's blocks, with its three attention matrices joined and short names."""
    own = {k.split(".", 3)[3]: v for k, v in weights.items() if f".layer.{block}." in k}
    sources = {
        "norm1": ["norm1"],
        "norm2": ["norm2"],
        "qkv": [f"attention.attention.{name}" for name in ("query", "key", "value")],
        "mix": ["attention.output.dense"],
        "fc1": ["mlp.fc1"],
        "fc2": ["mlp.fc2"],
    }
    return {
        f"{name}.{kind}": np.concatenate([own[f"{part}.{kind}"] for part in parts])
        for name, parts in sources.items()
        for kind in ("weight", "bias")
    } | {"mix_gain": own["layer_scale1.lambda1"], "fc2_gain": own["layer_scale2.lambda1"]}


def convert_block(own: dict[str, Floats], block: int) -> Iterator[tuple[str, NDArray[Any]]]:
    """Yield a block's weights under the names, and in the form, that the shipped graphs take."""
    yield from ((f"{block}.{name}", own[name]) for name in own if name.startswith("norm"))
    for name in ("qkv", "mix", "fc1", "fc2"):
        gain = own.get(f"{name}_gain", np.ones(1, np.float32))
        matrix = own[f"{name}.weight"] * gain[:, None]
        yield f"{block}.{name}.bias", own[f"{name}.bias"] * gain
        if f"{block}.{name}" not in _KEPT_IN_FLOAT:
            # Seven bits, because 8-bit products overflow on processors without VNNI.
            step = np.abs(matrix).max(axis=1) / 63
            matrix = np.rint(matrix / step[:, None]).astype(np.int8)
            yield f"{block}.{name}.step", step
        yield f"{block}.{name}.weight", matrix.T


def convert_weights(weights: dict[str, Floats]) -> Iterator[tuple[str, NDArray[Any]]]:
    """Yield all that the backbone's graph takes, from the hub's weights."""
    kernel = weights["embeddings.patch_embeddings.projection.weight"].transpose(0, 2, 3, 1)
    yield "kernel", (kernel / (-255 * _DEVIATION)).reshape(WIDTH, -1).T.astype(np.float32)
    yield from convert_blocks(weights, range(FROZEN_BLOCKS))


def convert_blocks(weights: dict[str, Floats], blocks: range) -> Iterator[tuple[str, NDArray[Any]]]:
    for block in blocks:
        yield from convert_block(read_block(weights, block), block)


def _resample(positions: Floats, side: int) -> Floats:
    known = round(len(positions) ** 0.5)
    mix = cv2.resize(np.eye(known, dtype=np.float32), (known, side), interpolation=cv2.INTER_CUBIC)
    # In 32 bits the rounding depends on the number of threads, and the 8-bit layers magnify it.
    rows = (mix.astype(np.float64) @ positions.reshape(known, -1)).reshape(side, known, WIDTH)
    return np.asarray(mix @ rows, dtype=np.float32)
