"""All that a study's blind sample shows about one task, each part worked out once."""

from dataclasses import dataclass
from functools import cached_property

from scribblescope.core.tasks import RatedTask
from scribblescope.evaluation.validation.accuracy import Accuracy, measure_accuracy
from scribblescope.study.rating.agreement import Comparison, compare_raters
from scribblescope.study.rating.cases import Case, list_cases
from scribblescope.study.store.database import Study


@dataclass
class Findings:
    """Each part is read from the study when it is first used, and does not follow later changes.

    Example:
        >>> Findings(study, "figures").accuracy.overall.estimate  # doctest: +SKIP
        Estimate(value=1.9, low=1.4, high=2.5)
    """

    study: Study
    task: RatedTask

    @cached_property
    def cases(self) -> list[Case]:
        return list_cases(self.study, self.task)

    @cached_property
    def agreement(self) -> list[Comparison]:
        return compare_raters(self.cases, self.task)

    @cached_property
    def accuracy(self) -> Accuracy | None:
        return measure_accuracy(self.cases, self.task)
