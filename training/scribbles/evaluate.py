"""Measure the classifier for its model card: python -m training.scribbles.evaluate DATA WORK

WORK is the folder that `train` filled. Every stroke is judged by the networks of its own fold,
which saw nothing of its drawing or child, in training or in calibration.
"""

import argparse
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from benchmarks.timing import print_table
from scribblescope.core.arrays import Floats, Ints
from scribblescope.evaluation.comparison.metrics import Metrics, calibration_error
from scribblescope.ink import geometry
from scribblescope.ink.model import Drawing, Stroke, Units
from scribblescope.scribbles.classifier import Classifier
from scribblescope.scribbles.kellogg import CLASSES
from scribblescope.scribbles.results import UNSURE_BELOW
from scribblescope.scribbles.segmentation import segment
from scribblescope.scribbles.synthesis.augmentation import join
from training.scribbles.data import FOLDS, read, to_path
from training.scribbles.eight_bits import in_32_bits

Change = Callable[[geometry.Polyline], geometry.Polyline]

FAMILIES = ((6, 7, 8), (12,), (15,), (16, 17))
CHANGES: dict[str, tuple[Change, Units | None]] = {
    "Mirrored": (lambda path: path.real.max() + path.real.min() - path.conj(), None),
    "Reversed": (lambda path: path[::-1], None),
    "Sampled 4 times as densely": (
        lambda path: np.interp(np.arange(4 * len(path) - 3) / 4, range(len(path)), path),
        None,
    ),
    "In 0 to 1, units unstated": (lambda path: path / 1000, None),
    "In mm": (lambda path: path * 25.4 / 96, "mm"),
    "In mm, units unstated": (lambda path: path * 25.4 / 96, None),
    "In tablet counts, units unstated": (lambda path: np.round(path * 26.5) + 5000 + 5000j, None),
}


def as_drawing(path: geometry.Polyline, units: Units | None = None) -> Drawing:
    return Drawing([Stroke(path.real, path.imag)], units=units)


class Evaluation:
    def __init__(self, data: Path, work: Path, load: Callable[[Path], Classifier]) -> None:
        records = read(data, "labelled")
        self.paths = [to_path(record) for record in records]
        self.labels, self.folds, self.groups, self.samples, self.sources = (
            np.array([record[name] for record in records])
            for name in ("label", "fold", "group", "sample", "source")
        )
        self.models = [load(work / f"fold{fold}") for fold in FOLDS]
        self.chances = self.judge(lambda path: path)
        self.answers = self.chances.argmax(axis=1)

    def judge(self, change: Change, units: Units | None = None) -> Floats:
        chances = np.empty((len(self.paths), len(CLASSES)))
        for fold, model in enumerate(self.models):
            own = np.flatnonzero(self.folds == fold)
            chances[own] = model.probabilities(
                [as_drawing(change(self.paths[at]), units) for at in own]
            )
        return chances

    def metrics(self, answers: Ints, chosen: Ints | slice = slice(None)) -> Metrics:
        classes = np.arange(len(CLASSES))
        return Metrics.of(self.labels[chosen], answers[chosen], classes, self.groups[chosen])

    def headline(self) -> Iterator[list[object]]:
        majority = [np.bincount(self.labels[self.folds != fold]).argmax() for fold in FOLDS]
        confidence = self.chances.max(axis=1)
        subsets = {
            "All": np.ones(len(self.labels), dtype=bool),
            "Children's random sample": self.samples == "random",
            **{f"Source {name}": self.sources == name for name in np.unique(self.sources)},
            "Not marked unsure": confidence >= UNSURE_BELOW,
            "Marked unsure": confidence < UNSURE_BELOW,
        }
        for name, chosen in subsets.items():
            found = self.metrics(self.answers, np.flatnonzero(chosen))
            right = (self.answers == self.labels)[chosen]
            yield [
                *(name, f"{chosen.sum():,}"),
                "{:.1%} ({:.1%} to {:.1%})".format(found.accuracy, *found.interval),
                f"{found.macro_f1:.3f}" if name == "All" else "",
                f"{calibration_error(confidence[chosen], right):.3f}",
                f"{np.mean((np.take(majority, self.folds) == self.labels)[chosen]):.1%}",
            ]

    def summary(self) -> list[object]:
        found, confidence = self.metrics(self.answers), self.chances.max(axis=1)
        right = self.answers == self.labels
        return [
            f"{right.sum():,} ({found.accuracy:.1%})",
            f"{found.macro_f1:.3f}",
            f"{calibration_error(confidence, right):.3f}",
            np.sum(~right & (confidence >= UNSURE_BELOW)),
        ]

    def per_class(self) -> Iterator[list[object]]:
        found = self.metrics(self.answers)
        for entry in CLASSES:
            wrong = np.where(np.arange(len(CLASSES)) == entry.id, 0, found.confusion[entry.id])
            yield [
                *(f"{entry.id} {entry.name}", found.support[entry.id]),
                *(f"{v[entry.id]:.2f}" for v in (found.precision, found.recall, found.f1)),
                f"{wrong.argmax()} ({wrong.max()})" if wrong.any() else "",
            ]

    def invariance(self) -> Iterator[list[object]]:
        for name, change in CHANGES.items():
            yield [name, f"{np.mean(self.judge(*change).argmax(axis=1) == self.answers):.1%}"]

    def compounds(self, per_fold: int = 100) -> Iterator[list[object]]:
        rng, right, whole, whole_family = np.random.default_rng(0), [], [], []
        for fold, model in enumerate(self.models):
            own = np.flatnonzero(self.folds == fold)
            members = [own[np.isin(self.labels[own], family)] for family in FAMILIES]
            for _ in range(per_fold):
                pair = [rng.choice(members[at]) for at in rng.permutation(len(FAMILIES))[:2]]
                joined = as_drawing(200 * join(*(self.paths[at] for at in pair)), "px")
                (parts,) = segment(joined, model=model)
                right.append([part.prediction.class_id for part in parts] == [*self.labels[pair]])
            singles = segment([as_drawing(self.paths[at]) for at in own], model=model)
            for label, parts in zip(self.labels[own], singles, strict=True):
                whole += [len(parts) == 1] * (label != 0).item()
                whole_family += [len(parts) == 1] * any(label in family for family in FAMILIES)
        for name, hits in (
            ("Two joined strokes: both classes right, in order", right),
            ("A single scribble (classes 1 to 20) stays whole", whole),
            ("A single scribble of those four families stays whole", whole_family),
        ):
            yield [name, len(hits), f"{np.mean(hits):.1%}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    arguments = parser.parse_args()
    found = Evaluation(arguments.data, arguments.work, Classifier.load)
    print_table(
        (
            "Strokes",
            "Count",
            "Accuracy (95% interval)",
            "Macro-F1",
            "Calibration error",
            "Majority",
        ),
        found.headline(),
    )
    print_table(
        ("Class", "Strokes", "Precision", "Recall", "F1", "Most often taken for"), found.per_class()
    )
    print_table(("Change", "Same class"), found.invariance())
    print_table(("Splitting", "Strokes", "Share"), found.compounds())
    unrounded = Evaluation(arguments.data, arguments.work, in_32_bits)
    print_table(
        ("Networks", "Right", "Macro-F1", "Calibration error", "Wrong and not unsure"),
        (["32 bits", *unrounded.summary()], ["8 bits", *found.summary()]),
    )


if __name__ == "__main__":
    main()
