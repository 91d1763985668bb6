"""Accuracy on drawings never trained on: python -m training.stages.measure DATA WORK

Each file goes down the whole of the product's path, to the model of its own fold from
`training.stages.train`. The tables are printed as Markdown.
"""

from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
from sklearn.metrics import confusion_matrix, f1_score, roc_auc_score

from scribblescope.pages.model import Pixels
from scribblescope.pages.pixels import to_grey
from scribblescope.stages.definitions import KIND_NAMES, STAGES
from scribblescope.stages.result import DrawingStage
from training.figures import photos
from training.figures.data import NEVER_TRAINED_ON
from training.figures.measure import print_table
from training.pictures import media
from training.pictures.keeping import read_folders
from training.stages.data import Sample, load_samples
from training.stages.held_out import stage_held_out

MEASURABLE = ("lines", "hatching", "roving", "circling")

_BANDS = (0, 0.6, 0.8, 0.95, 1.001)

Pairs = list[tuple[Sample, DrawingStage]]


def report(data: Path, work: Path) -> None:
    samples = load_samples(data)

    def stage(name: str, chosen: list[Sample]) -> Pairs:
        return list(zip(chosen, stage_held_out(chosen, work, name), strict=True))

    own = [sample for sample in samples if sample.source == "stages"]
    agreed = stage("agreed", [sample for sample in own if sample.stage])
    _report_stages(agreed)
    _report_kinds(agreed)
    _report_confidence(agreed, stage("differed", [sample for sample in own if not sample.stage]))

    crayon = stage_held_out([one for one, _ in agreed], work, "crayon", redraw)
    kept = [before.stage == after.stage for (_, before), after in zip(agreed, crayon, strict=True)]
    paper = stage("paper", [s for s in samples if s.source in ("paper", "nursery") and s.stage])
    pictures = [pair for pair in paper if pair[0].source == "paper" and pair[0].stage == 4]
    nursery = [pair for pair in paper if pair[0].source == "nursery"]
    groups = {
        "Redrawn in crayon and photographed": [
            (sample, after) for (sample, _), after in zip(agreed, crayon, strict=True)
        ],
        "Photos of people": [pair for pair in pictures if pair[0].prompt == "person"],
        "Of those, at home": [pair for pair in pictures if pair[0].fold == NEVER_TRAINED_ON],
        "Photos of houses, trees and the like": [pair for pair in pictures if not pair[0].prompt],
        "Young children's paper: scribbles": [pair for pair in nursery if pair[0].stage == 1],
        "Young children's paper: the rest": [pair for pair in nursery if pair[0].stage != 1],
    }
    print_table(
        ["Pages", "Number", "Stage right", "Review", "Blank"],
        (
            [name, len(pairs), _share_right(pairs), *_shares_unstaged(pairs)]
            for name, pairs in groups.items()
        ),
    )
    print(f"\nRedrawn, {np.mean(kept):.1%} keep the stage that the model gave them before.")


def redraw(sample: Sample) -> Pixels:
    """A drawing in crayon on a sheet, photographed at a tilt and under a shadow."""
    rng = np.random.default_rng(int(sample.path.stem))
    ink = cv2.resize(to_grey(sample.read()), (500, 500), interpolation=cv2.INTER_CUBIC)
    sheet = np.pad(ink, [(130, 130), (20, 20)], constant_values=255)
    cover = (1 - sheet / np.float32(255)) * rng.uniform(0.5, 1, sheet.shape).astype(np.float32)
    paper = (250 - cover[..., None] * (250 - media.pick_crayon(rng))).astype(np.uint8)
    return photos.photograph(paper, rng, table=str(rng.choice([*photos.TABLES, ""])), side=800)


def _share_right(pairs: Pairs) -> str:
    return f"{np.mean([sample.stage == result.stage for sample, result in pairs]):.1%}"


def _shares_unstaged(pairs: Pairs) -> list[str]:
    statuses = np.array([result.status for _, result in pairs])
    return [f"{np.mean(statuses == status):.1%}" for status in ("review", "blank")]


def _report_stages(pairs: Pairs) -> None:
    truth, given = np.array([(sample.stage, result.stage or 0) for sample, result in pairs]).T
    numbers = [stage.number for stage in STAGES]
    methods = {
        "Always the commonest": np.full_like(truth, np.bincount(truth).argmax()),
        "The model": given,
    }
    print_table(
        ["Method", "Stage right", "Macro-F1"],
        (
            [
                name,
                f"{np.mean(own == truth):.1%}",
                f"{f1_score(truth, own, labels=numbers, average='macro'):.3f}",
            ]
            for name, own in methods.items()
        ),
    )
    counts = confusion_matrix(truth, given, labels=numbers)
    scores = f1_score(truth, given, labels=numbers, average=None)
    print_table(
        ["Labelled", *(f"Given {stage.name}" for stage in STAGES), "F1"],
        ([s.name, *row, f"{f1:.2f}"] for s, row, f1 in zip(STAGES, counts, scores, strict=True)),
    )
    print("\nReview and blank:", *_shares_unstaged(pairs))


def _report_kinds(pairs: Pairs) -> None:
    rows, scores = [], {}
    for index, name in enumerate(KIND_NAMES):
        known = [
            (s.kinds[index], name in result.shown)
            for s, result in pairs
            if s.kinds[index] in (0, 1)
        ]
        truth, given = np.array(known, int).T
        scores[name] = f1_score(truth, given)
        always = f1_score(truth, np.ones_like(truth))
        rows.append([name, truth.sum(), f"{scores[name]:.2f}", f"{always:.2f}"])
    print_table(["Kind", "Scribbles that show it", "F1", "F1 of always saying yes"], rows)
    print(f"\nMean F1 of {', '.join(MEASURABLE)}: {np.mean([scores[k] for k in MEASURABLE]):.3f}")


def _report_confidence(agreed: Pairs, differed: Pairs) -> None:
    sure, unsure = (np.array([r.confidence or 0 for _, r in pairs]) for pairs in (agreed, differed))
    right = np.array([sample.stage == result.stage for sample, result in agreed])
    bands = {(low, high): (sure >= low) & (sure < high) for low, high in pairwise(_BANDS)}
    print_table(
        ["Confidence", "Drawings", "Mean confidence", "Stage right"],
        (
            [
                f"{low} to {high:.2g}",
                own.sum(),
                f"{sure[own].mean():.1%}",
                f"{right[own].mean():.1%}",
            ]
            for (low, high), own in bands.items()
        ),
    )
    apart = roc_auc_score([1] * len(sure) + [0] * len(unsure), np.r_[sure, unsure])
    print(
        f"\nMean confidence is {sure.mean():.2f} where the passes agreed, and {unsure.mean():.2f} "
        f"where they were unsure or differed (area under the ROC curve {apart:.2f})."
    )


if __name__ == "__main__":
    report(*read_folders(__doc__))
