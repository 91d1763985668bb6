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
_STEPS_TO_SETTLE = 100  # until then, batch normalisation's averages hold their starting values


def learn_network(
    build: Callable[[], "nn.Module"],
    inputs: Floats,
    labels: Ints,
    *,
    epochs: int,
    seed: int,
    rate: float = 1e-3,
    vary: Callable[[Floats, np.random.Generator], Floats] = lambda batch, _: batch,
    anneal: bool = False,
    halve: bool = False,
) -> State:
    """Train a new network on shuffled batches, each passed through `vary`.

    `anneal` and `halve` are as for `train_network`.
    """
    rng, per_epoch = np.random.default_rng(seed), ceil(len(inputs) / _BATCH)

    def batches() -> Iterator[tuple[Floats, Ints]]:
        while True:
            for chosen in np.array_split(rng.permutation(len(inputs)), per_epoch):
                yield vary(inputs[chosen], rng), labels[chosen].astype(np.int64)

    with seeded(seed):
        module = build()
        steps = epochs * per_epoch
        train_network(module, batches().__next__, steps, rate=rate, anneal=anneal, halve=halve)
        if steps < _STEPS_TO_SETTLE:
            _settle(module, inputs[rng.permutation(len(inputs))])
    return {"network": TrainedNetwork(module, inputs.shape[1:])}


def _settle(module: "nn.Module", inputs: Floats) -> None:
    """Measure afresh the means and variances that the network normalises by, if it has any."""
    import torch
    from torch.optim.swa_utils import update_bn

    update_bn(torch.from_numpy(inputs).tensor_split(ceil(len(inputs) / _BATCH)), module)


def network_scores(state: State, inputs: Floats) -> Floats:
    starts = range(0, len(inputs), _BATCH)
    return np.concatenate([state["network"](inputs[at : at + _BATCH]) for at in starts])
