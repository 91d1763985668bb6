"""A test summed up for the head teacher, with no figure that can be traced to a child.

Only medians and quartiles are given, of `SMALLEST_GROUP` children or more. Unlike means, extremes
or a count for each score, they do not give away the rest when one group is taken from another.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from scribblescope.study.norms import is_comparable
from scribblescope.study.reporting.classes import ClassResults
from scribblescope.study.store.rows import DrawingRow

SMALLEST_GROUP = 5


@dataclass(frozen=True)
class Middle:
    """The median of some children's points, and the quartiles `low` and `high`."""

    children: int
    median: float
    low: int
    high: int


@dataclass(frozen=True)
class Overview:
    """`ages` is keyed by the first and last year of a band. `whole` is None for too few children.

    `change` is since each child's previous test. `checked` counts the items that a person checked
    on a drawing. How many drawings had all checked is not said: that would count the alarms.
    """

    enrolled: int
    whole: Middle | None
    ages: dict[tuple[int, int], Middle]
    groups: dict[str, Middle]
    change: Middle | None
    checked: Middle | None


def find_middle(points: Sequence[int]) -> Middle | None:
    """Sum up some points, unless there are too few of them."""
    if len(points) < SMALLEST_GROUP:
        return None
    low, median, high = np.quantile(points, (0.25, 0.5, 0.75)).tolist()
    return Middle(len(points), median, round(low), round(high))


def sum_up(results: ClassResults) -> Overview:
    """Sum up the drawings that may be compared."""
    fair = [each.comparison for each in results.results if is_comparable(each.drawing)]
    drawings = [each.drawing for each in fair]
    groups = defaultdict(list)
    for drawing in drawings:
        if drawing["group_name"]:
            groups[drawing["group_name"]].append(drawing["reviewed_score"] or 0)
    checked = [d["items_checked"] for d in drawings if d["items_checked"] is not None]
    return Overview(
        enrolled=len(results.results) + len(results.left_out),
        whole=find_middle([drawing["reviewed_score"] or 0 for drawing in drawings]),
        ages={years: m for years, own in _band(drawings).items() if (m := find_middle(own))},
        groups={name: m for name, own in groups.items() if (m := find_middle(own))},
        change=find_middle([each.change.points for each in fair if each.change]),
        checked=find_middle(checked),
    )


def _band(drawings: list[DrawingRow]) -> dict[tuple[int, int], list[int]]:
    """Sort scores by year of age. A year with too few children joins its neighbour."""
    years = defaultdict(list)
    for drawing in drawings:
        if drawing["age_months"] is not None:
            years[drawing["age_months"] // 12].append(drawing["reviewed_score"] or 0)
    bands: list[tuple[int, int, list[int]]] = []
    left = sum(map(len, years.values()))
    for year, scores in sorted(years.items()):
        if bands and min(len(bands[-1][2]), left) < SMALLEST_GROUP:
            bands[-1] = bands[-1][0], year, bands[-1][2] + scores
        else:
            bands.append((year, year, scores))
        left -= len(scores)
    return {(first, last): scores for first, last, scores in bands}
