"""Accuracy on drawings never trained on: python -m training.figures.measure DATA WORK

Each file goes down the whole of the product's path, to the model of its own fold from
`training.figures.train`. The tables are printed as Markdown.
"""

import argparse
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from scribblescope.core.arrays import Bools, Floats
from scribblescope.figures.goodenough import CODES
from scribblescope.figures.result import FigureScore
from scribblescope.figures.scorer import Scorer
from training.figures.calibration import BANDS
from training.figures.data import Sample, load_samples

COMMON = "1 2 3 4a 4b 5a 5b 6a 6b 7a 7b 7c 8a 9a 10a 11a 11b 12a 12b 12c 12e 14a 16b 16c 17a"


def load_folds(description: str | None) -> tuple[list[Sample], dict[int, Scorer]]:
    """The samples and each fold's scorer, from the command line."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    options = parser.parse_args()
    samples = load_samples(options.data)
    folds = {sample.fold for sample in samples}
    return samples, {fold: Scorer(model=options.work / f"fold-{fold}") for fold in folds}


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def report(samples: list[Sample], results: list[FigureScore]) -> None:
    scored = [(s, r) for s, r in zip(samples, results, strict=True) if s.source != "objects"]
    _report_totals(*map(list, zip(*scored, strict=True)))
    _report_items(*map(list, zip(*scored, strict=True)))
    groups = {
        "Objects": [s.source == "objects" for s in samples],
        "Class A": [s.source != "objects" and s.is_person == 0 for s in samples],
        "Class B": [s.is_person == 1 for s in samples],
        "Class B on paper": [s.is_person == 1 and s.medium == "paper" for s in samples],
    }
    statuses = ("scored", "review", "not_a_person", "blank")
    given = np.array([result.status for result in results])
    print_table(
        ("Drawings", "Count", *(f"`{status}`" for status in statuses)),
        [
            (name, sum(own), *(f"{np.mean(given[own] == s):.1%}" for s in statuses))
            for name, own in groups.items()
        ],
    )
    reviewed = [r for s, r in scored if s.is_person == 1 and r.status == "review"]
    print_table(("Reason, class B", "Count"), Counter(r.reason for r in reviewed).most_common())


def _report_totals(samples: list[Sample], results: list[FigureScore]) -> None:
    truth = np.array([sample.score for sample in samples])
    score, low, high = np.nan_to_num(
        np.array([(r.score, r.score_low, r.score_high) for r in results], float)
    ).T
    source, medium, fold = (
        np.array([getattr(s, n) for s in samples]) for n in ("source", "medium", "fold")
    )
    median = np.array([np.median(truth[fold != own]) for own in fold])
    groups = {"All": np.full(len(truth), True)}
    groups |= {str(name): source == name for name in np.unique(source)}
    groups |= {"jensen and goodenough1926": source != "kiddraw", "On paper": medium == "paper"}
    groups["Status `scored`"] = np.array([result.status == "scored" for result in results])
    groups |= {f"True score {a} to {b - 1}": (a <= truth) & (truth < b) for a, b in BANDS}
    groups |= {f"Given score {a} to {b - 1}": (a <= score) & (score < b) for a, b in BANDS}

    def describe(own: Bools) -> list[object]:
        error = (score - truth)[own]
        covered = ((low <= truth) & (truth <= high))[own]
        baseline = np.abs(median - truth)[own].mean()
        figures = f"{np.abs(error).mean():.2f}", f"{baseline:.2f}", f"{error.mean():+.1f}"
        return [own.sum(), *figures, f"{covered.mean():.0%}", f"{(high - low)[own].mean():.1f}"]

    print_table(
        (
            "Drawings",
            "Count",
            "Mean error",
            "Always the median",
            "Bias",
            "Range covers",
            "Range width",
        ),
        [(name, *describe(own)) for name, own in groups.items() if own.any()],
    )
    checklist = np.array([sample.checklist.sum() for sample in samples])
    checked = ~np.isnan(checklist)

    def four_classes(given: Floats) -> str:
        said, true = np.clip((np.array([given, truth]) - 4) // 8, 0, 3)
        return f"{np.mean((said == true)[truth >= 4]):.1%}"

    errors = np.abs(score - truth)
    print(f"\nStandard error of the mean error: {errors.std() / len(errors) ** 0.5:.2f}")
    print(f"Four classes: {four_classes(score)}; always the median: {four_classes(median)}")
    print(f"Spearman with the checklist: {spearmanr(score[checked], checklist[checked])[0]:.3f}")


def _report_items(samples: list[Sample], results: list[FigureScore]) -> None:
    truth = np.array([sample.items for sample in samples])
    passed = np.array([[code in result.passed for code in CODES] for result in results])
    passed &= truth != 0.5
    examples = (truth == 1).sum(axis=0)
    hits = (passed & (truth == 1)).sum(axis=0)
    f1 = 2 * hits / np.maximum(passed.sum(axis=0) + examples, 1)
    always = 2 * examples / ((truth != 0.5).sum(axis=0) + examples)
    own, trivial = (each[np.isin(CODES, COMMON.split())].mean() for each in (f1, always))
    print(f"Macro-F1 of the common items: {own:.3f}; always a pass: {trivial:.3f}")
    cells = [
        (code, count, f"{value:.2f}")
        for code, count, value in zip(CODES, examples, f1, strict=True)
    ]
    print_table(
        ("Item", "Passes", "F1") * 3,
        [(*cells[i], *cells[i + 17], *cells[i + 34]) for i in range(17)],
    )


if __name__ == "__main__":
    _samples, _scorers = load_folds(__doc__)
    report(_samples, [_scorers[sample.fold].score_page(sample.read()) for sample in _samples])
