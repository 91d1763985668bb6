"""A network small enough to look at every stroke. It learns the pair's answers on plain ones."""

import torch
from torch import Tensor, nn

from scribblescope.scribbles.shapes import POINTS, SHAPES

_STEPS = (POINTS - 1) // 4
_WIDTH = 256


class GlanceNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        inputs = 2 * (_STEPS + 1) + 2 * _STEPS + 2 * (_STEPS - 1) + _STEPS + 6
        self.layers = nn.Sequential(
            *(nn.BatchNorm1d(inputs), nn.Linear(inputs, _WIDTH), nn.ReLU()),
            *(nn.Linear(_WIDTH, _WIDTH), nn.ReLU(), nn.Linear(_WIDTH, _WIDTH // 2), nn.ReLU()),
            nn.Linear(_WIDTH // 2, len(SHAPES)),
        )

    def forward(self, points: Tensor) -> Tensor:
        """Logits (batch, shapes) of posed outlines (batch, 2, 129)."""
        x, y = points[:, 0, ::4], points[:, 1, ::4]
        across, down = x[:, 1:] - x[:, :-1], y[:, 1:] - y[:, :-1]
        lengths = (across * across + down * down + 1e-8).sqrt()
        across, down = across / lengths, down / lengths
        turning = across[:, :-1] * down[:, 1:] - down[:, :-1] * across[:, 1:]
        bend = (1.0001 - across[:, :-1] * across[:, 1:] - down[:, :-1] * down[:, 1:]).sqrt()
        turned = turning.sum(1, keepdim=True)
        pace = lengths.mean(1, keepdim=True)
        gap = (x[:, :1] - x[:, -1:]) ** 2 + (y[:, :1] - y[:, -1:]) ** 2
        totals = [turned.abs(), bend.sum(1, keepdim=True), bend.amax(1, keepdim=True), pace.log()]
        totals += [(gap + 1e-4).log(), ((y * y).mean(1, keepdim=True) + 1e-5).log()]
        features = [x, y, across, down, turning * torch.tanh(3 * turned), bend, lengths / pace]
        return self.layers(torch.cat([*features, *totals], 1))
