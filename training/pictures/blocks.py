"""The backbone's blocks in PyTorch, under the names that the shipped graphs use."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from scribblescope.pages.backbone import (
    DEEPER_BLOCKS,
    FROZEN_BLOCKS,
    WIDTH,
    read_block,
    read_weights,
)
from scribblescope.pages.download import download_backbone

HEADS = 6  # of the backbone
TOKENS = ("features", "places", "log_counts")

_SKIPPED = 0.07  # the share of the examples for which a tuned block is left out, in training

# cuDNN plans anew for every length of batch, which takes longer than the attention does.
torch.backends.cuda.enable_cudnn_sdp(False)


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

    def forward(self, state: Tensor, bias: Tensor, share: Tensor | None = None) -> Tensor:
        """`share` (batch, 1, 1) scales what the block adds."""
        gains = [g if share is None else g * share for g in (self.mix_gain, self.fc2_gain)]
        joined = self.qkv(self.norm1(state))
        query, key, value = joined.unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        if query.is_cuda:
            seen = functional.scaled_dot_product_attention(query, key, value, bias.to(query.dtype))
        else:  # on a processor, this is twice as fast in bfloat16 as the fused kernel
            match = (query * query.shape[-1] ** -0.5) @ key.transpose(-1, -2)
            seen = (match + bias.to(match.dtype)).softmax(-1) @ value
        state = torch.addcmul(state, self.mix(seen.transpose(1, 2).flatten(2)), gains[0])
        hidden = functional.gelu(self.fc1(self.norm2(state)))
        return torch.addcmul(state, self.fc2(hidden), gains[1])


class Network(nn.Module):
    """The `depth` blocks of the hub's that follow the frozen ones, to be tuned, under a head.

    If it lies `deeper`, the hub's `DEEPER_BLOCKS` come before them, and are frozen too.
    """

    inputs = TOKENS

    def __init__(self, head: nn.Module, depth: int, *, deeper: bool = False) -> None:
        super().__init__()
        self.head, self.names = head, head.names
        first = DEEPER_BLOCKS.stop if deeper else FROZEN_BLOCKS
        self.frozen = _load_blocks(range(FROZEN_BLOCKS, first)).requires_grad_(False)
        self.blocks = _load_blocks(range(first, first + depth))

    def forward(self, features: Tensor, places: Tensor, log_counts: Tensor) -> tuple[Tensor, ...]:
        bias = log_counts[:, None, None]
        for block in self.frozen:
            features = block(features, bias)
        tuned, shares = features, features.new_ones(len(self.blocks), len(features), 1, 1)
        shares = functional.dropout(shares, _SKIPPED if len(shares) > 1 else 0, self.training)
        for block, share in zip(self.blocks, shares, strict=True):
            tuned = block(tuned, bias, share)
        return self.head(features, places, log_counts, tuned)


def _load_blocks(numbers: range) -> nn.ModuleList:
    weights = read_weights(download_backbone(), numbers)
    blocks = nn.ModuleList(Block(WIDTH, HEADS, 4 * WIDTH) for _ in numbers)
    for number, block in zip(numbers, blocks, strict=True):
        block.load_state_dict({k: torch.tensor(v) for k, v in read_block(weights, number).items()})
    return blocks


def standardise(features: Tensor) -> Tensor:
    return functional.layer_norm(features, (WIDTH,))
