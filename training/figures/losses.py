"""What the finder, the item network and its teacher are trained to lower."""

import torch
from torch import Tensor
from torch.nn import functional

from training.pictures.examples import COMMON
from training.pictures.fitting import compare, imitate
from training.pictures.shelf import Batch

_KIND_WEIGHTS = (4, 0.7, 2, 1.5)


def _miss(guess: Tensor, truth: Tensor) -> Tensor:
    return (guess - truth.nan_to_num()) * ~truth.isnan()


def _miss_total(log_odds: Tensor, truth: Tensor) -> Tensor:
    total = _miss(log_odds.sigmoid(), truth).sum(1)
    return functional.smooth_l1_loss(total, torch.zeros_like(total), reduction="none")


def _weigh_kinds(losses: Tensor) -> Tensor:
    return sum(weight * loss for weight, loss in zip(_KIND_WEIGHTS, losses.T, strict=True))


def compute_label_loss(outputs: Batch, batch: Batch) -> Tensor:
    generated = batch["fold"][:, None] == COMMON
    lenient = generated & ~generated.all()  # only beside real ones
    items = outputs["items"] + lenient * outputs["leniency"]
    losses = [
        compare(items, batch["items"]).sum(1),
        0.5 * _miss_total(items, batch["items"]),
        _weigh_kinds(compare(outputs["kinds"], batch["kinds"])),
        0.3 * compare(outputs["checklist"], batch["checklist"]).sum(1),
        2 * _miss(outputs["ratios"], batch["ratios"]).abs().sum(1),
        10 * compare(outputs["parts"], batch["parts"]).sum(2).mean(1),
    ]
    return torch.stack(losses).sum(0).mean()


def compute_item_loss(outputs: Batch, batch: Batch) -> Tensor:
    """The labels, and what the teacher made of the picture."""
    items = batch["taught_items"].masked_fill(batch["scorable"] == 0, torch.nan)
    losses = [
        imitate(outputs["items"], items).sum(1),
        _miss_total(outputs["items"], items.sigmoid()),
        0.5 * _weigh_kinds(imitate(outputs["kinds"], batch["taught_kinds"])),
        5 * imitate(outputs["parts"], batch["taught_parts"]).sum(2).mean(1),
    ]
    return 0.5 * compute_label_loss(outputs, batch) + torch.stack(losses).sum(0).mean()


def compute_finder_loss(outputs: Batch, batch: Batch) -> Tensor:
    on_people = batch["marks"][:, 1:, 1].nansum(1).clamp(min=4)
    marks = compare(outputs["marks"], batch["marks"])[:, 1:].sum((1, 2))
    losses = [
        compare(outputs["kinds"], batch["kinds"]).sum(1),
        -(outputs["turns"].log_softmax(1) * batch["turns"].nan_to_num()).sum(1),
        # A small figure matters as much as a large one.
        2 * marks / (batch["rows"] * on_people.clamp(min=20)).sqrt(),
        1.5 * _miss(outputs["reach"], batch["reach"])[:, 1:].abs().sum((1, 2)) / on_people,
    ]
    return torch.stack(losses).sum(0).mean()
