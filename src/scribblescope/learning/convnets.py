"""What the papers' convolutional networks share: plain training for a number of epochs."""

from collections.abc import Callable, Iterator
from math import ceil
from typing import TYPE_CHECKING

import numpy as np

from scribblescope.core.arrays import Floats, Ints
from scribblescope.learning.method import State
from scribblescope.learning.networks import TrainedNetwork, seeded, train_network

if TYPE_CHECKING:
    from torch import nn

_BATCH = 32


def learn_network(
    build: Callable[[], "nn.Module"],
    inputs: Floats,
    labels: Ints,
    *,
    epochs: int,
    seed: int,
    rate: float = 1e-3,
    vary: Callable[[Floats, np.random.Generator], Floats] = lambda batch, _: batch,
) -> State:
    """Train a new network on shuffled batches, each passed through `vary`."""
    rng, per_epoch = np.random.default_rng(seed), ceil(len(inputs) / _BATCH)

    def batches() -> Iterator[tuple[Floats, Ints]]:
        while True:
            for chosen in np.array_split(rng.permutation(len(inputs)), per_epoch):
                yield vary(inputs[chosen], rng), labels[chosen].astype(np.int64)

    with seeded(seed):
        module = build()
        train_network(module, batches().__next__, epochs * per_epoch, rate=rate)
    return {"network": TrainedNetwork(module, inputs.shape[1:])}


def network_scores(state: State, inputs: Floats) -> Floats:
    starts = range(0, len(inputs), _BATCH)
    return np.concatenate([state["network"](inputs[at : at + _BATCH]) for at in starts])
