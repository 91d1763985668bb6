"""The heads of the finder and the item network."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from scribblescope.figures import finder, network
from scribblescope.figures.evidence import PART_OF_ITEM, PARTS
from scribblescope.figures.goodenough import CODES
from scribblescope.pages.backbone import WIDTH
from training.figures.data import CHECKLIST
from training.figures.generator import RATIOS
from training.pictures.blocks import Block, standardise

_LOCALITY = (0.0, 4, 20, 80)  # how near at hand each head of attention looks
_POOLED = {
    "items": len(CODES),
    "kinds": len(network.KINDS),
    "checklist": len(CHECKLIST),
    "ratios": len(RATIOS),
}


class Mixer(nn.Module):
    """A small transformer over the patches, which knows where each lies and how near an edge."""

    def __init__(self, width: int, depth: int) -> None:
        super().__init__()
        self.register_buffer("locality", torch.tensor(_LOCALITY)[:, None, None])
        self.project = nn.Linear(2 * WIDTH, width)
        self.place = nn.Sequential(nn.Linear(8, 48), nn.GELU(), nn.Linear(48, width))
        self.blocks = nn.ModuleList(Block(width, len(_LOCALITY), 2 * width) for _ in range(depth))
        self.norm = nn.LayerNorm(width)

    def forward(
        self, features: Tensor, places: Tensor, log_counts: Tensor, tuned: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Give each patch's state, its x and y in picture lengths, and whether it has marks."""
        features = torch.cat([standardise(features), standardise(tuned)], -1)
        patch = places[:, :1, 2:]
        step = patch.amin(-1, keepdim=True)
        xy, marked = (places[..., :2] - 0.5) / patch * step, (places[..., 2:3] > 0).float()
        edges = torch.cat([places[..., :2] / patch, (1 - places[..., :2]) / patch], -1)
        where = torch.cat([4 * xy, 2 * (-edges / 1.5).exp(), marked, 40 * step * marked - 1.5], -1)
        weight = self.project.weight
        if self.training:  # dropping whole channels costs far less than dropping single values
            weight = weight * functional.dropout(torch.ones_like(weight[0]), 0.1)
        state = functional.linear(features, weight, self.project.bias).float() + self.place(where)
        x, y = xy[:, None].unbind(-1)
        apart = (x[..., None] - x[..., None, :]).square() + (
            y[..., None] - y[..., None, :]
        ).square()
        bias = apart * -self.locality + log_counts.clamp(max=0)[:, None, None]  # hides padding
        for block in self.blocks:
            state = block(state, bias)
        return self.norm(state), xy, marked


class FinderHead(nn.Module):
    names = finder.OUTPUTS

    def __init__(self, width: int = 128) -> None:
        super().__init__()
        self.mixer = Mixer(width, 3)
        self.local = nn.Linear(width, 6)
        self.look = nn.Linear(width, 4)
        self.whole = nn.Sequential(
            nn.Linear(5 * width, 192), nn.GELU(), nn.Linear(192, len(finder.KINDS) + 4)
        )

    def forward(
        self, features: Tensor, places: Tensor, log_counts: Tensor, tuned: Tensor
    ) -> tuple[Tensor, ...]:
        state, _, _ = self.mixer(features, places, log_counts, tuned)
        attention = (self.look(state) - log_counts.abs()[..., None]).softmax(1)
        pooled = (attention.transpose(1, 2) @ state).flatten(1)
        whole = self.whole(torch.cat([state[:, 0], pooled], -1))
        return *whole.split([len(finder.KINDS), 4], -1), *self.local(state).split([2, 4], -1)


class ItemHead(nn.Module):
    """Marks the parts of the body, and judges each item by looking at its own part."""

    names = (*network.OUTPUTS, "checklist", "ratios", "leniency")

    def __init__(self, depth: int = 2, width: int = 128) -> None:
        super().__init__()
        outputs = sum(_POOLED.values())
        own_part = [[PART_OF_ITEM.get(code) == part for code in CODES] for part in PARTS]
        self.guide = nn.Parameter(
            functional.pad(torch.tensor(own_part).float(), (0, outputs - len(CODES)))
        )
        self.mixer = Mixer(width, depth)
        self.parts = nn.Linear(width, len(PARTS))
        self.look = nn.Linear(width, outputs)
        self.vote = nn.Linear(width, outputs)
        self.whole = nn.Sequential(
            nn.Linear(2 * width + 5 * len(PARTS), 192),
            nn.GELU(),
            nn.Dropout(0.1),
            nn.Linear(192, outputs),
        )
        # The generator passes items more readily than the labels of real drawings do.
        self.leniency = nn.Parameter(torch.zeros(len(CODES)))
        nn.init.constant_(self.parts.bias, -3)

    def forward(
        self, features: Tensor, places: Tensor, log_counts: Tensor, tuned: Tensor
    ) -> tuple[Tensor, ...]:
        state, xy, marked = self.mixer(features, places, log_counts, tuned)
        with torch.autocast(state.device.type, enabled=False):
            parts = self.parts(state)
            attention = self.look(state) + functional.logsigmoid(parts) @ self.guide
            pooled = ((attention + (marked - 1) * 1e4).softmax(1) * self.vote(state)).sum(1)
            summary = [
                state[:, 0],
                (state * marked).sum(1) / marked.sum(1),
                _measure_parts(parts.sigmoid() * marked, xy, places[:, :1, 2:].amin(-1, True)),
            ]
            whole = pooled + self.whole(torch.cat(summary, -1))
        items, kinds, *others = whole.split(list(_POOLED.values()), -1)
        return items, kinds, parts, *([*others, 10 * self.leniency] if self.training else ())


def _measure_parts(parts: Tensor, xy: Tensor, step: Tensor) -> Tensor:
    """Each part's amount, centre and spread, from which the items on proportion can be judged."""
    weights = parts.square().transpose(1, 2)
    amount = weights.sum(2, keepdim=True) + 0.05
    centre = weights @ xy / amount
    spread = (weights @ xy.square() / amount - centre.square()).clamp(min=0) + 4e-4
    measures = [0.7 * (amount * step).log() + 1.5, 4 * centre, 0.7 * spread.log() + 3.5]
    return torch.cat(measures, -1).flatten(1)
