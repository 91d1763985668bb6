"""Accuracy on drawings never trained on: python -m training.figures.measure DATA WORK

Each file goes down the whole of the product's path, to the model of its own fold from
`training.figures.train`. The tables are printed as Markdown.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from scribblescope.core.arrays import Bools, Floats
from scribblescope.figures.goodenough import CODES
from scribblescope.figures.result import FigureScore
from training.figures.data import Sample, parse_folders
from training.figures.held_out import score_held_out

COMMON = "1 2 3 4a 4b 5a 5b 6a 6b 7a 7b 7c 8a 9a 10a 11a 11b 12a 12b 12c 12e 14a 16b 16c 17a"
STATUSES = ("scored", "review", "not_a_person", "blank")

_BANDS = ((0, 4), (4, 8), (8, 12), (12, 20), (20, 28), (28, 34), (34, 52))
_FIGURES = ("kiddraw", "jensen", "goodenough1926")
_SOURCES: dict[str, Callable[[Sample], bool]] = {
    "Photos: pencil": lambda sample: sample.source == "pencil",
    "Photos: home": lambda sample: sample.source == "home",
    "Photos: felt-tip": lambda sample: sample.source == "felt-tip",
    "Scans and screens": lambda sample: sample.source in _FIGURES,
    "Of those, on paper": lambda sample: sample.medium == "paper",
    "Of those, kiddraw": lambda sample: sample.source == "kiddraw",
    "Of those, jensen": lambda sample: sample.source == "jensen",
    "Of those, goodenough1926": lambda sample: sample.source == "goodenough1926",
}

Pairs = list[tuple[Sample, FigureScore]]


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def count_statuses(results: Iterable[FigureScore]) -> list[object]:
    counts = Counter(result.status for result in results)
    return [counts.total(), *(f"{counts[status] / counts.total():.1%}" for status in STATUSES)]


def report(samples: list[Sample], work: Path) -> None:
    pairs = list(zip(samples, score_held_out(samples, work, "all"), strict=True))
    labelled = [pair for pair in pairs if pair[0].kind == "person"]
    _report_totals(labelled)
    _report_statuses(pairs)
    _report_items(labelled)
    _report_checks(labelled)


def _report_totals(pairs: Pairs) -> None:
    truth = np.array([sample.score for sample, _ in pairs])
    given = np.array([(r.score, r.score_low, r.score_high) for _, r in pairs], float)
    score, low, high = np.nan_to_num(given).T
    scored = np.array([result.status == "scored" for _, result in pairs])
    error, covered = score - truth, (low <= truth) & (truth <= high)
    sources = {name: np.array([test(s) for s, _ in pairs]) for name, test in _SOURCES.items()}

    def describe_error(own: Bools) -> list[object]:
        sizes = np.abs(error[own])
        return [
            f"{sizes.mean():.2f} ± {sizes.std() / len(sizes) ** 0.5:.2f}",
            f"{np.abs(truth[own] - np.median(truth[own])).mean():.2f}",
            f"{error[own].mean():+.1f}",
        ]

    def describe_range(own: Bools) -> list[object]:
        far = np.abs(error[own]) > 5
        return [
            f"{covered[own].mean():.0%}",
            f"{(high - low)[own].mean():.1f}",
            f"{far.mean():.1%}",
        ]

    ranges = "Range covers", "Range width", "Over 5 off"
    print_table(
        ("Drawings", "Count", "Mean error", "Always their median", "Bias", *ranges),
        [
            (name, own.sum(), *describe_error(own), *describe_range(own & scored))
            for name, own in sources.items()
        ],
    )
    bands = {f"{a} to {b - 1}": scored & (a <= score) & (score < b) for a, b in _BANDS}
    print_table(
        ("Score given", "Count", "Bias", *ranges),
        [
            (name, own.sum(), describe_error(own)[2], *describe_range(own))
            for name, own in bands.items()
            if own.any()
        ],
    )
    checklist = np.array([sample.checklist.sum() for sample, _ in pairs])
    checked, own = ~np.isnan(checklist), sources["Scans and screens"]

    def four_classes(said: Floats, own: Bools = own) -> str:
        classes = np.clip((np.array([said, truth]) - 4) // 8, 0, 3)
        return f"{np.mean((classes[0] == classes[1])[own & (truth >= 4)]):.1%}"

    median = np.full_like(truth, np.median(truth[own]))
    print(f"\nFour classes: {four_classes(score)}; always the median: {four_classes(median)}")
    photos = sources["Photos: pencil"] | sources["Photos: felt-tip"]
    print(f"Four classes, on the pencil and felt-tip photos: {four_classes(score, photos)}")
    print(f"Spearman with the checklist: {spearmanr(score[checked], checklist[checked])[0]:.3f}")


def _report_statuses(pairs: Pairs) -> None:
    groups: dict[str, Callable[[Sample], bool]] = {
        "Photos: pencil": _SOURCES["Photos: pencil"],
        "Photos: home": _SOURCES["Photos: home"],
        "Photos: felt-tip, a person": lambda s: s.source == "felt-tip" and s.kind == "person",
        "Photos: felt-tip, a face": lambda s: s.kind == "face",
        "Photos: felt-tip, several figures": lambda s: s.kind == "several",
        "Photos: felt-tip, no person": lambda s: s.source == "felt-tip" and s.kind == "other",
        "Class B": lambda s: s.source in _FIGURES and s.is_person == 1,
        "Class A": lambda s: s.source in _FIGURES and s.is_person == 0,
        "Objects": lambda s: s.source == "objects",
        "Scribbles, objects and animals": lambda s: s.source == "stages",
    }
    print_table(
        ("Drawings", "Count", *(f"`{status}`" for status in STATUSES)),
        [(name, *count_statuses(r for s, r in pairs if test(s))) for name, test in groups.items()],
    )
    reviewed = [r for s, r in pairs if s.is_person == 1 and r.status == "review"]
    counts = Counter(reason for result in reviewed for reason in result.reasons)
    print_table(("Why a person got `review`", "Count"), counts.most_common())


def _report_items(pairs: Pairs) -> None:
    def measure(own: Pairs) -> tuple[Floats, Floats, Floats]:
        truth = np.array([sample.items for sample, _ in own])
        passed = np.array([np.isin(CODES, result.passed) for _, result in own]) & (truth != 0.5)
        examples = (truth == 1).sum(axis=0)
        f1 = 2 * (passed & (truth == 1)).sum(axis=0) / np.maximum(passed.sum(axis=0) + examples, 1)
        return examples, f1, 2 * examples / ((truth != 0.5).sum(axis=0) + examples)

    common = np.isin(CODES, COMMON.split())
    print()
    for name in ("Photos: pencil", "Photos: home", "Scans and screens"):
        _, f1, always = measure([pair for pair in pairs if _SOURCES[name](pair[0])])
        print(
            f"{name}: macro-F1 {f1[common].mean():.3f}; always a pass {always[common].mean():.3f}"
        )
    cells = [(code, n, f"{f1:.2f}") for code, n, f1, _ in zip(CODES, *measure(pairs), strict=True)]
    print_table(
        ("Item", "Passes", "F1") * 3,
        [(*cells[i], *cells[i + 17], *cells[i + 34]) for i in range(17)],
    )


def _report_checks(pairs: Pairs) -> None:
    """What is left of the error once `items_to_check` have been answered rightly."""

    def check(sample: Sample, result: FigureScore) -> tuple[int, float]:
        if not result.items_to_check:
            return 0, abs((result.score or 0) - sample.score)
        asked = np.isin(CODES, result.items_to_check)
        total = np.where(asked, sample.items, list(result.items.values())).sum()
        return asked.sum(), abs(total - sample.score)

    groups = {
        "Pencil and home photos": lambda sample: sample.source in ("pencil", "home"),
        "Scans and screens": _SOURCES["Scans and screens"],
    }
    print_table(
        ("Drawings", "Items to check", "Error left"),
        [
            (name, *np.mean([check(*pair) for pair in pairs if test(pair[0])], axis=0).round(2))
            for name, test in groups.items()
        ],
    )


if __name__ == "__main__":
    report(*parse_folders(__doc__))
