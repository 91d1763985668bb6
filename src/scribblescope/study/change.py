"""Whether a score has really changed, or stands very low, once a drawing's noise is allowed for.

The noise is that of Jacobson and Truax's (1991) reliable-change index, from a cautious published
retest correlation and the spread of the study's own children of like age.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from math import floor, sqrt
from typing import Literal

from scribblescope.figures.goodenough import RETEST_CORRELATION
from scribblescope.study.norms import FEWEST, Norms, Rank, is_comparable
from scribblescope.study.records.scores import standing
from scribblescope.study.store.database import Study
from scribblescope.study.store.rows import DrawingRow
from scribblescope.study.tally import Tally

_CONFIDENCE = 0.975  # on each side
_LEAST_SPREAD = 1  # point; scores that are more alike than their own steps say nothing of noise
_LOW_SHARE = 0.1
_LOW_SPREADS = 2
_MONTHS_A_POINT = 3  # how fast scores grew in the 1926 norms

Verdict = Literal["fall", "rise", "steady", "unchecked", "unknown"]


@dataclass(frozen=True)
class Noise:
    """How two drawings by an unchanged child differ, given the `spread` (SD) of `children`."""

    spread: float
    children: int

    @property
    def error(self) -> float:
        """The standard error of the difference, in points."""
        return self.spread * sqrt(2 * (1 - RETEST_CORRELATION))

    @property
    def limit(self) -> int:
        """The largest difference that may be chance. Student's t allows for a small group."""
        return floor(_student(self.children - 1) * self.error)

    def judge(self, points: int) -> Verdict:
        """Say what a difference of `points`, later less earlier, amounts to."""
        if abs(points) <= self.limit:
            return "steady"
        return "fall" if points < 0 else "rise"


@cache
def _student(freedom: int) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(freedom, _CONFIDENCE))


def measure_noise(*groups: Tally) -> Noise | None:
    """Give the noise from whichever group of other children's scores implies the most.

    None if every group is too small or too alike. For `Tally(range(10, 30))` the limit is 9.
    """
    found = (Noise(g.spread, len(g)) for g in groups if len(g) + 1 >= FEWEST)
    usable = (noise for noise in found if noise.spread >= _LEAST_SPREAD)
    return max(usable, key=lambda noise: (noise.limit, noise.spread), default=None)


def is_very_low(score: int, others: Tally, months_younger: int = 0) -> bool:
    """Whether a score is in the lowest tenth, and two standard deviations under the median.

    Someone is last in every class, so the place alone is not enough. A child who is
    `months_younger` than the others' median is credited with the growth still to come.
    """
    if others.below(score) > _LOW_SHARE * len(others):
        return False
    credit = max(months_younger, 0) / _MONTHS_A_POINT
    noise = measure_noise(others)
    return noise is not None and others.median - score - credit > _LOW_SPREADS * noise.spread


@dataclass(frozen=True)
class Change:
    """`points` were gained since `earlier`. With no `noise` the verdict is "unknown"."""

    earlier: DrawingRow
    points: int
    noise: Noise | None
    verdict: Verdict


@dataclass(frozen=True)
class Comparison:
    """What may be said of a drawing beside other children's and the child's own last one.

    A very low place or a fall is withheld until a person has checked every item of the drawings
    in `to_check`. Until then `rank` is None, or the change's verdict is "unchecked".
    """

    drawing: DrawingRow
    rank: Rank | None = None
    very_low: bool = False
    change: Change | None = None
    to_check: Sequence[DrawingRow] = ()

    @property
    def fell(self) -> bool:
        return self.change is not None and self.change.verdict == "fall"

    @property
    def needs_follow_up(self) -> bool:
        return self.very_low or self.fell


class Comparisons:
    """A study's reviewed drawings, read once to compare any number of them."""

    def __init__(self, study: Study) -> None:
        self._norms = Norms(study)
        self._own: dict[int | None, list[DrawingRow]] = defaultdict(list)
        in_rounds = (d for d in self._norms.reviewed if d["counts"] and d["round_id"])
        for drawing in sorted(in_rounds, key=self.position):
            self._own[drawing["child_id"]].append(drawing)

    def position(self, drawing: DrawingRow) -> int:
        """Give the place in time of a drawing's round, from 1, or 0 if it has none."""
        return self._norms.positions.get(drawing["round_id"], 0)

    def before(self, drawing: DrawingRow) -> list[DrawingRow]:
        """Give the child's reviewed drawings that count in earlier rounds, earliest first."""
        own = self._own.get(drawing["child_id"], ())
        return [other for other in own if self.position(other) < self.position(drawing)]

    def of(self, drawing: DrawingRow) -> Comparison:
        """Compare a drawing. One that may not be compared gets an empty answer."""
        if not is_comparable(drawing):
            return Comparison(drawing)
        rank = self._norms.rank(drawing)
        change, to_check = self._change(drawing, rank)
        low = False
        if rank and rank.median_age is not None:
            younger = rank.median_age - (drawing["age_months"] or 0)
            low = is_very_low(_score(drawing), rank.others, younger)
        if low and not standing(drawing).complete:
            return Comparison(drawing, None, False, change, to_check or [drawing])
        return Comparison(drawing, rank, low, change, to_check)

    def _change(
        self, drawing: DrawingRow, rank: Rank | None
    ) -> tuple[Change | None, list[DrawingRow]]:
        earlier = next(filter(is_comparable, reversed(self.before(drawing))), None)
        if earlier is None:
            return None, []
        points = _score(drawing) - _score(earlier)
        noise = measure_noise(*(r.others for r in (self._norms.rank(earlier), rank) if r))
        verdict = noise.judge(points) if noise else "unknown"
        # Either score could be the mistaken one.
        to_check = [d for d in (drawing, earlier) if verdict == "fall" and not standing(d).complete]
        return Change(earlier, points, noise, "unchecked" if to_check else verdict), to_check


def _score(drawing: DrawingRow) -> int:
    return drawing["reviewed_score"] or 0
