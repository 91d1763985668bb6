"""How often a fall or a very low place is reported, in simulated classes."""

import numpy as np

from scribblescope.study.change import is_very_low, measure_noise
from scribblescope.study.tally import Tally

CLASSES, CHILDREN, MEAN, SPREAD = 20_000, 30, 20, 6
# The true retest correlation, everyone's growth, and the first child's own loss, in points.
CASES = [(0.68, 0, 0), (0.68, 2, 0), (0.94, 0, 0), (0.68, 0, 10), (0.68, 0, 15)]


def simulate(
    correlation: float, growth: int, loss: int, classes: int = CLASSES, children: int = CHILDREN
) -> tuple[float, float]:
    """Give the shares of classes whose first child is said to have fallen, and to be very low."""
    rng = np.random.default_rng(0)
    ability = rng.normal(MEAN, SPREAD * np.sqrt(correlation), (classes, children))
    scores = ability + rng.normal(0, SPREAD * np.sqrt(1 - correlation), (2, classes, children))
    scores[1] += growth
    scores[1, :, 0] -= loss
    falls = lows = 0
    for first, second in zip(*scores.round().clip(0, 51).astype(int).tolist(), strict=True):
        noise = measure_noise(Tally(first[1:]), others := Tally(second[1:]))
        falls += noise is not None and noise.judge(second[0] - first[0]) == "fall"
        lows += is_very_low(second[0], others)
    return falls / classes, lows / classes


def main() -> None:
    print("| True correlation | Everyone's growth | This child's loss | A fall | Very low |")
    print("|---|---|---|---|---|")
    for case in CASES:
        falls, lows = simulate(*case)
        print("| {} | {} | {} | {:.1%} | {:.1%} |".format(*case, falls, lows))


if __name__ == "__main__":
    main()
