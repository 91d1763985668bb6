"""Rebuild the figure model: python -m training.figures.train DATA WORK"""

import shutil
from pathlib import Path

from scribblescope.figures import finder, network
from scribblescope.figures.scorer import MODEL_FILES, MODEL_FOLDER
from scribblescope.pages.backbone import GRAPH
from scribblescope.pages.download import download_backbone
from training.figures.calibration import calibrate
from training.figures.data import NEVER_TRAINED_ON, Sample, parse_folders
from training.figures.examples import gather_examples, make_closeups, make_pages
from training.figures.head import FinderHead, ItemHead
from training.figures.held_out import find_folder
from training.figures.losses import compute_finder_loss, compute_item_loss, compute_label_loss
from training.pictures.blocks import Network
from training.pictures.courses import Course, teach
from training.pictures.examples import load_examples
from training.pictures.fitting import Plan
from training.pictures.graph import write_backbone_graph, write_network
from training.pictures.shelf import Batch


def swap_views(notes: Batch) -> Batch:
    """Set each view of a figure the items that the teacher read in its other view.

    A look moves by about a point with where the patches happen to fall. That part of the other
    view's reading cannot be foreseen, so the network learns the mean of many looks.
    """
    return notes | {"items": notes["items"].unflatten(0, (-1, 2)).flip(1).flatten(0, 1)}


FINDER = Course(
    "finder",
    lambda: Network(FinderHead(), depth=1),
    compute_finder_loss,
    first=Plan(steps=800, batch=128, rate=2e-3, tuning=6e-4),
    then=Plan(steps=1500, batch=128, rate=1.5e-3, tuning=5e-4, common=0.2),
)
TEACHER = Course(
    "teacher",
    lambda: Network(ItemHead(), depth=8),
    compute_label_loss,
    first=Plan(steps=700, batch=96, rate=2e-3, tuning=2e-4, fewest=0.85, most=340),
    then=Plan(steps=700, batch=96, rate=1e-3, tuning=2e-4, common=0.25, fewest=0.85, most=340),
    edit=swap_views,
)
ITEMS = Course(
    "items",
    lambda: Network(ItemHead(), depth=4),
    compute_item_loss,
    first=Plan(steps=600, batch=128, rate=2e-3, tuning=6e-4, fewest=0.9),
    then=Plan(steps=900, batch=128, rate=1.2e-3, tuning=5e-4, common=0.3, fewest=0.9),
    teacher=TEACHER,
)
# Tuned briefly and only at the top, it keeps more of what the backbone knew, and so is the better
# one on the few hundred detailed figures, which the first comes to know by heart.
SECOND = Course(
    "second",
    lambda: Network(ItemHead(depth=1), depth=4, deeper=True),
    compute_label_loss,
    first=Plan(steps=450, batch=24, rate=2e-3, tuning=2e-4, fewest=0.8, most=280),
    then=Plan(steps=450, batch=24, rate=1e-3, tuning=2e-4, common=0.15, fewest=0.8, most=280),
)
# How examples are made, how many are generated and how many real, and who learns from them.
SYLLABUS = (
    (make_pages, 10_000, 40_000, [FINDER]),
    (make_closeups, 36_000, 74_000, [ITEMS, SECOND]),
)


def export(course: Course, model: Network, folder: Path) -> None:
    outputs = finder.OUTPUTS if course is FINDER else network.OUTPUTS
    write_network(model, outputs, folder / f"{course.name}.onnx")


def rebuild(samples: list[Sample], work: Path) -> None:
    write_backbone_graph(download_backbone(), GRAPH)
    for make, common, real, courses in SYLLABUS:
        shelf = load_examples(gather_examples(make, samples, work, common=common, real=real))
        for course in courses:
            for fold, model in teach(course, shelf, work):
                export(course, model, find_folder(work, fold))
    calibrate(samples, work)
    for name in MODEL_FILES:
        shutil.copyfile(find_folder(work, NEVER_TRAINED_ON) / name, MODEL_FOLDER / name)


if __name__ == "__main__":
    rebuild(*parse_folders(__doc__))
