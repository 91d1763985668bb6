"""The network that looks at a stroke as a small picture. Only training imports this.

A tangle and the outline of an object are much alike step by step, and differ at a glance.
"""

import torch
from torch import Tensor, nn

from scribblescope.scribbles.path_network import Residual, read_out
from scribblescope.scribbles.shapes import POINTS

_SIDE = 48
_SAMPLES = 4 * (POINTS - 1) + 1


def _layer(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, size, stride, (size - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU())


def draw(points: Tensor) -> Tensor:
    """Draw outlines as (batch, 4, 48, 48): ink, its direction in two channels, and the ends."""
    row = points[:, :, None]  # as a picture of one row, it is resized by a single operator
    points = nn.functional.interpolate(row, (1, _SAMPLES), mode="bilinear", align_corners=True)
    points = points.flatten(2)
    low, high = points.amin(2, keepdim=True), points.amax(2, keepdim=True)
    scale = (_SIDE - 4) / ((high - low).amax(1, keepdim=True) + 1e-6)
    points = (points - (low + high) / 2) * scale + (_SIDE - 1) / 2
    moves = points[:, :, 1:] - points[:, :, :-1]
    middle = points[:, :, 1:] - moves / 2
    across, down = moves[:, 0], moves[:, 1]
    length = (across * across + down * down).sqrt() + 1e-6
    ends = nn.functional.pad(torch.zeros_like(length[:, 2:]), (1, 1), value=4.0)
    doubled = [(across * across - down * down) / length, 2 * across * down / length]
    ink = torch.stack([length, *doubled, ends], 1)
    # Each step's ink is shared among the four pixels around it.
    corner = middle.floor()
    right, below = torch.chunk(middle - corner, 2, dim=1)
    pages = torch.arange(points.shape[0], device=points.device)[:, None] * _SIDE * _SIDE
    pixel = (corner[:, 1] * _SIDE + corner[:, 0]).long() + pages
    pixels = torch.cat([pixel, pixel + 1, pixel + _SIDE, pixel + _SIDE + 1], 1)
    upper, lower = ink * (1 - below), ink * below
    shares = torch.cat([upper * (1 - right), upper * right, lower * (1 - right), lower * right], 2)
    # ONNX Runtime adds a pixel's four channels as one row in a third of the time of four numbers.
    page = points.new_zeros(points.shape[0] * _SIDE * _SIDE, 4)
    page = page.index_add(0, pixels.flatten(), shares.transpose(1, 2).reshape(-1, 4))
    page = page.reshape(-1, _SIDE * _SIDE, 4).transpose(1, 2).reshape(-1, 4, _SIDE, _SIDE)
    return page / (1 + page[:, :1] / 2)


class PictureNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            *(_layer(4, 24, 4, 2), _layer(24, 48, 3, 2), Residual(_layer(48, 48))),
            *(_layer(48, 80, 3, 2), Residual(_layer(80, 80)), Residual(_layer(80, 80))),
        )
        self.head = read_out(160, 128)

    def forward(self, points: Tensor) -> Tensor:
        """Logits (batch, shapes) of posed outlines (batch, 2, 129)."""
        picture = draw(points)
        if self.training:
            picture = picture.contiguous(memory_format=torch.channels_last)
        values = self.layers(picture).flatten(2)
        logits: Tensor = self.head(torch.cat([values.mean(2), values.amax(2)], 1))
        return logits
