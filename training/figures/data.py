"""The labelled drawings of a data folder: `figures/`, `paper/` and `stages/`."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from scribblescope.core.arrays import Floats
from scribblescope.figures.goodenough import CODES
from scribblescope.pages.model import Box, Pixels
from scribblescope.pages.reading import read_pages
from training.pictures.keeping import read_folders

CHECKLIST = (
    *("head", "ears", "eyes", "nose", "mouth", "body"),
    *("arms", "hands", "legs", "feet", "clothes", "hair"),
)
FOLDS = range(5)
NEVER_TRAINED_ON = 5  # the fold of the `home` photos
# Where the figure is in each photo, model-labelled: a rule's box, corrected by eye.
_BOXES = Path(__file__).with_name("model_boxes.csv")
_LIKE_A_PERSON = ("face", "bear", "octopus", "spider", "frog", "hand")


@dataclass(frozen=True, eq=False)
class Sample:
    """One real drawing. NaN stands for what was not labelled, 0.5 for passes that disagreed.

    `kind` is "person" for any attempt at one, or "face", "several" or "other". A photo of a person
    has a `box`, lies `turns` quarter turns clockwise from upright, may be `alone` on its sheet, and
    may have a `twin`: the same photo from a scanning app.
    """

    path: Path
    source: str
    medium: str
    kind: str
    fold: int
    is_person: float
    score: float
    items: Floats
    checklist: Floats
    twin: Path | None = None
    box: Box | None = None
    turns: int = 0
    alone: bool = True

    def read(self, *, twin: bool = False) -> Pixels:
        return next(read_pages((twin and self.twin) or self.path)).pixels


def load_samples(folder: Path) -> list[Sample]:
    """Every drawing, in a fixed order. Sources without people are "objects" and "stages"."""
    folds: dict[str, str] = {}
    samples = []
    for table in ("figures/person.csv", "figures/not_person.csv", "stages/stages.csv"):
        for row in read_rows(folder / table):
            if folds.setdefault(row["child_id"], row["fold"]) != row["fold"]:
                raise ValueError(f"{table}: child {row['child_id']} is in two folds")
            if "stage" not in row or _is_clearly_no_person(row):
                row.setdefault("source", "stages" if "stage" in row else "objects")
                row["kind"] = "person" if "is_person" in row else "other"
                samples.append(_make_sample((folder / table).parent, row))
    boxes = {row["file"]: row for row in read_rows(_BOXES)}
    for row in read_rows(folder / "paper/paper.csv"):
        row |= {"medium": "photo", "is_person": str(int(row["kind"] != "other"))}
        samples.append(_make_sample(folder / "paper", row | boxes.get(row["file"], {})))
    return samples


def parse_folders(description: str | None) -> tuple[list[Sample], Path]:
    """The samples of DATA, and the folder WORK, from the command line."""
    data, work = read_folders(description)
    return load_samples(data), work


def read_rows(path: Path) -> Iterator[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        yield from csv.DictReader(file)


def _is_clearly_no_person(row: dict[str, str]) -> bool:
    """Scribbles, plain shapes, and pictures of the thing asked for. A design may be a tadpole."""
    return row["stage"] in ("1", "2") or (
        row["stage"] == "4" and row["prompt"] not in _LIKE_A_PERSON
    )


def _make_sample(folder: Path, row: dict[str, str]) -> Sample:
    def numbers(names: list[str]) -> Floats:
        return np.array([row.get(name) or "nan" for name in names], float)

    unscored = "0" if row.get("stage") == "1" else "1" if row["kind"] == "other" else "nan"
    return Sample(
        path=folder / row["file"],
        source=row["source"],
        medium=row.get("medium", "finger"),
        kind=row["kind"],
        fold=int(row["fold"] or NEVER_TRAINED_ON),
        is_person=float(row.get("is_person", 0)),
        score=float(row.get("score") or unscored),
        items=numbers([f"item_{code}" for code in CODES]),
        checklist=numbers([f"checklist_{name}" for name in CHECKLIST]),
        twin=folder / row["scan_app"] if row.get("scan_app") else None,
        box=tuple(numbers(["left", "top", "right", "bottom"])) if "left" in row else None,
        turns=int(row.get("turns", 0)),
        alone=row.get("alone") != "0",
    )
