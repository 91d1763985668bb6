"""The stage network's teacher, which is too large to ship.

SigLIP learned from pictures with captions, and so tells what can be named far better than the
backbone does. It is shown each drawing before it is put on paper, so its answers are the same in
any medium, and a network that follows them learns to pass over the medium too.
"""

from torch import Tensor, nn
from torch.nn import functional

from training.stages.head import POOLED, SUMMARY

REPOSITORY = "google/siglip-base-patch16-224"

_REVISION = "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed"
_SIDE = 224
_FROZEN_LAYERS = 3


class StageTeacher(nn.Module):
    inputs = ("plain",)
    names = (*POOLED, "summary")

    def __init__(self) -> None:
        super().__init__()
        self.blocks = load_siglip()
        for name, value in self.blocks.named_parameters():
            layer = name.partition("layers.")[2].partition(".")[0]
            value.requires_grad_("embeddings" not in name and int(layer or 99) >= _FROZEN_LAYERS)
        self.whole = nn.Linear(SUMMARY, sum(POOLED.values()))
        nn.init.zeros_(self.whole.weight)

    def forward(self, plain: Tensor) -> tuple[Tensor, ...]:
        pixels = functional.interpolate(plain[:, None] / 127.5 - 1, _SIDE, mode="bilinear")
        pooled = self.blocks(pixels.expand(-1, 3, -1, -1)).pooler_output
        summary = functional.layer_norm(pooled, (SUMMARY,))
        return *self.whole(summary / 2).split(list(POOLED.values()), -1), summary


def load_siglip() -> nn.Module:
    from transformers import SiglipVisionModel

    return SiglipVisionModel.from_pretrained(REPOSITORY, revision=_REVISION)
