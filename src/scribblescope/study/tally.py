"""Scores or ages as counts of each value, so that no sum goes through the children one by one."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate
from math import sqrt
from operator import mul


class Tally:
    """Some whole numbers, without their order. `counts` says how often each one comes.

    >>> scores = Tally([12, 8, 8, 20])
    >>> scores.median, scores.below(12), list(scores.without(8))
    (10.0, 2, [8, 12, 20])
    """

    def __init__(self, values: Iterable[int] = ()) -> None:
        self._hold(dict(sorted(Counter(values).items())))

    def _hold(self, counts: dict[int, int]) -> None:
        self.counts, self._values = counts, list(counts)
        self._before = [0, *accumulate(counts.values())]

    def __len__(self) -> int:
        return self._before[-1]

    def __iter__(self) -> Iterator[int]:
        return Counter(self.counts).elements()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tally) and self.counts == other.counts

    def without(self, value: int) -> "Tally":
        """Give the same with one `value` fewer."""
        counts = self.counts | {value: self.counts[value] - 1}
        if not counts[value]:
            del counts[value]
        rest = Tally()
        rest._hold(counts)
        return rest

    def below(self, value: float) -> int:
        return self._before[bisect_left(self._values, value)]

    def up_to(self, value: float) -> int:
        return self._before[bisect_right(self._values, value)]

    @property
    def median(self) -> float:
        middle = ((len(self) - 1) // 2, len(self) // 2)
        return sum(self._values[bisect_right(self._before, at) - 1] for at in middle) / 2

    @cached_property
    def spread(self) -> float:
        """The sample's standard deviation. It needs two values."""
        sums = list(map(mul, self._values, self.counts.values()))
        size, total, squares = len(self), sum(sums), sum(map(mul, self._values, sums))
        return sqrt((size * squares - total * total) / (size * (size - 1)))
