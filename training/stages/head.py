"""The network that is trained: the hub's last blocks under a small head, and its loss."""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from scribblescope.pages.backbone import WIDTH
from scribblescope.stages.definitions import KINDS, STAGES
from scribblescope.stages.network import CONTENTS, OUTPUTS
from training.pictures.blocks import load_last_blocks, run_blocks, standardise
from training.pictures.fitting import Batch, compare
from training.stages.strokes import SUBJECTS

_POOLED = (len(STAGES), len(KINDS), len(CONTENTS), len(SUBJECTS))


class StageHead(nn.Module):
    """Names the kind of line in each patch, and judges the whole from a summary and those names.

    Naming what a picture depicts is taught beside that, since a picture is what can be named.
    """

    def __init__(self) -> None:
        super().__init__()
        self.marks = nn.Sequential(nn.Linear(2 * WIDTH, 128), nn.GELU(), nn.Linear(128, len(KINDS)))
        self.drop = nn.Dropout(0.1)
        self.whole = nn.ModuleList(nn.Linear(2 * WIDTH, count) for count in _POOLED)
        self.shares = nn.Parameter(torch.full((len(KINDS),), 0.5))
        nn.init.constant_(self.marks[-1].bias, -2)
        for layer in self.whole:
            nn.init.zeros_(layer.weight)

    def forward(
        self, features: Tensor, places: Tensor, _: Tensor, tuned: Tensor
    ) -> tuple[Tensor, ...]:
        tuned = standardise(tuned)
        marks = self.marks(torch.cat([standardise(features), tuned], -1))
        weights = (places[..., 2:3] > 0).float()
        weights = weights / weights.sum(1, keepdim=True)
        summary = self.drop(torch.cat([tuned[:, 0], (tuned * weights).sum(1)], -1)) / 2
        stages, kinds, contents, subject = (layer(summary) for layer in self.whole)
        share = (marks.float().sigmoid() * weights).sum(1)
        kinds = kinds + 2 * self.shares * ((share + 0.01) / 0.3).log()
        return stages, kinds, contents, marks, *([subject] if self.training else [])


class StageNetwork(nn.Module):
    names = (*OUTPUTS, "subject")

    def __init__(self, weights_file: Path) -> None:
        super().__init__()
        self.blocks = load_last_blocks(weights_file)
        self.head = StageHead()

    def forward(self, features: Tensor, places: Tensor, log_counts: Tensor) -> tuple[Tensor, ...]:
        tuned = run_blocks(self.blocks, features, log_counts)
        return self.head(features, places, log_counts, tuned)


def compute_stage_loss(outputs: Batch, batch: Batch) -> Tensor:
    subject = batch["subject"].long()
    losses = [
        -(outputs["stages"].log_softmax(1) * batch["stages"].nan_to_num()).sum(1),
        -0.5 * (outputs["contents"].log_softmax(1) * batch["contents"]).sum(1),
        # Few real drawings have their kinds labelled, so each counts for more.
        (0.5 - 0.3 * batch["generated"][:, 0]) * compare(outputs, batch, "kinds").sum(1),
        0.5 * compare(outputs, batch, "marks").sum(2).mean(1),
        0.2
        * functional.cross_entropy(outputs["subject"], subject, ignore_index=-1, reduction="none"),
    ]
    return torch.stack(losses).sum(0).mean()
