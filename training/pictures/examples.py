"""Training examples: the backbone's tokens for a made-up view of a drawing, with their targets.

They are made in seeded chunks and kept on disk, since the backbone is frozen and every fold can
share its work. An example belongs to the one fold that all its real drawings come from.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.typing import ArrayLike
from tqdm import tqdm

from scribblescope.core.files import replacing
from scribblescope.pages.backbone import Tokens
from training.figures.data import FOLDS
from training.pictures.shelf import BY_PATCH, Batch, Shelf

COMMON = -1  # the fold of an example that shows nothing that is measured on

Draw = Callable[[int, int], Iterator[Batch]]

_CHUNK = 200
_worker: dict[str, Draw] = {}


def pack(fold: int, tokens: Tokens, targets: dict[str, ArrayLike]) -> Batch:
    """One example, as a piece of a `Shelf`."""
    known = {"places": tokens.places, "log_counts": tokens.log_counts, **targets}
    arrays = {name: np.array(value) for name, value in known.items()}
    arrays = {
        name: a if a.dtype == np.uint8 else a.astype(np.float32) for name, a in arrays.items()
    }
    arrays |= {"features": tokens.features.astype(np.float16)}
    arrays |= {"rows": np.array(len(tokens.places)), "fold": np.array(fold)}
    return {
        name: torch.from_numpy(a if name in BY_PATCH else a[None]) for name, a in arrays.items()
    }


def keep_examples(draw: Draw, stem: Path, *, common: int, real: int) -> list[Path]:
    """The files, named after `stem`, of about so many examples of each sort.

    A chunk that has no file yet is taken from `draw(fold, number)`, on every core.
    """
    chunks = [(COMMON, number) for number in range(common // _CHUNK)]
    chunks += [(fold, number) for fold in FOLDS for number in range(real // _CHUNK // len(FOLDS))]
    paths = {chunk: stem.with_name("{}-{}-{}.pt".format(stem.name, *chunk)) for chunk in chunks}
    with ProcessPoolExecutor(initializer=_start_worker, initargs=(draw,)) as pool:
        jobs = [pool.submit(_write, path, *at) for at, path in paths.items() if not path.exists()]
        for job in tqdm(jobs, stem.name, mininterval=30):
            job.result()
    return list(paths.values())


def load_examples(paths: list[Path]) -> Shelf:
    return Shelf.join([torch.load(path, mmap=True) for path in paths])


def _start_worker(draw: Draw) -> None:
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    _worker["draw"] = draw


def _write(path: Path, fold: int, number: int) -> None:
    made = list(islice(_worker["draw"](fold, number), _CHUNK))
    with replacing(path) as scratch:
        torch.save(Shelf.join(made, torch.device("cpu")).tensors, scratch)
