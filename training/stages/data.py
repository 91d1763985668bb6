"""The real pictures of a data folder, each with what is known of its stage and kinds."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from scribblescope.core.arrays import Floats
from scribblescope.pages.model import Pixels
from scribblescope.pages.reading import read_pages
from scribblescope.stages.definitions import KIND_NAMES, STAGES
from training.figures.data import NEVER_TRAINED_ON, read_rows

UNKNOWN_KINDS = np.full(len(KIND_NAMES), np.nan)
# One pass of a vision model over drawings that the data folder gives no stage. Two stages
# mean that it could be either. They are learned from, and no accuracy is measured on them.
_MODEL_LABELS = Path(__file__).with_name("model_labels.csv")
_CLEAR_PERSON = 4  # points


@dataclass(frozen=True, eq=False)
class Sample:
    """`stages` (4,) are the shares of the votes, and `kinds` (8,) likewise; NaN is not known.

    `source` is "stages", "objects", "people", "paper" or "nursery": Jensen et al.'s drawings on
    paper, which are kept from training to show how the model does on young children's paper.
    A drawing on a screen is `shared` by all folds if its child has none in `stages/`.
    """

    path: Path
    source: str
    fold: int
    stages: Floats
    kinds: Floats
    prompt: str = ""
    shared: bool = False

    @property
    def stage(self) -> int | None:
        """The stage, if every vote was for it."""
        return int(self.stages.argmax()) + 1 if self.stages.max() == 1 else None

    def read(self) -> Pixels:
        return next(read_pages(self.path)).pixels


def count_votes(votes: str) -> Floats:
    """Each stage's share of votes such as "3 4". A "?" spreads the other to its neighbours."""
    sure = [int(vote) - 1 for vote in votes.split() if vote != "?"]
    if not sure:
        return np.full(len(STAGES), np.nan)
    shares = np.bincount(sure, minlength=len(STAGES)) / len(sure)
    if "?" in votes:
        neighbours = np.convolve(shares, [1, 0, 1], "same")
        return 0.7 * shares + 0.3 * neighbours / neighbours.sum()
    return shares


@cache
def read_model_labels() -> dict[str, str]:
    return {row["drawing"]: row["stages"] for row in read_rows(_MODEL_LABELS)}


def load_samples(folder: Path) -> list[Sample]:
    """Every drawing of `stages/`, and those of `figures/` and `paper/` that have a stage."""
    staged = list(read_rows(folder / "stages/stages.csv"))
    measured = {row["child_id"] for row in staged}
    samples = [
        Sample(
            path=folder / "stages" / row["file"],
            source="stages",
            fold=int(row["fold"]),
            stages=count_votes(row["votes"]),
            kinds=np.array([row[name] or "nan" for name in KIND_NAMES], float),
            prompt=row["prompt"],
        )
        for row in staged
    ]
    tables = {"objects": "figures/not_person", "people": "figures/person", "paper": "paper/paper"}
    for source, table in tables.items():
        for row in read_rows(folder / f"{table}.csv"):
            name = f"{Path(table).parent}/{row['file']}"
            person = row.get("kind", "other") != "other" or (
                row.get("is_person") == "1" and float(row["score"]) >= _CLEAR_PERSON
            )
            votes = "4" if person else read_model_labels().get(name)
            nursery = (row.get("source"), row.get("medium")) == ("jensen", "paper")
            if votes:
                fold = NEVER_TRAINED_ON if nursery or not row["fold"] else int(row["fold"])
                prompt = "person" if person else row.get("prompt", "")
                own = "nursery" if nursery else source
                shared = own in ("objects", "people") and row["child_id"] not in measured
                samples.append(
                    Sample(
                        folder / name, own, fold, count_votes(votes), UNKNOWN_KINDS, prompt, shared
                    )
                )
    return samples
