"""Rebuild the stage model: python -m training.stages.train DATA WORK"""

import shutil
from pathlib import Path

import numpy as np

from scribblescope.stages.network import OUTPUTS
from scribblescope.stages.stager import MODEL_FILES, MODEL_FOLDER
from training.figures.data import FOLDS, NEVER_TRAINED_ON
from training.figures.held_out import find_folder
from training.pictures.blocks import Network
from training.pictures.courses import Course, teach
from training.pictures.examples import load_examples
from training.pictures.fitting import Plan
from training.pictures.graph import write_network
from training.pictures.keeping import read_folders
from training.stages.calibration import fit_calibration, save_calibration
from training.stages.data import Sample, load_samples
from training.stages.examples import gather_examples
from training.stages.head import StageHead
from training.stages.held_out import look_at
from training.stages.losses import compute_label_loss, compute_stage_loss
from training.stages.strokes import load_stock
from training.stages.teacher import StageTeacher

TEACHER = Course(
    "siglip",
    StageTeacher,
    compute_label_loss,
    first=Plan(steps=350, batch=128, rate=1e-3, tuning=6e-5),
    then=Plan(steps=200, batch=128, rate=5e-4, tuning=5e-5, common=0.3),
    studies=lambda shelf: ~shelf.tensors["stages"][:, 0].isnan().cpu().numpy(),
)
STAGES = Course(
    "stages",
    lambda: Network(StageHead(), depth=7),
    compute_stage_loss,
    first=Plan(steps=1800, batch=192, rate=2e-3, tuning=5e-4),
    then=Plan(steps=700, batch=192, rate=8e-4, tuning=3e-4, common=0.45),
    teacher=TEACHER,
)
COMMON_EXAMPLES, REAL_EXAMPLES = 70_000, 45_000


def calibrate(samples: list[Sample], work: Path) -> None:
    """Give each fold's network a calibration from the other folds, and the last one from all."""
    agreed = [s for s in samples if s.source == "stages" and s.stage]
    readings = [seen.reading for seen in look_at(agreed, work, "agreed")]
    folds = np.array([sample.fold for sample in agreed])
    columns = [
        np.array([getattr(one, name) for one in source])
        for name in ("stages", "kinds")
        for source in (readings, agreed)
    ]
    for fold in (*FOLDS, NEVER_TRAINED_ON):
        fitted = fit_calibration(*(column[folds != fold] for column in columns))
        save_calibration(fitted, find_folder(work, fold))


def rebuild(data: Path, work: Path) -> None:
    samples = load_samples(data)
    stock = load_stock(data, work)
    paths = gather_examples(stock, samples, work, common=COMMON_EXAMPLES, real=REAL_EXAMPLES)
    for fold, model in teach(STAGES, load_examples(paths), work):
        write_network(model, OUTPUTS, find_folder(work, fold) / MODEL_FILES[0])
    calibrate(samples, work)
    for name in MODEL_FILES:
        shutil.copyfile(find_folder(work, NEVER_TRAINED_ON) / name, MODEL_FOLDER / name)


if __name__ == "__main__":
    rebuild(*read_folders(__doc__))
