"""What the finder and the item network are trained to lower."""

import torch
from torch import Tensor
from torch.nn import functional

from training.pictures.fitting import Batch, compare


def _miss(guess: Tensor, truth: Tensor) -> Tensor:
    return (guess - truth.nan_to_num()) * ~truth.isnan()


def compute_item_loss(outputs: Batch, batch: Batch) -> Tensor:
    lenient = batch["generated"] * (batch["generated"].min() == 0)  # only beside real ones
    outputs = outputs | {"items": outputs["items"] + lenient * outputs["leniency"]}
    total = _miss(outputs["items"].sigmoid(), batch["items"]).sum(1)
    losses = [
        compare(outputs, batch, "items").sum(1),
        0.5 * functional.smooth_l1_loss(total, torch.zeros_like(total), reduction="none"),
        compare(outputs, batch, "kinds") @ total.new_tensor([4, 0.7, 2, 1.5]),
        0.3 * compare(outputs, batch, "checklist").sum(1),
        2 * _miss(outputs["ratios"], batch["ratios"]).abs().sum(1),
        10 * compare(outputs, batch, "parts").sum(2).mean(1),
    ]
    return torch.stack(losses).sum(0).mean()


def compute_finder_loss(outputs: Batch, batch: Batch) -> Tensor:
    on_people = batch["marks"][:, 1:, 1].sum(1).clamp(min=4)
    marks = compare(outputs, batch, "marks")[:, 1:].sum((1, 2))
    losses = [
        compare(outputs, batch, "kinds").sum(1),
        -(outputs["turns"].log_softmax(1) * batch["turns"].nan_to_num()).sum(1),
        # A small figure matters as much as a large one.
        2 * marks / (batch["marks"].shape[1] * on_people.clamp(min=20)).sqrt(),
        1.5 * _miss(outputs["reach"], batch["reach"])[:, 1:].abs().sum((1, 2)) / on_people,
    ]
    return torch.stack(losses).sum(0).mean()
