"""Fit the doubt in small and coarse strokes: python -m training.scribbles.calibrate DATA

The networks are not changed. Each figure is from weights that were fitted without the stroke's own
drawing or child. The weights that are then saved learn from all.
"""

import argparse
import csv
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import orjson
from scipy.optimize import minimize

from benchmarks.timing import print_table
from scribblescope.core.arrays import Floats, Ints
from scribblescope.ink.dots import DOT_SIZE
from scribblescope.ink.geometry import Paths, Polyline, extent
from scribblescope.scribbles import evidence
from scribblescope.scribbles.classifier import default_classifier
from scribblescope.scribbles.kellogg import CLASSES, DOT
from scribblescope.scribbles.results import UNSURE_BELOW
from training.scribbles.data import FOLDS, Record, read, to_path

_FURTHER_STROKES = 4000
_DECAY = 2e-5


@dataclass(frozen=True)
class Cases:
    """Strokes with the networks' answers, and the chance that each answer is right."""

    title: str
    weight: float
    chances: Floats
    features: Floats
    right: Floats
    folds: Ints


def thin(path: Polyline, spacing: float) -> Polyline:
    """Keep a point only once the pen is so far from the last one kept, as some recorders do."""
    kept = [path[0]]
    for point in path[1:-1].tolist():
        if abs(point - kept[-1]) >= spacing:
            kept.append(point)
    return np.array([*kept, path[-1]])


def judge(paths: list[Polyline]) -> tuple[Floats, Floats]:
    sizes = np.array([extent(path) for path in paths]) / DOT_SIZE["px"]
    chances, _ = default_classifier().judge_strokes(batch := Paths.of(paths), sizes)
    return chances, evidence.describe(chances, batch, sizes)


def gather(data: Path) -> Iterator[Cases]:
    rng, unlabelled = np.random.default_rng(0), read(data, "unlabelled")

    def cases(
        title: str, weight: float, records: list[Record], paths: list[Polyline], truth: Floats
    ) -> Cases:
        chances, features = judge(paths)
        folds = [zlib.crc32(record["group"].encode()) % len(FOLDS) for record in records]
        right = truth[np.arange(len(truth)), chances.argmax(axis=1)]
        return Cases(title, weight, chances, features, right, np.array(folds))

    with Path(__file__).with_name("small_labels.csv").open(encoding="utf-8") as stream:
        labels = {row["id"]: [*map(int, row["classes"].split())] for row in csv.DictReader(stream)}
    small = [record for record in unlabelled if record["id"] in labels]
    paths, classes = [*map(to_path, small)], np.eye(len(CLASSES))
    truth = np.array([classes[labels[record["id"]]].mean(axis=0) for record in small])
    yield cases("Real strokes of 4 to 25 px", 1, small, paths, truth)
    yield cases("The same, thinned to 10 px", 0.5, small, [thin(path, 10) for path in paths], truth)

    # From here on, right means the answer that the networks give to the stroke as it was recorded.
    labelled = [record for record in read(data, "labelled") if record["label"] != DOT]
    paths = [*map(to_path, labelled)]
    yield cases(
        "Labelled strokes, unchanged", 4, labelled, paths, classes[judge(paths)[0].argmax(axis=1)]
    )
    fine = [r for r in unlabelled if r["source"] != "quickdraw-simplified" and len(r["x"]) > 8]
    fine = [fine[at] for at in rng.permutation(len(fine))[:_FURTHER_STROKES]]
    fine = [
        r
        for r in fine + labelled
        if r["source"] != "quickdraw-simplified" and extent(to_path(r)) >= 25
    ]
    paths = [*map(to_path, fine)]
    truth = classes[judge(paths)[0].argmax(axis=1)]
    for spacing, weight in ((10, 0.5), (30, 0.5)):
        thinned = [thin(path, spacing) for path in paths]
        yield cases(
            f"Strokes of 25 px or more, thinned to {spacing} px", weight, fine, thinned, truth
        )
    picked = [
        path[np.linspace(0, len(path) - 1, rng.integers(4, 12)).astype(int)] for path in paths
    ]
    yield cases("The same, cut down to 4 to 11 points", 0.25, fine, picked, truth)
    shrunk = [path * rng.uniform(10, 25) / extent(path) for path in paths]
    coarse = [thin(path.round(), rng.uniform(1, 6)) for path in shrunk]
    yield cases("The same, shrunk to 10 to 25 px, on whole pixels", 0.5, fine, coarse, truth)


def fit(sets: list[Cases], without: int | None = None) -> Floats:
    """The weights that make the flattened confidence the likeliest chance of being right."""
    weights = np.concatenate([(own.folds != without) * own.weight / len(own.right) for own in sets])
    chances, features, right = (
        np.concatenate([getattr(own, name) for own in sets])
        for name in ("chances", "features", "right")
    )
    # Only the small strokes' labels bear on the networks' own doubt; elsewhere it is left aside.
    labelled = np.arange(len(right)) < 2 * len(sets[0].right)
    clear, vague = (
        evidence.flatten(chances, np.full(len(right), odds)).max(axis=1) for odds in (50, -50)
    )
    clear, vague = (
        np.where(labelled, own, own / clear).clip(1e-4, 1 - 1e-4) for own in (clear, vague)
    )

    def loss(values: Floats) -> tuple[float, Floats]:
        kept = 0.5 + 0.5 * np.tanh(features @ values / 2)
        sure = vague + kept * (clear - vague)
        cost = -weights @ (right * np.log(sure) + (1 - right) * np.log1p(-sure))
        slope = weights * (sure - right) / (sure * (1 - sure)) * (clear - vague) * kept * (1 - kept)
        return cost + _DECAY * values @ values, slope @ features + 2 * _DECAY * values

    return minimize(loss, np.zeros(features.shape[1]), jac=True, method="L-BFGS-B").x


def measure(cases: Cases, by_fold: Floats) -> list[str]:
    before = cases.chances.max(axis=1)
    after = evidence.flatten(
        cases.chances, (cases.features * by_fold[cases.folds]).sum(axis=1)
    ).max(axis=1)
    figures = [
        (own.mean(), np.mean(own < UNSURE_BELOW), cases.right[own >= UNSURE_BELOW].mean())
        for own in (before, after)
    ]
    changes = (f"{first:.0%} to {second:.0%}" for first, second in zip(*figures, strict=True))
    return [cases.title, f"{len(before):,}", f"{cases.right.mean():.0%}", *changes]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    sets = list(gather(parser.parse_args().data))
    by_fold = np.array([fit(sets, without=fold) for fold in FOLDS])
    print_table(
        ("Strokes", "Count", "Right", "Mean confidence", "Unsure", "Right when not unsure"),
        (measure(own, by_fold) for own in sets),
    )
    evidence.WEIGHTS_FILE.write_bytes(orjson.dumps(fit(sets).round(3).tolist()) + b"\n")


if __name__ == "__main__":
    main()
