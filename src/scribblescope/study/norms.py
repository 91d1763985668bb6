"""Local norms: where a score stands among the study's own children of about the same age."""

from dataclasses import dataclass

import numpy as np

from scribblescope.core.arrays import Ints
from scribblescope.core.statistics import wilson
from scribblescope.study.records.scores import READING_MARGIN
from scribblescope.study.store.database import Study
from scribblescope.study.store.rows import (
    DrawingRow,
)

FEWEST = 20
WITHIN_MONTHS = 12


@dataclass(frozen=True)
class Rank:
    """`share` of the `others` scored lower, ties counting half. All None below `FEWEST` drawings.

    The range allows both for the small group and for the score's own margin.
    """

    others: list[int]
    share: float | None = None
    low: float | None = None
    high: float | None = None
    median_age: int | None = None


class Norms:
    """The reviewed paper drawings of a study, read once for any number of reports."""

    def __init__(self, study: Study) -> None:
        rows = study.rows(
            "SELECT child_id, age_months, reviewed_score FROM drawing_details WHERE on_paper"
            " AND excluded IS NULL AND reviewed_score NOT NULL AND age_months NOT NULL"
            " ORDER BY id DESC"
        )
        self._pool: Ints = np.array([tuple(row.values()) for row in rows], int).reshape(-1, 3)

    def rank(self, drawing: DrawingRow) -> Rank | None:
        """Each other child counts once, with the drawing made nearest to this one's age."""
        age, score = drawing["age_months"], drawing["reviewed_score"]
        if age is None or score is None or not drawing["on_paper"] or drawing["excluded"]:
            return None
        gaps = np.abs(self._pool[:, 1] - age)
        near = (gaps <= WITHIN_MONTHS) & (self._pool[:, 0] != drawing["child_id"])
        pool = self._pool[near][np.argsort(gaps[near], kind="stable")]
        _, ages, scores = pool[np.unique(pool[:, 0], return_index=True)[1]].T
        if len(scores) + 1 < FEWEST:
            return Rank(scores.tolist())

        def below(mark: int) -> float:
            return float(((scores < mark).mean() + (scores <= mark).mean()) / 2)

        # The two doubts are independent, so on each side they add as squares.
        share = below(score)
        sampling = np.subtract(wilson(share, len(scores)), share)
        reading = np.subtract([below(score - READING_MARGIN), below(score + READING_MARGIN)], share)
        down, up = np.hypot(sampling, reading).tolist()
        low, high = max(share - down, 0), min(share + up, 1)
        return Rank(scores.tolist(), share, low, high, round(float(np.median(ages))))
