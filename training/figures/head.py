"""The trained network: a small transformer over the backbone's patches, and a pool per item."""

from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn
from torch.nn import functional

from scribblescope.figures.evidence import PART_OF_ITEM, PARTS
from scribblescope.figures.goodenough import CODES
from scribblescope.figures.network import KINDS, OUTPUTS
from scribblescope.pages.backbone import FEATURES
from training.figures.data import CHECKLIST
from training.figures.generator import RATIOS

_WIDTH = 96
_HEADS = 4
_POOLED = {
    "items": len(CODES),
    "kinds": len(KINDS),
    "turns": 4,
    "checklist": len(CHECKLIST),
    "ratios": len(RATIOS),
}


class Block(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.attend = nn.Sequential(nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, 3 * _WIDTH))
        self.mix = nn.Linear(_WIDTH, _WIDTH)
        self.think = nn.Sequential(
            nn.LayerNorm(_WIDTH),
            nn.Linear(_WIDTH, 2 * _WIDTH),
            nn.GELU(),
            nn.Linear(2 * _WIDTH, _WIDTH),
        )

    def forward(self, state: Tensor, bias: Tensor) -> Tensor:
        query, key, value = self.attend(state).unflatten(-1, (3, _HEADS, -1)).permute(2, 0, 3, 1, 4)
        seen = functional.scaled_dot_product_attention(query, key, value, bias)
        state = state + self.mix(seen.transpose(1, 2).flatten(2))
        return state + self.think(state)


class Head(nn.Module):
    """Takes (batch, rows, FEATURES) and (batch, rows, 3); a padding row's places are all 0."""

    def __init__(self, mean: Tensor, deviation: Tensor) -> None:
        super().__init__()
        outputs = sum(_POOLED.values())
        self.register_buffer("mean", mean)
        self.register_buffer("scale", 1 / deviation)
        self.register_buffer("locality", torch.tensor([0.0, 4, 20, 80])[:, None, None])
        own_part = [[PART_OF_ITEM.get(code) == part for code in CODES] for part in PARTS]
        self.guide = nn.Parameter(
            functional.pad(torch.tensor(own_part).float(), (0, outputs - len(CODES)))
        )
        self.project = nn.Linear(FEATURES, _WIDTH)
        self.place = nn.Sequential(nn.Linear(3, 32), nn.GELU(), nn.Linear(32, _WIDTH))
        self.blocks = nn.ModuleList([Block(), Block()])
        self.norm = nn.LayerNorm(_WIDTH)
        self.parts = nn.Linear(_WIDTH, len(PARTS))
        self.look = nn.Linear(_WIDTH, outputs)
        self.vote = nn.Linear(_WIDTH, outputs)
        self.whole = nn.Sequential(
            nn.Linear(2 * _WIDTH + 5 * len(PARTS), 192),
            nn.GELU(),
            nn.Dropout(0.1),
            nn.Linear(192, outputs),
        )
        nn.init.constant_(self.parts.bias, -3)

    def forward(self, features: Tensor, places: Tensor) -> dict[str, Tensor]:
        real = (places[..., 2:] > 0).float()
        hidden = (real - 1) * 1e4
        xy = places[..., :2] - 0.5
        weight = self.project.weight * self.scale
        if self.training:  # dropping whole channels costs far less than dropping single values
            weight = weight * functional.dropout(torch.ones_like(self.scale), 0.2)
        state = functional.linear(features, weight, self.project.bias - weight @ self.mean)
        state = functional.dropout(state, 0.1, self.training)
        state = state + self.place(torch.cat([4 * xy, 40 * places[..., 2:] - 2], -1))
        apart = (xy[:, :, None] - xy[:, None]).square().sum(-1)
        bias = hidden.transpose(1, 2)[:, None] - self.locality * apart[:, None]
        for block in self.blocks:
            state = block(state, bias)
        state = self.norm(state)
        parts = self.parts(state)
        attention = self.look(state) + functional.logsigmoid(parts) @ self.guide + hidden
        pooled = (attention.softmax(1) * self.vote(state)).sum(1)
        summary = [
            state[:, 0],
            (state * real).sum(1) / real.sum(1),
            _measure_parts(parts.sigmoid() * real, places),
        ]
        outputs = (pooled + self.whole(torch.cat(summary, -1))).split(list(_POOLED.values()), -1)
        return {**dict(zip(_POOLED, outputs, strict=True)), "parts": parts}


def _measure_parts(parts: Tensor, places: Tensor) -> Tensor:
    """Each part's amount, centre and spread, from which the items on proportion can be judged."""
    weights = parts.square().transpose(1, 2)
    amount = weights.sum(2, keepdim=True) + 0.05
    xy = places[..., :2] - 0.5
    centre = weights @ xy / amount
    spread = (weights @ xy.square() / amount - centre.square()).clamp(min=0) + 4e-4
    length = amount * places[:, :1, 2:]
    return torch.cat([0.7 * length.log() + 1.5, 4 * centre, 0.7 * spread.log() + 3.5], -1).flatten(
        1
    )


class Ensemble(nn.Module):
    def __init__(self, heads: list[Head]) -> None:
        super().__init__()
        self.heads = nn.ModuleList(heads)

    def forward(self, features: Tensor, places: Tensor) -> tuple[Tensor, ...]:
        answers = [head(features, places) for head in self.heads]
        return tuple(torch.stack([answer[name] for answer in answers]).mean(0) for name in OUTPUTS)


def export_heads(heads: list[Head], path: Path) -> None:
    """Write the heads' mean as one ONNX file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    torch.onnx.export(
        Ensemble(heads).cpu().eval(),
        (torch.zeros(1, 9, FEATURES), torch.full((1, 9, 3), 0.1)),
        path,
        input_names=["features", "places"],
        output_names=list(OUTPUTS),
        dynamic_axes={name: {1: "rows"} for name in ("features", "places", "parts")},
        opset_version=17,
        dynamo=False,  # the newer exporter writes this computer's paths into the file
    )
    _halve_weights(path)


def _halve_weights(path: Path) -> None:
    """Store the large weights in 16 bits. They are widened once, when the file is loaded."""
    model = onnx.load(path)
    for tensor in model.graph.initializer:
        if tensor.data_type == onnx.TensorProto.FLOAT and np.prod(tensor.dims) > 2000:
            name, values = tensor.name, numpy_helper.to_array(tensor)
            tensor.CopyFrom(numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            widen = helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, widen)
    onnx.save(model, path)
