"""The backbone's blocks in PyTorch, under the names that the shipped graphs use."""

from pathlib import Path

import safetensors.numpy
import torch
from torch import Tensor, nn
from torch.nn import functional

from scribblescope.pages.backbone import FROZEN_BLOCKS, WIDTH, read_block

HEADS = 6  # of the backbone

_ALL_BLOCKS = 12


class Block(nn.Module):
    """One transformer block. `bias` (batch, 1 or heads, 1 or rows, rows) is added to attention."""

    def __init__(self, width: int, heads: int, hidden: int) -> None:
        super().__init__()
        self.heads = heads
        self.norm1, self.norm2 = nn.LayerNorm(width, 1e-6), nn.LayerNorm(width, 1e-6)
        self.qkv, self.mix = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.fc1, self.fc2 = nn.Linear(width, hidden), nn.Linear(hidden, width)
        self.register_buffer("mix_gain", torch.ones(width))
        self.register_buffer("fc2_gain", torch.ones(width))

    def forward(self, state: Tensor, bias: Tensor) -> Tensor:
        joined = self.qkv(self.norm1(state))
        query, key, value = joined.unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        # Written out, this is twice as fast in bfloat16 on a processor as PyTorch's fused kernel.
        match = (query * query.shape[-1] ** -0.5) @ key.transpose(-1, -2)
        seen = (match + bias.to(match.dtype)).softmax(-1) @ value
        state = torch.addcmul(state, self.mix(seen.transpose(1, 2).flatten(2)), self.mix_gain)
        hidden = functional.gelu(self.fc1(self.norm2(state)))
        return torch.addcmul(state, self.fc2(hidden), self.fc2_gain)


def load_last_blocks(weights_file: Path) -> nn.ModuleList:
    """The hub's blocks that come after the frozen ones."""
    weights = safetensors.numpy.load_file(weights_file)
    blocks = nn.ModuleList()
    for number in range(FROZEN_BLOCKS, _ALL_BLOCKS):
        own = {name: torch.tensor(value) for name, value in read_block(weights, number).items()}
        blocks.append(Block(WIDTH, HEADS, 4 * WIDTH))
        blocks[-1].load_state_dict(own)
    return blocks


def run_blocks(blocks: nn.ModuleList, state: Tensor, log_counts: Tensor) -> Tensor:
    for block in blocks:
        state = block(state, log_counts[:, None, None])
    return state


def standardise(features: Tensor) -> Tensor:
    return functional.layer_norm(features, (WIDTH,))
