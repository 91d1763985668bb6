"""How often the summary's 95% intervals hold the truth, in simulated studies.

python -m benchmarks.coverage
"""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.random import Generator

from scribblescope.core.arrays import Floats
from scribblescope.core.statistics import Estimate, estimate_mean, estimate_slope

STUDIES = 5000

# Each takes a level for each row, and gives values with that level as their mean.
SHAPES: dict[str, Callable[[Generator, Floats], Floats]] = {
    "Symmetric": lambda rng, level: rng.normal(level, 0.3),
    "Skewed, as speeds are": lambda rng, level: level * rng.lognormal(-0.125, 0.5, len(level)),
    "Very skewed, as jerk is": lambda rng, level: level * rng.lognormal(-0.5, 1, len(level)),
    "A common class's count": lambda rng, level: rng.poisson(3 * level) / 3,
    "A rare class's count": lambda rng, level: rng.poisson(0.3 * level) / 0.3,
}


def cover_mean(shape: str, children: int, studies: int = STUDIES) -> tuple[float, float]:
    """Give the share of intervals that hold the mean, and of studies that get an interval."""
    rng = np.random.default_rng(children)
    drawn = (SHAPES[shape](rng, _abilities(rng, children)) for _ in range(studies))
    return _tally(map(estimate_mean, drawn), 1)


def cover_slope(shape: str, children: int, studies: int = STUDIES) -> tuple[float, float]:
    """The same for the change per year. Each child comes one to three times, half a year apart,
    and older children more often get a task that raises the measure."""
    rng, slope = np.random.default_rng(children), 0.1

    def simulate() -> Estimate | None:
        visits = rng.integers(1, 4, children)
        child = np.repeat(np.arange(children), visits)
        later = np.arange(len(child)) - (np.cumsum(visits) - visits)[child]
        years = rng.uniform(3, 8, children)[child] + later / 2
        task = (years + rng.normal(0, 1.5, len(child)) > 6).astype(int)
        level = _abilities(rng, children)[child] * (0.4 + slope * years + 0.5 * task)
        return estimate_slope(years, SHAPES[shape](rng, level), child, task)

    return _tally((simulate() for _ in range(studies)), slope)


def _abilities(rng: Generator, children: int) -> Floats:
    return rng.gamma(10, 0.1, children)


def _tally(estimates: Iterable[Estimate | None], truth: float) -> tuple[float, float]:
    lows, highs = np.array([each[1:] if each else (None, None) for each in estimates], float).T
    given = ~np.isnan(lows)
    held = ((lows <= truth) & (truth <= highs)).sum() / max(given.sum(), 1)
    return float(held), float(given.mean())


if __name__ == "__main__":
    for title, cover, sizes in (
        ("Mean", cover_mean, (8, 15, 50)),
        ("Change per year", cover_slope, (15, 30, 100)),
    ):
        print(f"\n| {title} | {' | '.join(f'{size} children' for size in sizes)} |")
        for name in SHAPES:
            found = ("{:.1%} (given in {:.0%})".format(*cover(name, size)) for size in sizes)
            print(f"| {name} | {' | '.join(found)} |")
