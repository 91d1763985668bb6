"""The head of the stage network."""

import torch
from torch import Tensor, nn

from scribblescope.pages.backbone import WIDTH
from scribblescope.stages.definitions import KINDS, STAGES
from scribblescope.stages.network import CONTENTS, OUTPUTS
from training.pictures.blocks import standardise
from training.stages.strokes import SUBJECTS

POOLED = {
    "stages": len(STAGES),
    "kinds": len(KINDS),
    "contents": len(CONTENTS),
    "subject": len(SUBJECTS),
}
SUMMARY = 768  # numbers, in which the teacher sums a picture up


class StageHead(nn.Module):
    """Names the kind of line in each patch, and judges the whole from a summary and those names.

    Naming what a picture depicts is taught beside that, since a picture is what can be named.
    """

    names = (*OUTPUTS, "subject", "summary")

    def __init__(self) -> None:
        super().__init__()
        self.marks = nn.Sequential(nn.Linear(2 * WIDTH, 128), nn.GELU(), nn.Linear(128, len(KINDS)))
        self.drop = nn.Dropout(0.1)
        self.whole = nn.ModuleList(nn.Linear(2 * WIDTH, n) for n in (*POOLED.values(), SUMMARY))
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
        stages, kinds, contents, *taught = (layer(summary) for layer in self.whole)
        share = (marks.float().sigmoid() * weights).sum(1)
        kinds = kinds + 2 * self.shares * ((share + 0.01) / 0.3).log()
        return stages, kinds, contents, marks, *(taught if self.training else [])
