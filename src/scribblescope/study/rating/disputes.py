"""The cases to settle and those settled, as far as one person may see them."""

from dataclasses import dataclass

from scribblescope.core.tasks import RatedTask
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


def list_disputes(study: Study, task: RatedTask, viewer: str) -> Disputes:
    """Sort the rated cases for one person. Someone who gave no name is shown none."""
    cases, sample = list_cases(study, task), list_sample(study, task, viewer)
    unrated = {entry.subject for entry in sample if entry.open and not entry.answered}
    alone = len({name for case in cases for name in case.blind}) < 2
    shown, withheld, waiting = [], [], 0
    for case in cases:
        if not (case.settled or len(case.blind) > 1 or (alone and case.disputed)):
            waiting += case.disputed
        elif viewer and case.subject not in unrated:
            shown.append(case)
        elif case.settled or case.disputed:
            withheld.append(case)
    return Disputes(
        unsettled=[case for case in shown if case.disputed],
        settled=[case for case in shown if case.settled],
        withheld=withheld,
        waiting=waiting,
        revealed=[case.subject for case in shown],
    )
