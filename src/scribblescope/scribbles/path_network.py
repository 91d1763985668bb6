"""The network that follows a stroke's path. Only training imports this."""

import torch
from torch import Tensor, nn

from scribblescope.scribbles.shapes import POINTS, SHAPES

_HALF = (POINTS - 1) // 2


def _dot(a: Tensor, b: Tensor) -> Tensor:
    return a[:, :1] * b[:, :1] + a[:, 1:] * b[:, 1:]


def _cross(a: Tensor, b: Tensor) -> Tensor:
    return a[:, :1] * b[:, 1:] - a[:, 1:] * b[:, :1]


def _norm(a: Tensor) -> Tensor:
    return (_dot(a, a) + 1e-8).sqrt()


class Geometry(nn.Module):
    """Fixed measurements along an outline: what few labels could not teach a network to find."""

    STEP_CHANNELS = 15
    PAIR_CHANNELS = 8

    apart: Tensor

    def __init__(self) -> None:
        super().__init__()
        index = torch.arange(_HALF)
        self.register_buffer(
            "apart", ((index[:, None] - index).abs() > 1).float(), persistent=False
        )

    def forward(self, points: Tensor) -> tuple[Tensor, Tensor]:
        """From (batch, 2, 129), measure each of 128 steps, and 64 stretches against each other."""
        return self._steps(points), self._pairs(points[:, :, ::2])

    def _steps(self, points: Tensor) -> Tensor:
        middle = (points[:, :, 1:] + points[:, :, :-1]) / 2
        moves = points[:, :, 1:] - points[:, :, :-1]
        lengths = _norm(moves)
        heading = moves / lengths
        pace = lengths.mean(2, keepdim=True)
        before = torch.cat([heading[:, :, :1], heading[:, :, :-1]], 2)
        turning = _cross(before, heading)
        radius = _norm(middle)
        orbit = _cross(middle, heading) / (radius + 0.05)
        # Signs are taken against the stroke's own sense of turning, so a mirror changes nothing.
        sense = torch.tanh(turning.sum(2, keepdim=True) + 0.05 * orbit.sum(2, keepdim=True))
        ends = _norm(middle - points[:, :, :1]), _norm(middle - points[:, :, -1:])
        channels = [
            middle,
            heading,
            turning * sense * 3,
            turning.abs().add(1e-3).sqrt() * 2,
            1 - _dot(before, heading),
            radius,
            orbit * sense,
            _dot(middle, heading) / (radius + 0.05),
            lengths / pace - 1,
            pace.log().expand_as(radius),
            torch.tanh(2 * ends[0]),
            torch.tanh(2 * ends[1]),
            heading[:, :1] ** 2 - heading[:, 1:] ** 2,
        ]
        return torch.cat(channels, 1)

    def _pairs(self, points: Tensor) -> Tensor:
        starts, moves = points[:, :, :-1], points[:, :, 1:] - points[:, :, :-1]
        middle, heading = starts + moves / 2, moves / _norm(moves)
        ones = torch.ones_like(points[:, :1])
        # Each stretch is a line ax + by + c; two cross if each parts the other's ends.
        lines = torch.cat([-heading[:, 1:], heading[:, :1], -_cross(heading, starts)], 1)
        sides = (lines.transpose(1, 2) * 400) @ torch.cat([points, ones], 1)
        straddles = (sides[:, :, 1:] * sides[:, :, :-1]).clamp(-1, 0)
        crosses = straddles * straddles.transpose(1, 2) * self.apart
        squares = _dot(middle, middle)
        left = torch.cat([2 * middle, -squares, -ones[:, :, 1:]], 1).transpose(1, 2)
        near = (left @ (8 * torch.cat([middle, ones[:, :, 1:], squares], 1))).clamp(min=-8).exp()
        near = near * self.apart
        very_near = near * near
        very_near = very_near * very_near
        doubled = torch.cat(
            [heading[:, :1] ** 2 - heading[:, 1:] ** 2, 2 * heading.prod(1, True)], 1
        )
        values = torch.cat([ones[:, :, 1:], heading, doubled], 1)
        channels = []
        for kernel in (crosses, near, very_near):
            sums = values @ kernel
            share = sums[:, 1:] / (sums[:, :1] + 0.2)
            channels += [(sums[:, :1] + 1).log(), _dot(share[:, 2:], doubled)]
            if kernel is not crosses:
                channels.append(_dot(share[:, :2], heading))
        return torch.cat(channels, 1)


def _layer(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> nn.Sequential:
    """It takes the path as a picture of one row: ONNX Runtime's fast kernels are for pictures."""
    padding = (0, (size - stride) // 2)
    convolution = nn.Conv2d(inputs, outputs, (1, size), (1, stride), padding, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU())


def read_out(inputs: int, hidden: int) -> nn.Sequential:
    return nn.Sequential(
        *(nn.BatchNorm1d(inputs), nn.Linear(inputs, hidden), nn.ReLU(), nn.Dropout(0.15)),
        nn.Linear(hidden, len(SHAPES)),
    )


class Residual(nn.Module):
    def __init__(self, layer: nn.Module) -> None:
        super().__init__()
        self.layer = layer

    def forward(self, values: Tensor) -> Tensor:
        result: Tensor = values + self.layer(values)
        return result


class PathNetwork(nn.Module):
    """A 1D convolutional network over the measurements, read out at three scales."""

    def __init__(self) -> None:
        super().__init__()
        widths = (32, 64, 96)
        self.geometry = Geometry()
        self.stem = _layer(Geometry.STEP_CHANNELS, widths[0], 4, 2)
        entries = (
            _layer(widths[0] + Geometry.PAIR_CHANNELS, widths[0]),
            _layer(widths[0], widths[1], 4, 2),
            _layer(widths[1], widths[2], 4, 2),
        )
        self.stages = nn.ModuleList(
            nn.Sequential(entry, *(Residual(_layer(size, size)) for _ in range(depth)))
            for entry, size, depth in zip(entries, widths, (1, 2, 2), strict=True)
        )
        pooled = 2 * sum(widths) + 2 * widths[1]
        self.head = read_out(pooled, 192)

    def forward(self, points: Tensor) -> Tensor:
        """Logits (batch, shapes) of posed outlines (batch, 2, 129)."""
        steps, pairs = self.geometry(points)
        values = torch.cat([self.stem(steps[:, :, None]), pairs[:, :, None]], 1)
        pooled = []
        for index, stage in enumerate(self.stages):
            values = stage(values)
            row = values.flatten(2)
            pooled += [row.mean(2), row.amax(2)]
            if index == 1:  # how the two ends lie tells a circle from a loop or an arc
                first, last = row[:, :, 0], row[:, :, -1]
                pooled += [first + last, (first - last).abs()]
        logits: Tensor = self.head(torch.cat(pooled, 1))
        return logits
