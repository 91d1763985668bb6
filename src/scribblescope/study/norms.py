"""Local norms: where a score stands among the study's own children of about the same age.

A drawing is compared only with its own round and earlier ones, so a retest moves no earlier place.
"""

from dataclasses import dataclass
from functools import cache
from math import hypot, sqrt
from typing import NamedTuple

from scribblescope.core.statistics import wilson
from scribblescope.figures.goodenough import RETEST_CORRELATION
from scribblescope.study.records.rounds import list_rounds
from scribblescope.study.records.scores import list_reviewed
from scribblescope.study.store.database import Study
from scribblescope.study.store.rows import DrawingRow
from scribblescope.study.tally import Tally

FEWEST = 20
WITHIN_MONTHS = 12


@dataclass(frozen=True)
class Rank:
    """Of the `others`' scores, `lower` are lower and `equal` the same. `share` is the lower ones'.

    The last four are None below `FEWEST` children. The range allows for the small group, for ties,
    and for one standard error of the child's own score.
    """

    others: Tally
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


class _Entry(NamedTuple):
    position: int  # of its round
    age: int
    score: int


class _Peers(NamedTuple):
    """The children of about one age by one round, each with their latest drawing at that age."""

    latest: dict[int | None, _Entry]
    ages: Tally
    scores: Tally


class Norms:
    """A study's `reviewed` drawings, read once for any number of reports.

    `positions` has each round's place in time, from 1. Children of one age in one round share
    their peers, who are gathered once.
    """

    def __init__(self, study: Study) -> None:
        self.reviewed = list_reviewed(study)
        self.positions: dict[int | None, int] = {
            row["id"]: row["position"] for row in list_rounds(study)
        }
        pool = [(e, d["child_id"]) for d in self.reviewed if (e := self._enter(d))]
        self._pool = sorted(pool)
        self._gather, self._rank = cache(self._gather_peers), cache(self._rank_entry)

    def rank(self, drawing: DrawingRow) -> Rank | None:
        """Each other child counts once, with their latest drawing within a year of this age."""
        entry = self._enter(drawing)
        return self._rank(drawing["child_id"], entry) if entry else None

    def _rank_entry(self, child_id: int | None, entry: _Entry) -> Rank:
        latest, ages, scores = self._gather(entry.position, entry.age)
        if own := latest.get(child_id):
            ages, scores = ages.without(own.age), scores.without(own.score)
        return _place(entry.score, scores, ages)

    def _enter(self, drawing: DrawingRow) -> _Entry | None:
        age, score = drawing["age_months"], drawing["reviewed_score"]
        if age is None or score is None or not is_comparable(drawing):
            return None
        undated = len(self.positions) + 1
        return _Entry(self.positions.get(drawing["round_id"], undated), age, score)

    def _gather_peers(self, position: int, age: int) -> _Peers:
        latest = {
            child: entry
            for entry, child in self._pool
            if entry.position <= position and abs(entry.age - age) <= WITHIN_MONTHS
        }
        ages, scores = (e.age for e in latest.values()), (e.score for e in latest.values())
        return _Peers(latest, Tally(ages), Tally(scores))


def _place(score: int, others: Tally, ages: Tally) -> Rank:
    lower, size = others.below(score), len(others)
    counts = others, lower, others.up_to(score) - lower
    if size + 1 < FEWEST:
        return Rank(*counts)
    # The two doubts are independent, so on each side they add as squares.
    share, error = lower / size, others.spread * sqrt(1 - RETEST_CORRELATION)
    reading = others.below(score - error) / size, others.up_to(score + error) / size
    doubts = zip(wilson(share, size), reading, strict=True)
    down, up = (hypot(sampled - share, read - share) for sampled, read in doubts)
    return Rank(*counts, share, max(share - down, 0), min(share + up, 1), round(ages.median))
