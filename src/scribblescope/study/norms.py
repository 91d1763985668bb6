"""Local norms: where a score stands among the study's own children of about the same age.

A drawing is compared only with its own round and earlier ones, so a retest moves no earlier place.
"""

from dataclasses import dataclass

import numpy as np

from scribblescope.core.arrays import Ints
from scribblescope.core.statistics import wilson
from scribblescope.figures.goodenough import RETEST_CORRELATION
from scribblescope.study.records.rounds import list_rounds
from scribblescope.study.store.database import Study
from scribblescope.study.store.rows import DrawingRow

FEWEST = 20
WITHIN_MONTHS = 12


@dataclass(frozen=True)
class Rank:
    """Of the `others`' scores, `lower` are lower and `equal` the same. `share` is the lower ones'.

    The last four are None below `FEWEST` children. The range allows for the small group, for ties,
    and for one standard error of the child's own score.
    """

    others: list[int]
    lower: int
    equal: int
    share: float | None = None
    low: float | None = None
    high: float | None = None
    median_age: int | None = None


def is_comparable(drawing: DrawingRow) -> bool:
    """Whether a score may be set against others: reviewed, on paper, and a fair try that counts."""
    fair = drawing["counts"] and not drawing["circumstance"]
    return bool(fair and drawing["on_paper"] and drawing["reviewed_score"] is not None)


class Norms:
    """The comparable drawings of a study, read once for any number of reports."""

    def __init__(self, study: Study) -> None:
        self._positions: dict[int | None, int] = {
            row["id"]: row["position"] for row in list_rounds(study)
        }
        self._positions[None] = len(self._positions) + 1
        aged = "SELECT * FROM drawing_details WHERE reviewed_score NOT NULL AND age_months NOT NULL"
        rows = [
            (d["child_id"], self._positions[d["round_id"]], d["age_months"], d["reviewed_score"])
            for d in study.select(DrawingRow, aged)
            if is_comparable(d)
        ]
        pool: Ints = np.array(rows, int).reshape(-1, 4)
        self._pool = pool[np.argsort(-pool[:, 1])]

    def rank(self, drawing: DrawingRow) -> Rank | None:
        """Each other child counts once, with their latest drawing within a year of this age."""
        age, score = drawing["age_months"], drawing["reviewed_score"]
        if age is None or score is None or not is_comparable(drawing):
            return None
        children, positions, ages, _ = self._pool.T
        by_then = positions <= self._positions[drawing["round_id"]]
        like = (np.abs(ages - age) <= WITHIN_MONTHS) & (children != drawing["child_id"])
        pool = self._pool[by_then & like]
        _, _, ages, scores = pool[np.unique(pool[:, 0], return_index=True)[1]].T
        counts = scores.tolist(), int((scores < score).sum()), int((scores == score).sum())
        if len(scores) + 1 < FEWEST:
            return Rank(*counts)
        # The two doubts are independent, so on each side they add as squares.
        share = float((scores < score).mean())
        error = scores.std(ddof=1) * np.sqrt(1 - RETEST_CORRELATION)
        sampling = np.subtract(wilson(share, len(scores)), share)
        reading = np.array([(scores < score - error).mean(), (scores <= score + error).mean()])
        down, up = np.hypot(sampling, reading - share).tolist()
        low, high = max(share - down, 0), min(share + up, 1)
        return Rank(*counts, share, low, high, round(float(np.median(ages))))
