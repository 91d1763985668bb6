"""Many examples in a few long tensors, from which a batch is taken in one step."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import torch
from torch import Tensor

from scribblescope.core.arrays import Ints

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
BY_PATCH = ("features", "places", "log_counts", "parts", "marks", "reach")
NOTE = "taught_"  # before the name of a teacher's output
Batch = dict[str, Tensor]

# What fills out a short example: a patch with no marks, no weight and no known target.
_PADDING = {"features": 0, "places": 0, "log_counts": -1e4}


@dataclass(frozen=True)
class Shelf:
    """Each of `tensors` has a row for each example or, if it is `BY_PATCH`, for each patch.

    "rows" counts an example's patches and "fold" is its fold. A target that is not known is NaN.
    """

    tensors: Batch

    @classmethod
    def join(cls, pieces: list[Batch], device: torch.device = DEVICE) -> Self:
        tensors = {}
        for name, first in pieces[0].items():
            lengths = [len(piece[name]) for piece in pieces]
            tensors[name] = first.new_empty((sum(lengths), *first.shape[1:]), device=device)
            for place, piece in zip(tensors[name].split(lengths), pieces, strict=True):
                place.copy_(piece[name])
        return cls(tensors)

    @cached_property
    def rows(self) -> Ints:
        return self.tensors["rows"].cpu().numpy()

    @cached_property
    def folds(self) -> Ints:
        return self.tensors["fold"].cpu().numpy()

    @cached_property
    def _starts(self) -> Ints:
        return np.cumsum(self.rows) - self.rows

    def with_notes(self, notes: Batch) -> Self:
        """The same examples, with a teacher's outputs among their targets."""
        taught = {NOTE + name: note.to(DEVICE) for name, note in notes.items()}
        return type(self)(self.tensors | taught)

    def take(self, chosen: Ints, kept: Ints) -> Batch:
        """A batch of the `chosen` examples, with as many of each one's patches as are `kept`.

        Which are dropped is left to chance. "index" and "patch_index" tell where each came from.
        """
        wanted = np.array([chosen, kept, self.rows[chosen], self._starts[chosen]])[..., None]
        index, counts, rows, starts = torch.tensor(wanted).to(DEVICE, non_blocking=True)
        steps = torch.arange(self.rows[chosen].max(), device=DEVICE)
        luck = torch.rand(len(chosen), len(steps), device=DEVICE) * (steps > 0) + (steps >= rows)
        absent = steps[: kept.max()] >= counts
        patches = (starts + luck.argsort(stable=True)[:, : kept.max()]).masked_fill(absent, -1)
        batch = {"index": index[:, 0], "patch_index": patches}
        for name, tensor in self.tensors.items():
            if is_by_patch(name):
                where = absent.view(*absent.shape, *[1] * (tensor.ndim - 1))
                batch[name] = (
                    tensor[patches].float().masked_fill_(where, _PADDING.get(name, np.nan))
                )
            else:
                batch[name] = tensor[index[:, 0]].float()
        return batch


def is_by_patch(name: str) -> bool:
    return name.removeprefix(NOTE) in BY_PATCH
