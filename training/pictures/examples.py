"""Training examples: the backbone's tokens for a made-up view of a drawing, with their targets.

They are made in seeded chunks and kept on disk, since the backbone is frozen and every fold can
share its work. An example belongs to the one fold that all its real drawings come from.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import torch
from torch import Tensor
from tqdm import tqdm

from scribblescope.core.arrays import Floats
from scribblescope.core.files import replacing
from scribblescope.pages.backbone import Tokens
from training.figures.data import FOLDS

GENERATED = -1  # the fold of an example with no real drawing in it
BY_PATCH = ("features", "places", "log_counts", "parts", "marks", "reach")

_CHUNK = 500


@dataclass(frozen=True)
class Example:
    """`tensors` holds the inputs and the targets; a target that is not known is NaN."""

    fold: int
    tensors: dict[str, Tensor]

    @property
    def rows(self) -> int:
        return len(self.tensors["places"])


def pack(fold: int, tokens: Tokens, targets: dict[str, Floats]) -> Example:
    arrays = {"places": tokens.places, "log_counts": tokens.log_counts, **targets}
    tensors = {name: torch.tensor(array, dtype=torch.float32) for name, array in arrays.items()}
    return Example(fold, tensors | {"features": torch.from_numpy(tokens.features).half()})


def keep_examples(
    draw: Callable[[int, int], Iterator[Example]], stem: Path, *, generated: int, real: int
) -> list[Example]:
    """About so many examples of each sort, from files named after `stem`.

    A chunk that has no file yet is taken from `draw(fold, number)`.
    """
    chunks = [(GENERATED, number) for number in range(generated // _CHUNK)]
    chunks += [(fold, number) for number in range(real // _CHUNK // len(FOLDS)) for fold in FOLDS]
    examples = []
    for fold, number in tqdm(chunks, stem.name, mininterval=30):
        path = stem.with_name(f"{stem.name}-{fold}-{number}.pt")
        if not path.exists():
            made = [example.tensors for example in islice(draw(fold, number), _CHUNK)]
            with replacing(path) as scratch:
                torch.save(made, scratch)
        examples += [Example(fold, tensors) for tensors in torch.load(path, mmap=True)]
    return examples
