"""The strokes of a data folder, each with the fold that its drawing or child belongs to."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from scribblescope.core.arrays import Floats, Ints
from scribblescope.evaluation.datasets.stroke_data import read_records
from scribblescope.ink import geometry
from scribblescope.scribbles.kellogg import DOT
from scribblescope.scribbles.lessons import one_hot
from scribblescope.scribbles.shapes import SHAPE_OF, SHAPES

FOLDS = range(5)
NO_FOLD = -1
_SMALLEST_PX = 20

Record = dict[str, Any]
Votes = Sequence[tuple[int, float]]  # class and weight


@dataclass(frozen=True)
class Strokes:
    paths: list[geometry.Polyline]
    targets: Floats
    weights: Floats
    folds: Ints


def to_path(record: Record) -> geometry.Polyline:
    return np.array(record["x"]) + 1j * np.array(record["y"])


def read(folder: Path, name: str) -> list[Record]:
    return list(read_records(folder / "strokes" / f"{name}.jsonl.gz"))


def load_strokes(folder: Path) -> tuple[Strokes, Strokes, Strokes]:
    """The labelled strokes, the further ones with votes, and the unlabelled ones."""
    labelled = read(folder, "labelled")
    fold_of = {record["group"]: record["fold"] for record in labelled}

    def gather(pairs: Sequence[tuple[Record, Votes]]) -> Strokes:
        tallies = np.zeros((len(pairs), len(SHAPES)), dtype=np.float32)
        for tally, (_, votes) in zip(tallies, pairs, strict=True):
            for number, weight in votes:
                tally += weight * one_hot([SHAPE_OF[number]])[0]
        return Strokes(
            [to_path(record) for record, _ in pairs],
            tallies / np.maximum(tallies.sum(axis=1, keepdims=True), 1e-9),
            tallies.max(axis=1) / 2,  # 1 where two passes were sure of the same shape
            np.array([fold_of.get(record["group"], NO_FOLD) for record, _ in pairs]),
        )

    unlabelled = [
        r for r in read(folder, "unlabelled") if geometry.extent(to_path(r)) >= _SMALLEST_PX
    ]
    ours = _read_model_labels()
    voted = [(record, ours[record["id"]]) for record in unlabelled if record["id"] in ours]
    for record in read(folder, "ambiguous"):
        if votes := [(vote, 1.0) for vote in record["votes"] if vote not in (None, DOT)]:
            voted.append((record, votes))
    return (
        gather([(record, [(record["label"], 2)]) for record in labelled if record["label"] != DOT]),
        gather(voted),
        gather([(record, []) for record in unlabelled]),
    )


def _read_model_labels() -> dict[str, Votes]:
    """Two blind passes of a vision model over unlabelled strokes. A '?' halves a vote."""
    with Path(__file__).with_name("model_labels.csv").open(encoding="utf-8") as stream:
        _, *rows = csv.reader(stream)
    return {
        name: [(int(vote.rstrip("?")), 0.5 if vote.endswith("?") else 1) for vote in votes]
        for name, *votes in rows
    }
