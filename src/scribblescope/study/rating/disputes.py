"""The cases to settle and those settled, as far as one person may see them."""

from dataclasses import dataclass

from scribblescope.study.models import Task
from scribblescope.study.rating.cases import Case, list_cases
from scribblescope.study.rating.sampling import list_sample
from scribblescope.study.records.authors import Subject
from scribblescope.study.store.database import Study


@dataclass(frozen=True)
class Disputes:
    """`withheld` are the cases, settled or not, that this person could still rate blind.

    `waiting` counts one rater's unsure cases that no second rater has answered yet. `revealed`
    is all that the lists give away, since a case that is missing from them was agreed on.
    """

    unsettled: list[Case]
    settled: list[Case]
    withheld: list[Case]
    waiting: int
    revealed: list[Subject]


def list_disputes(study: Study, task: Task, viewer: str) -> Disputes:
    cases, sample = list_cases(study, task), list_sample(study, task, viewer)
    unrated = {entry.subject for entry in sample if entry.open and not entry.answered}
    alone = len({name for case in cases for name in case.blind}) < 2
    ripe = [
        case for case in cases if case.settled or len(case.blind) > 1 or (alone and case.disputed)
    ]
    shown = [case for case in ripe if viewer and case.subject not in unrated]
    listed, keys = [case for case in ripe if case.settled or case.disputed], {c.key for c in shown}
    return Disputes(
        unsettled=[case for case in shown if case.disputed],
        settled=[case for case in shown if case.settled],
        withheld=[case for case in listed if case.key not in keys],
        waiting=sum(case.disputed for case in cases) - sum(case.disputed for case in ripe),
        revealed=[case.subject for case in shown],
    )
