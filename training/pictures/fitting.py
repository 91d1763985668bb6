"""Train a network on some of a shelf's examples, and run one over all of them."""

import copy
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.optim.lr_scheduler import LambdaLR
from tqdm import trange

from scribblescope.core.arrays import Bools, Ints
from training.pictures.examples import COMMON
from training.pictures.muon import Muon
from training.pictures.shelf import DEVICE, Batch, Shelf, is_by_patch

Loss = Callable[[Batch, Batch], Tensor]

# Where a processor can only emulate bfloat16, it is many times slower than 32 bits.
_BFLOAT16 = DEVICE.type == "cuda" or torch.cpu._is_avx512_bf16_supported()
_SORTED = 6  # batches that are sorted by length together, so as to need less padding
_READ_AT_ONCE = 256


@dataclass(frozen=True)
class Plan:
    """`rate` is for the head and `tuning` for the hub's blocks. `common` is the share of the
    examples that is of that fold, and each keeps at least `fewest` of its patches and at most
    `most` of them.
    """

    steps: int
    batch: int
    rate: float
    tuning: float = 0
    common: float = 1
    fewest: float = 1
    most: int = 400


def fit(
    start: nn.Module, shelf: Shelf, allowed: Bools, loss: Loss, plan: Plan, seed: int
) -> nn.Module:
    """Train a copy of `start` on the examples that are `allowed`."""
    torch.manual_seed(seed)
    model = copy.deepcopy(start).to(DEVICE).train()
    optimisers, steps = _make_optimisers(model, plan), plan.steps
    schedules = [
        LambdaLR(optimiser, lambda step: min((step + 1) / 0.05, (steps - step) / 0.95) / steps)
        for optimiser in optimisers
    ]
    batches = _draw_batches(shelf, allowed, plan, np.random.default_rng(seed))
    learning = [value for value in model.parameters() if value.requires_grad]
    for _, batch in zip(trange(steps, mininterval=60), batches, strict=False):
        loss(predict(model, batch), batch).backward()
        torch.nn.utils.clip_grad_norm_(learning, 5, foreach=True)
        for optimiser, schedule in zip(optimisers, schedules, strict=True):
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
    return model.eval()


def predict(model: nn.Module, batch: Batch) -> Batch:
    with torch.autocast(DEVICE.type, torch.bfloat16, enabled=_BFLOAT16):
        outputs = model(*(batch[name] for name in model.inputs))
    return {name: output.float() for name, output in zip(model.names, outputs, strict=False)}


@torch.no_grad()
def read_shelf(model: nn.Module, shelf: Shelf) -> Batch:
    """A network's outputs for every example, in the shelf's order."""
    model.to(DEVICE).eval()
    order, read = np.argsort(shelf.rows), {}
    for chosen in np.array_split(order, len(order) // _READ_AT_ONCE + 1):
        batch = shelf.take(chosen, shelf.rows[chosen])
        for name, output in predict(model, batch).items():
            index = batch["patch_index" if is_by_patch(name) else "index"]
            if name not in read:
                length = shelf.rows.sum() if is_by_patch(name) else len(order)
                read[name] = output.new_empty((length + 1, *output.shape[index.ndim :])).half()
            read[name][index] = output.half()  # padding lands in the spare last row
    return {name: values[:-1] for name, values in read.items()}


def _make_optimisers(model: nn.Module, plan: Plan) -> list[torch.optim.Optimizer]:
    """Muon for the large matrices, and AdamW for the rest."""
    groups: dict[tuple[float, torch.Size | None], list[Tensor]] = {}
    for name, value in model.named_parameters():
        if value.requires_grad:
            rate = plan.tuning if name.startswith("blocks.") else plan.rate
            large = value.ndim == 2 and min(value.shape) >= 96
            groups.setdefault((rate, value.shape if large else None), []).append(value)
    matrices = [{"params": own, "lr": rate} for (rate, shape), own in groups.items() if shape]
    others = [{"params": own, "lr": rate} for (rate, shape), own in groups.items() if not shape]
    return [
        Muon(matrices),
        torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0, fused=True),
    ]


def _draw_batches(
    shelf: Shelf, allowed: Bools, plan: Plan, rng: np.random.Generator
) -> Iterator[Batch]:
    def cycle(pool: Ints) -> Iterator[int]:
        while len(pool):
            yield from rng.permutation(pool).tolist()

    common = cycle(np.flatnonzero(allowed & (shelf.folds == COMMON)))
    real = cycle(np.flatnonzero(allowed & (shelf.folds != COMMON)))
    count = plan.batch * _SORTED
    while True:
        drawn = list(islice(real, round(count * (1 - plan.common))))
        drawn = np.array([*drawn, *islice(common, count - len(drawn))])
        kept = np.rint(shelf.rows[drawn] * rng.uniform(plan.fewest, 1, count)).astype(int)
        kept = kept.clip(2, plan.most)
        for own in rng.permutation(np.argsort(kept).reshape(_SORTED, -1)):
            yield shelf.take(drawn[own], kept[own])


def compare(log_odds: Tensor, truth: Tensor) -> Tensor:
    """The log loss of each output whose target is known."""
    losses = functional.binary_cross_entropy_with_logits(
        log_odds, truth.nan_to_num(), reduction="none"
    )
    return losses * ~truth.isnan()


def imitate(log_odds: Tensor, taught: Tensor) -> Tensor:
    """The log loss against a teacher's log-odds, both halved so that its sure ones tell too."""
    return 4 * compare(log_odds / 2, (taught / 2).sigmoid())
