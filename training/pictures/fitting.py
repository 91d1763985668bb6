"""Train a network on examples: first on generated ones alone, then on real ones mixed with them."""

import copy
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.optim.lr_scheduler import LambdaLR
from tqdm import trange

from scribblescope.core.files import replacing
from training.pictures.examples import BY_PATCH, GENERATED, Example

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
Batch = dict[str, Tensor]

# Where a processor can only emulate bfloat16, it is many times slower than 32 bits.
_BFLOAT16 = DEVICE.type == "cuda" or torch.cpu._is_avx512_bf16_supported()
_SORTED = 24  # batches that are sorted by length together


@dataclass(frozen=True)
class Plan:
    """`rate` is for the head and `tuning` for the hub's blocks. `generated` is their share of the
    examples, and a batch keeps at least `fewest` of its patches and at most `most` of them.
    """

    steps: int
    batch: int
    rate: float
    tuning: float = 0
    generated: float = 0.25
    fewest: float = 1
    most: int = 400
    parts: int = 1
    """Batches to a step. Each is of one length, which may go with what its pictures show."""


def fit(
    start: nn.Module,
    examples: list[Example],
    loss: Callable[[Batch, Batch], Tensor],
    plan: Plan,
    seed: int,
) -> nn.Module:
    """Train a copy of `start`."""
    torch.manual_seed(seed)
    model = copy.deepcopy(start).to(DEVICE).train()
    groups: dict[tuple[bool, float], list[Tensor]] = {}
    for name, value in model.named_parameters():
        rate = plan.tuning if name.startswith("blocks.") else plan.rate
        groups.setdefault((value.ndim == 2 and min(value.shape) >= 96, rate), []).append(value)
    matrices, others = (
        [
            {"params": values, "lr": rate}
            for (is_matrix, rate), values in groups.items()
            if is_matrix == kind
        ]
        for kind in (True, False)
    )
    optimisers = (
        torch.optim.Muon(
            matrices, weight_decay=0.05, momentum=0.9, ns_steps=4, adjust_lr_fn="match_rms_adamw"
        ),
        torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0, fused=True),
    )
    steps = plan.steps
    schedules = [
        LambdaLR(optimiser, lambda step: min((step + 1) / 0.05, (steps - step) / 0.95) / steps)
        for optimiser in optimisers
    ]
    batches = _draw_batches(examples, plan, np.random.default_rng(seed))
    for _ in trange(steps, mininterval=60):
        for batch in islice(batches, plan.parts):
            (loss(predict(model, batch), batch) / plan.parts).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 5, foreach=True)
        for optimiser, schedule in zip(optimisers, schedules, strict=True):
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
    return model.cpu().eval()


def fit_once(
    path: Path,
    start: nn.Module,
    examples: list[Example],
    loss: Callable[[Batch, Batch], Tensor],
    plan: Plan,
    seed: int,
) -> nn.Module:
    """As `fit`, keeping the weights in `path`, from which a later run takes them."""
    if not path.exists():
        with replacing(path) as scratch:
            torch.save(fit(start, examples, loss, plan, seed).state_dict(), scratch)
    model = copy.deepcopy(start)
    model.load_state_dict(torch.load(path))
    return model


def predict(model: nn.Module, batch: Batch) -> Batch:
    with torch.autocast(DEVICE.type, torch.bfloat16, enabled=_BFLOAT16):
        outputs = model(batch["features"], batch["places"], batch["log_counts"])
    return {name: output.float() for name, output in zip(model.names, outputs, strict=False)}


def average(models: list[nn.Module]) -> nn.Module:
    """One network with the mean weights of several that were tuned from one start."""
    mean, states = copy.deepcopy(models[0]), [model.state_dict() for model in models]
    mean.load_state_dict(
        {k: torch.stack([state[k] for state in states]).mean(0) for k in states[0]}
    )
    return mean


def _draw_batches(examples: list[Example], plan: Plan, rng: np.random.Generator) -> Iterator[Batch]:
    """Batches of about one length each, cut to the shortest, so that none needs padding."""

    def cycle(pool: list[Example]) -> Iterator[Example]:
        while pool:
            yield from (pool[index] for index in rng.permutation(len(pool)))

    generated = cycle([example for example in examples if example.fold == GENERATED])
    real = cycle([example for example in examples if example.fold != GENERATED])
    count = plan.batch * _SORTED
    while True:
        drawn = list(islice(real, round(count * (1 - plan.generated))))
        drawn = sorted([*drawn, *islice(generated, count - len(drawn))], key=lambda one: one.rows)
        for start in rng.permutation(_SORTED) * plan.batch:
            rows = min(int(drawn[start].rows * rng.uniform(plan.fewest, 1)), plan.most)
            yield _collate(drawn[start : start + plan.batch], max(rows, 2))


def _collate(examples: list[Example], rows: int) -> Batch:
    kept = [
        functional.pad(torch.randperm(one.rows - 1)[: rows - 1] + 1, (1, 0)) for one in examples
    ]
    return {
        name: torch.stack(
            [
                one.tensors[name][chosen] if name in BY_PATCH else one.tensors[name]
                for one, chosen in zip(examples, kept, strict=True)
            ]
        ).to(DEVICE, torch.float32)
        for name in examples[0].tensors
    }


def compare(outputs: Batch, batch: Batch, name: str) -> Tensor:
    """The log loss of each output whose target is known."""
    truth = batch[name]
    losses = functional.binary_cross_entropy_with_logits(
        outputs[name], truth.nan_to_num(), reduction="none"
    )
    return losses * ~truth.isnan()
