"""Which views are trained on, and a folder that keeps their backbone features between runs."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import safetensors.numpy
from tqdm import tqdm

from scribblescope.core.files import replacing
from scribblescope.pages.backbone import Backbone
from training.figures.data import Sample
from training.figures.views import View, encode_view

_MADE_UP = {"doodle": 180, "turned": 35, "cut": 30, "several": 30, "generated": 1100}


def plan_views(samples: list[Sample], rounds: int) -> Iterator[View]:
    """Every drawing as it is, then in each round another helping of altered and generated ones."""
    yield from (View("plain", index) for index in range(len(samples)))
    for number in range(rounds):
        for index, sample in enumerate(samples):
            slot = index + number
            figure = sample.is_person == 1
            # Drawings on paper and high scores are the scarce ones.
            copies = (
                1 + (sample.medium == "paper" or sample.score > 15)
                if figure
                else slot % (6 if sample.source == "objects" else 2) == 0
            )
            for copy in range(copies):
                yield View("altered", index, number + 101 * copy)
            if slot % (5 if figure else 25) == 3:
                yield View("coloured", index, number)
            if slot % (4 if figure else 24) == 1:
                yield View("turned", index, number)
            if figure and sample.score > 5 and slot % 16 in (2, 7):
                yield View("cut" if slot % 16 == 2 else "several", index, number)
        for kind, count in _MADE_UP.items():
            fewer = count // (number + 1)
            yield from (View(kind, index, number, real=False) for index in range(fewer))


def fill_cache(
    views: list[View],
    samples: list[Sample],
    backbone: Backbone,
    folder: Path,
    *,
    seed: int,
    threads: int,
) -> None:
    """Encode the views that the folder does not have yet."""

    def encode(view: View) -> None:
        arrays = encode_view(view, samples, backbone, seed)
        with replacing(folder / view.name) as scratch:
            safetensors.numpy.save_file(
                {k: np.ascontiguousarray(v) for k, v in arrays.items()}, scratch
            )

    missing = [view for view in views if not (folder / view.name).exists()]
    with ThreadPoolExecutor(threads) as pool:
        list(tqdm(pool.map(encode, missing), "Encoding views", len(missing), mininterval=10))
