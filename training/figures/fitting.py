"""Train a head: first on generated figures alone, then on real drawings mixed with them."""

import copy
from collections.abc import Iterator
from itertools import islice

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.optim.lr_scheduler import LambdaLR
from tqdm import tqdm

from scribblescope.core.arrays import Floats
from scribblescope.figures.network import OUTPUTS
from training.figures.examples import Example, collate, thin_out
from training.figures.head import Head
from training.figures.muon import Muon

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
_BATCH = 24
_GENERATED_SHARE = 0.3
_DECAY = 0.1
_FEWEST_PATCHES = 0.65  # leaving some out curbs learning by heart, and is faster


def start_head(generated: list[Example]) -> Head:
    features = torch.cat([example.tensors["features"] for example in generated[:300]]).float()
    return Head(features.mean(0), features.std(0).clamp(min=0.25)).to(DEVICE)


def fit(start: Head, examples: list[Example], *, steps: int, rate: float, seed: int) -> Head:
    """Train a copy of `start`."""
    torch.manual_seed(seed)
    head = copy.deepcopy(start).train()
    # Items are commoner among generated figures, and must not seem so among real ones.
    shift = torch.zeros_like(
        examples[0].tensors["items"], dtype=torch.float32, device=DEVICE, requires_grad=True
    )
    inner = torch.nn.ModuleList([head.project, head.blocks, head.whole[0]])
    matrices = [p for p in inner.parameters() if p.ndim == 2]
    others = [p for p in head.parameters() if all(p is not matrix for matrix in matrices)]
    groups = [{"params": others}, {"params": [shift], "lr": 0.01}]
    optimisers = (
        Muon(matrices, rate, _DECAY),
        torch.optim.AdamW(groups, rate, betas=(0.9, 0.98), weight_decay=0, fused=True),
    )
    schedules = [
        LambdaLR(optimiser, lambda step: min((step + 1) / 0.05, (steps - step) / 0.95) / steps)
        for optimiser in optimisers
    ]
    rng = np.random.default_rng(seed)
    for drawn in tqdm(islice(_draw_batches(examples, rng), steps), total=steps, mininterval=20):
        batch = thin_out(collate(drawn, DEVICE), rng.uniform(_FEWEST_PATCHES, 1))
        outputs = head(batch["features"], batch["places"])
        outputs["items"] = outputs["items"] + batch["generated"] * shift
        _compute_loss(outputs, batch).backward()
        torch.nn.utils.clip_grad_norm_(head.parameters(), 5, foreach=True)
        for optimiser, schedule in zip(optimisers, schedules, strict=True):
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
    return head.eval()


@torch.no_grad()
def predict(head: Head, examples: list[Example]) -> dict[str, Floats]:
    """The log-odds of each output that is not by patch, a row for each example."""
    batches = (collate(examples[i : i + _BATCH], DEVICE) for i in range(0, len(examples), _BATCH))
    answers = [head(batch["features"], batch["places"]) for batch in batches]
    return {n: torch.cat([a[n] for a in answers]).cpu().numpy() for n in OUTPUTS if n != "parts"}


def _draw_batches(examples: list[Example], rng: np.random.Generator) -> Iterator[list[Example]]:
    """Batches of about one length each, so that little work goes on padding."""
    weights = np.array([_weigh(example) for example in examples])
    generated = weights == 0
    weights = (
        weights / max(weights.sum(), 1) * (1 - _GENERATED_SHARE)
        + generated / generated.sum() * _GENERATED_SHARE
    )
    while True:
        drawn = rng.choice(len(examples), _BATCH * 6, p=weights / weights.sum())
        ordered = sorted((examples[index] for index in drawn), key=lambda example: example.rows)
        for start in rng.permutation(6) * _BATCH:
            yield ordered[start : start + _BATCH]


def _weigh(example: Example) -> float:
    """How often a real drawing's view is drawn. Crude people and class A are easily confused."""
    if example.sample is None:
        return 0
    if example.sample.source == "objects":
        return 0.6
    if example.view.kind in ("turned", "cut", "several"):
        return 0.8 if example.view.kind == "turned" else 1.3
    return 1.4 if example.sample.score < 6 else 1


def _compute_loss(outputs: dict[str, Tensor], batch: dict[str, Tensor]) -> Tensor:
    known = {name: ~batch[name].isnan() for name in outputs}
    truth = {name: batch[name].nan_to_num() for name in outputs}

    def binary(name: str) -> Tensor:
        losses = functional.binary_cross_entropy_with_logits(
            outputs[name], truth[name], reduction="none"
        )
        return losses * known[name]

    miss = ((outputs["items"].sigmoid() - truth["items"]) * known["items"]).sum(1)
    real = batch["places"][..., 2:] > 0
    losses = [
        binary("items").sum(1),
        0.5 * functional.smooth_l1_loss(miss, torch.zeros_like(miss), reduction="none"),
        binary("kinds") @ miss.new_tensor([3, 0.7, 1.5, 1.5]),
        -1.5 * (outputs["turns"].log_softmax(1) * truth["turns"]).sum(1),
        0.3 * binary("checklist").sum(1),
        2 * ((outputs["ratios"] - truth["ratios"]).abs() * known["ratios"]).sum(1),
        6 * (binary("parts") * real).sum((1, 2)) / real.sum((1, 2)),
    ]
    return torch.stack(losses).sum(0).mean()
