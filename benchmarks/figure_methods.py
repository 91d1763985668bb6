"""Each figure method's accuracy and processor time, on the scans or on the photos of paper.

Most drawings lie in one class, which flatters accuracy. Quadratically weighted kappa is 0 for any
constant answer. The pages are read once, and the times leave that out.
"""

import argparse
import csv
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.metrics import cohen_kappa_score

from benchmarks.methods import ACCURACY, TIMES, Outcome, cross_validate, describe_accuracy
from benchmarks.timing import print_table
from scribblescope import load_dataset
from scribblescope.evaluation.comparison.choosing import parse_method
from scribblescope.evaluation.datasets.dataset import Dataset
from scribblescope.figures.methods.age_classes import class_of_year, name_class

_PHOTO_SOURCES = ("pencil", "felt-tip")  # the photos from homes may not be trained on


def load_photos(data: Path) -> Dataset:
    """The photos of one person, each as it was taken and not as a scanning app enhanced it."""
    with (data / "paper/paper.csv").open(encoding="utf-8-sig", newline="") as stream:
        rows = [
            ((data / "paper" / row["file"]).resolve(), row["score"], row["fold"])
            for row in csv.DictReader(stream)
            if row["source"] in _PHOTO_SOURCES and row["kind"] == "person"
        ]
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder) / "labels.csv"
        with table.open("w", encoding="utf-8", newline="") as stream:
            csv.writer(stream).writerows([("file", "score", "fold"), *rows])
        return load_dataset("figures", table, classes=8)


def merge_years(data: Dataset, classes: int) -> Dataset:
    examples = [replace(one, label=class_of_year(one.label, classes)) for one in data.examples]
    names = {one.label: name_class(one.label, classes) for one in examples}
    return replace(data, examples=examples, class_names=names)


def guess_commonest(data: Dataset, kinds: np.ndarray) -> Outcome:
    """Answer with the class that is commonest among the training drawings of the same kind."""
    labels, answers = data.labels, np.zeros_like(data.labels)
    for train, test in data.splits(5, 0):
        for kind in np.unique(kinds):
            known = labels[train[kinds[train] == kind]]
            answers[test[kinds[test] == kind]] = np.bincount(known).argmax()
    return Outcome(np.arange(len(labels)), answers)


def measure(names: list[str], data: Dataset, photos: bool) -> Iterator[list[str]]:
    everything = np.ones(len(data.examples), dtype=bool)
    pencil = np.array([Path(one.name).parent.name == "pencil" for one in data.examples])

    def describe(name: str, outcome: Outcome) -> list[str]:
        pairs, kappas = np.stack([data.labels[outcome.tested], outcome.answers]), []
        for among in (everything, pencil) if photos else (everything,):
            own = pairs[:, among[outcome.tested]]
            kappas.append(
                f"{cohen_kappa_score(*own, labels=data.classes, weights='quadratic'):.2f}"
            )
        return [name, *describe_accuracy(data, outcome), *kappas, *outcome.times]

    yield describe("The commonest class", guess_commonest(data, everything))
    if photos:
        yield describe("The commonest class of its source", guess_commonest(data, pencil))
    for name in names:
        yield describe(f"`{name}`", cross_validate(parse_method("figures", name), data))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("method", nargs="+", help="a method with its settings")
    parser.add_argument("--photos", action="store_true", help="use paper/ in place of figures/")
    parser.add_argument("--classes", type=int, nargs="+", choices=(4, 8), default=[4, 8])
    options = parser.parse_args()
    photos = options.photos
    data = load_photos(options.data) if photos else load_dataset("figures", options.data, classes=8)
    for classes in options.classes:
        print_table(
            (f"{classes} classes", *ACCURACY, "Kappa", *["Pencil alone"] * photos, *TIMES),
            measure(options.method, merge_years(data, classes), photos),
        )


if __name__ == "__main__":
    main()
