"""Train a head: first on generated figures alone, then on real drawings mixed with them."""

import copy
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from scribblescope.core.arrays import Floats
from scribblescope.figures.network import OUTPUTS
from training.figures.examples import Example, collate
from training.figures.head import Head

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
_BATCH = 24


def start_head(generated: list[Example]) -> Head:
    features = torch.cat([example.tensors["features"] for example in generated[:300]]).float()
    return Head(features.mean(0), features.std(0).clamp(min=0.25)).to(DEVICE)


def fit(
    start: Head,
    examples: list[Example],
    *,
    steps: int,
    rate: float,
    seed: int,
    generated_share: float = 0.25,
    decay: float = 0.05,
) -> Head:
    """Train a copy of `start`."""
    torch.manual_seed(seed)
    head = copy.deepcopy(start).train()
    # Items are commoner among generated figures, and must not seem so among real ones.
    shift = torch.zeros_like(
        examples[0].tensors["items"], dtype=torch.float32, device=DEVICE, requires_grad=True
    )
    matrices = [p for name, p in head.named_parameters() if p.ndim == 2 and name != "guide"]
    others = [p for name, p in head.named_parameters() if p.ndim != 2 or name == "guide"]
    groups = [
        {"params": matrices},
        {"params": others, "weight_decay": 0},
        {"params": [shift], "weight_decay": 0},
    ]
    optimiser = torch.optim.AdamW(groups, weight_decay=decay, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser,
        [rate, rate, 10 * rate],
        total_steps=steps,
        pct_start=0.08,
        anneal_strategy="linear",
        cycle_momentum=False,
    )
    batches = _draw_batches(examples, generated_share, np.random.default_rng(seed))
    for _ in range(steps):
        batch = collate(next(batches), DEVICE)
        outputs = head(batch["features"], batch["places"])
        outputs["items"] = outputs["items"] + batch["generated"] * shift
        optimiser.zero_grad()
        _compute_loss(outputs, batch).backward()
        torch.nn.utils.clip_grad_norm_(head.parameters(), 5, foreach=True)
        optimiser.step()
        schedule.step()
    return head.eval()


@torch.no_grad()
def predict(head: Head, examples: list[Example]) -> dict[str, Floats]:
    """The log-odds of each output that is not by patch, a row for each example."""
    batches = (collate(examples[i : i + _BATCH], DEVICE) for i in range(0, len(examples), _BATCH))
    answers = [head(batch["features"], batch["places"]) for batch in batches]
    return {n: torch.cat([a[n] for a in answers]).cpu().numpy() for n in OUTPUTS if n != "parts"}


def _draw_batches(
    examples: list[Example], generated_share: float, rng: np.random.Generator
) -> Iterator[list[Example]]:
    """Batches of about one length each, so that little work goes on padding."""
    generated = np.array([example.sample is None for example in examples])
    plain_object = np.array(
        [e.sample is not None and e.sample.source == "objects" for e in examples]
    )
    weights = np.where(generated, 0, np.where(plain_object, 0.6, 1))
    weights = (
        weights / max(weights.sum(), 1) * (1 - generated_share)
        + generated / generated.sum() * generated_share
    )
    while True:
        drawn = rng.choice(len(examples), _BATCH * 6, p=weights / weights.sum())
        ordered = sorted((examples[index] for index in drawn), key=lambda example: example.rows)
        for start in rng.permutation(6) * _BATCH:
            yield ordered[start : start + _BATCH]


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
