"""How often a study's model is right about a random sample that people rated blind."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from scribblescope.core.arrays import Ints
from scribblescope.core.statistics import Estimate, mean_by_group
from scribblescope.core.tasks import RatedTask
from scribblescope.evaluation.comparison.metrics import accuracy_interval
from scribblescope.study.rating.cases import Answer, Case
from scribblescope.study.rating.parts import PARTS
from scribblescope.study.reporting.overviews import Ages, age_band, by_age

Judged = tuple[Case, Answer, Answer]  # with the people's answer, then the model's


@dataclass(frozen=True)
class Result:
    """The share right, or for totals the mean error in points.

    `baseline` is the same for always giving the commonest answer, or the median total. `bias` is
    how many points too high the model is, and `in_range` how often its range holds the total.
    """

    cases: int
    children: int
    estimate: Estimate
    baseline: float | None = None
    bias: float | None = None
    in_range: float | None = None


@dataclass(frozen=True)
class Accuracy:
    """`parts` is by the people's class or stage, and by item or kind.

    `sure` leaves out the model's unsure guesses.

    Of the cases rated, `undecided` had no sure answer from people, and `unfair` none from a model
    that had not learned from the child. `disputed` are in, with the first rater's answer.
    """

    overall: Result
    sure: Result | None
    ages: dict[Ages, Result]
    parts: dict[str, Result]
    undecided: int
    unfair: int
    disputed: int


def measure_accuracy(cases: list[Case], task: RatedTask) -> Accuracy | None:
    """Set the model's answers against the people's. None if no case has both."""
    decided = [(case, truth) for case in cases if (truth := case.reference)]
    judged = [(case, truth, case.model) for case, truth in decided if case.model]
    if not judged:
        return None
    bands = defaultdict(list)
    for entry in judged:
        bands[age_band(entry[0].age_months)].append(entry)
    sure = [entry for entry in judged if not entry[2].doubted]
    return Accuracy(
        overall=judge(judged, task),
        sure=judge(sure, task) if sure and task != "figures" else None,
        ages={ages: judge(bands[ages], task) for ages in sorted(bands, key=by_age)},
        parts=_by_class(judged, PARTS[task].classes) | _by_tick(judged, PARTS[task].ticks),
        undecided=len(cases) - len(decided),
        unfair=len(decided) - len(judged),
        disputed=sum(case.disputed for case, *_ in judged),
    )


def judge(judged: list[Judged], task: RatedTask) -> Result:
    if task != "figures":
        return _share_right(judged, 0)
    children = _children(judged)
    truths, totals = np.array([(truth.total, own.total) for _, truth, own in judged], float).T
    low, high = np.array([own.span for *_, own in judged], float).T
    return Result(
        len(judged),
        int(children.max()) + 1,
        mean_by_group(np.abs(totals - truths), children),
        baseline=float(np.abs(truths - np.median(truths)).mean()),
        bias=float((totals - truths).mean()),
        in_range=float(((low <= truths) & (truths <= high)).mean()),
    )


def _by_class(judged: list[Judged], classes: dict[str, int]) -> dict[str, Result]:
    groups = {key: [e for e in judged if e[1].values[0] == n] for key, n in classes.items()}
    return {key: _share_right(own, 0, baseline=False) for key, own in groups.items() if own}


def _by_tick(judged: list[Judged], ticks: dict[str, int]) -> dict[str, Result]:
    known = {key: [e for e in judged if e[1].values[at] is not None] for key, at in ticks.items()}
    return {key: _share_right(own, ticks[key]) for key, own in known.items() if own}


def _share_right(judged: list[Judged], at: int, *, baseline: bool = True) -> Result:
    children = _children(judged)
    truths, answers = np.array([(a.values[at], b.values[at]) for _, a, b in judged]).T
    right = truths == answers
    estimate = Estimate(float(right.mean()), *accuracy_interval(right, children))
    commonest = float(np.bincount(truths).max() / len(truths)) if baseline else None
    return Result(len(judged), int(children.max()) + 1, estimate, commonest)


def _children(judged: list[Judged]) -> Ints:
    return np.unique([case.child_id for case, *_ in judged], return_inverse=True)[1]
