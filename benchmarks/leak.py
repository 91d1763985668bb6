"""How much splitting after augmenting, as the thesis seems to have done, inflates accuracy."""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.timing import print_table
from scribblescope import Stroke, load_dataset
from scribblescope.evaluation.comparison.choosing import parse_method
from scribblescope.ink.geometry import to_path
from scribblescope.learning.method import split_by_group
from scribblescope.scribbles.methods.thesis import augment_path, normalise

_COPIES = 20  # the thesis went from 7,037 strokes to 21 times as many, and tested on a third


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--method", nargs="+", default=["forest:trees=50", "cnn0:epochs=3"])
    options = parser.parse_args()
    data, rng = load_dataset("scribbles", options.data), np.random.default_rng(0)
    paths = [normalise(to_path(drawing.strokes[0])) for drawing in data.samples()]
    pairs = list(zip(paths, data.labels.tolist(), strict=True)) * _COPIES
    paths += [augment_path(path, label, rng) for path, label in pairs]
    strokes = np.empty(len(paths), dtype=object)
    strokes[:] = [Stroke(path.real, path.imag) for path in paths]
    labels, groups = (np.tile(own, _COPIES + 1) for own in (data.labels, data.groups()[0]))
    splits = [split_by_group(labels, own, 3, 0)[0] for own in (np.arange(len(labels)), groups)]

    def score(name: str, train: np.ndarray, test: np.ndarray) -> str:
        method = parse_method("scribbles", name).fit(strokes[train], labels[train], groups[train])
        return f"{method.score(strokes[test], labels[test]):.1%}"

    print_table(
        ("Method", "Split after augmenting", "Split by child or drawing"),
        ([f"`{name}`", *(score(name, *split) for split in splits)] for name in options.method),
    )


if __name__ == "__main__":
    main()
