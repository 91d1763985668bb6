"""Rebuild the figure model: python -m training.figures.train DATA WORK

Each network learns from generated drawings first. Five copies of it then learn from real ones,
each leaving out a fold. What is shipped is their mean weights, settled by a short run on all folds.
Every step is kept in WORK, so a run that is stopped goes on from where it was.
"""

import shutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import torch
from torch import Tensor, nn

from scribblescope.figures import finder, network
from scribblescope.figures.scorer import MODEL_FILES, MODEL_FOLDER
from scribblescope.pages.backbone import GRAPH
from scribblescope.pages.download import download_backbone
from training.figures.calibration import calibrate
from training.figures.data import FOLDS, NEVER_TRAINED_ON, Sample, parse_folders
from training.figures.examples import (
    Pool,
    gather_examples,
    make_closeup,
    make_group,
    make_page,
)
from training.figures.head import Finder, ItemNetwork
from training.figures.held_out import find_folder
from training.figures.losses import compute_finder_loss, compute_item_loss
from training.pictures.examples import GENERATED, Example
from training.pictures.fitting import (
    Batch,
    Plan,
    average,
    fit_once,
)
from training.pictures.graph import write_backbone_graph, write_network
from training.pictures.media import Rng


@dataclass(frozen=True)
class Course:
    """How one network is taught. `generated` and `real` count its examples.

    A course that comes `after` another goes on from that one's networks, and keeps up its examples.
    """

    name: str
    build: Callable[[], nn.Module]
    make: Callable[[Pool, Rng], Example]
    loss: Callable[[Batch, Batch], Tensor]
    generated: int
    real: int
    first: Plan
    then: Plan
    last: Plan
    after: "Course | None" = None


FINDER = Course(
    "finder",
    Finder,
    make_page,
    compute_finder_loss,
    generated=3000,
    real=10000,
    first=Plan(steps=700, batch=24, rate=2e-3),
    then=Plan(steps=1200, batch=24, rate=1.2e-3, generated=0.15),
    last=Plan(steps=700, batch=24, rate=7e-4, generated=0.15),
)
COUNTING = replace(
    FINDER,
    name="counting",
    make=make_group,
    generated=1000,
    real=2500,
    then=Plan(steps=450, batch=24, rate=8e-4, generated=0.2),
    last=Plan(steps=600, batch=24, rate=6e-4, generated=0.2),
    after=FINDER,
)
ITEMS = Course(
    "items",
    lambda: ItemNetwork(download_backbone()),
    make_closeup,
    compute_item_loss,
    generated=6000,
    real=12500,
    first=Plan(steps=450, batch=24, rate=2e-3, tuning=2e-4, fewest=0.8, most=280),
    then=Plan(steps=450, batch=24, rate=1e-3, tuning=2e-4, generated=0.15, fewest=0.8, most=280),
    last=Plan(steps=300, batch=24, rate=5e-4, tuning=1e-4, generated=0.25, fewest=0.95, most=340),
)


def teach(course: Course, samples: list[Sample], work: Path) -> None:
    """Write a network for each fold, and the one to ship, into a folder of `work` each."""
    examples = _gather(course, samples, work)

    def learn(start: nn.Module, fold: int, lessons: list[Example], plan: Plan) -> nn.Module:
        path = work / f"{course.name}-{fold}.pt"
        return fit_once(path, start, lessons, course.loss, plan, fold + 1)

    if course.after:
        starts = [_load(course.after, fold, work) for fold in FOLDS]
    else:
        torch.manual_seed(0)
        generated = [example for example in examples if example.fold == GENERATED]
        starts = [learn(course.build(), GENERATED, generated, course.first)] * len(FOLDS)
    models = []
    for fold, start in zip(FOLDS, starts, strict=True):
        lessons = [example for example in examples if example.fold != fold]
        models.append(learn(start, fold, lessons, course.then))
        export(models[-1], find_folder(work, fold))
    start = _load(course.after, NEVER_TRAINED_ON, work) if course.after else average(models)
    export(
        learn(start, NEVER_TRAINED_ON, examples, course.last), find_folder(work, NEVER_TRAINED_ON)
    )


def _gather(course: Course, samples: list[Sample], work: Path) -> list[Example]:
    own = gather_examples(course.make, samples, work, generated=course.generated, real=course.real)
    return 3 * own + _gather(course.after, samples, work) if course.after else own


def _load(course: Course, fold: int, work: Path) -> nn.Module:
    model = course.build()
    model.load_state_dict(torch.load(work / f"{course.name}-{fold}.pt"))
    return model


def export(model: nn.Module, folder: Path) -> None:
    if isinstance(model, ItemNetwork):
        write_network(model.head, network.OUTPUTS, folder / "items.onnx", model.blocks)
    else:
        write_network(model, finder.OUTPUTS, folder / "finder.onnx")


def rebuild(samples: list[Sample], work: Path) -> None:
    write_backbone_graph(download_backbone(), GRAPH)
    for course in (FINDER, COUNTING, ITEMS):
        teach(course, samples, work)
    calibrate(samples, work)
    for name in MODEL_FILES:
        shutil.copyfile(find_folder(work, NEVER_TRAINED_ON) / name, MODEL_FOLDER / name)


if __name__ == "__main__":
    rebuild(*parse_folders(__doc__))
