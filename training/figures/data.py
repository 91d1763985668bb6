"""The labelled drawings of a data folder: `person.csv`, `not_person.csv` and their pictures."""

import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from scribblescope.core.arrays import Floats
from scribblescope.figures.goodenough import CODES
from scribblescope.pages.model import Pixels
from scribblescope.pages.reading import read_pages

CHECKLIST = (
    "head",
    "ears",
    "eyes",
    "nose",
    "mouth",
    "body",
    "arms",
    "hands",
    "legs",
    "feet",
    "clothes",
    "hair",
)


@dataclass(frozen=True)
class Sample:
    """One real drawing. NaN stands for what was not labelled, 0.5 for passes that disagreed."""

    path: Path
    source: str
    medium: str
    fold: int
    is_person: float
    score: float
    items: Floats
    checklist: Floats

    def read(self) -> Pixels:
        return next(read_pages(self.path)).pixels


def load_samples(folder: Path) -> list[Sample]:
    """The attempts at a person first, then the drawings of objects, whose source is "objects"."""
    samples = []
    folds: dict[str, str] = {}
    for table in ("person.csv", "not_person.csv"):
        with (folder / table).open(encoding="utf-8-sig", newline="") as file:
            for row in csv.DictReader(file):
                if folds.setdefault(row["child_id"], row["fold"]) != row["fold"]:
                    raise ValueError(f"{table}: child {row['child_id']} is in two folds")
                samples.append(
                    Sample(
                        folder / row["file"],
                        row.get("source", "objects"),
                        row.get("medium", "finger"),
                        int(row["fold"]),
                        float(row.get("is_person", 0)),
                        float(row.get("score", "nan")),
                        np.array([row.get(f"item_{code}", 0) for code in CODES], float),
                        np.array([row.get(f"checklist_{n}") or "nan" for n in CHECKLIST], float),
                    )
                )
    return samples
