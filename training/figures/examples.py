"""Cached views with their targets, and batches of them."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import safetensors.torch
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from scribblescope.figures.evidence import PARTS
from scribblescope.figures.goodenough import CODES
from training.figures.data import CHECKLIST, Sample
from training.figures.generator import RATIOS
from training.figures.views import View

_CLOTHING = np.isin(CODES, ("9a", "9b"))
_BY_PATCH = ("features", "places", "parts")


@dataclass(frozen=True)
class Example:
    """`tensors` holds the inputs and the targets; a target that is not known is NaN."""

    view: View
    sample: Sample | None
    tensors: dict[str, Tensor]

    @property
    def rows(self) -> int:
        return len(self.tensors["places"])


def load_example(view: View, samples: list[Sample], folder: Path) -> Example:
    saved = safetensors.torch.load_file(folder / view.name)
    sample = samples[view.sample] if view.real else None
    unknown = np.nan
    targets = {
        "items": np.full(len(CODES), unknown),
        "checklist": np.full(len(CHECKLIST), unknown),
        "ratios": np.full(len(RATIOS), unknown),
        "parts": np.full((len(saved["places"]), len(PARTS)), unknown),
        "turns": np.eye(4)[int(saved.pop("turns"))],
        "kinds": np.array([1, unknown, view.kind == "several", view.kind == "cut"]),
        "generated": np.array([sample is None]),
    }
    if sample is not None:
        targets["kinds"][0] = unknown if view.kind == "cut" else sample.is_person
        if sample.is_person < 1:
            targets["turns"][:] = unknown
            targets["kinds"][1] = 1 if sample.source == "objects" else min(sample.score, 1)
            targets["kinds"][2:] = unknown
        elif view.kind in ("plain", "altered", "coloured"):
            targets.update(items=sample.items, checklist=sample.checklist)
        if view.kind == "coloured":  # colour on a bare trunk may or may not pass for clothing
            targets["items"] = np.where(_CLOTHING & (sample.items < 1), unknown, targets["items"])
    elif view.kind == "doodle":
        targets["turns"][:] = unknown
    elif view.kind == "generated" and saved["items"].nansum() < 2:  # no more than a ring
        targets["kinds"][0] = 0
    tensors = {name: torch.tensor(value, dtype=torch.float32) for name, value in targets.items()}
    return Example(view, sample, tensors | saved)


def thin_out(batch: dict[str, Tensor], share: float) -> dict[str, Tensor]:
    """Keep row 0 and about `share` of the patches, chosen at random."""
    real = batch["places"][..., 2] > 0
    order = torch.rand_like(real, dtype=torch.float32) - real.float()
    order[:, 0] = -2
    kept = order.argsort(1)[:, : 1 + int(share * real.sum() / len(real))]
    each = torch.arange(len(real), device=real.device)[:, None]
    return batch | {name: batch[name][each, kept] for name in _BY_PATCH}


def collate(examples: list[Example], device: torch.device) -> dict[str, Tensor]:
    batch = {}
    for name in examples[0].tensors:
        column = [example.tensors[name] for example in examples]
        joined = (
            pad_sequence(column, batch_first=True) if name in _BY_PATCH else torch.stack(column)
        )
        batch[name] = joined.to(device).float()
    return batch
