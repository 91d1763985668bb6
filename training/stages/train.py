"""Rebuild the stage model: python -m training.stages.train DATA WORK

The network first learns from what all folds share. Five copies of it then learn from the drawings
of `stages/` and `paper/`, each leaving out a fold, and their mean weights are shipped. Every step
is kept in WORK, so a run that is stopped goes on from where it was.
"""

import shutil
from pathlib import Path

import numpy as np
import torch
from torch import nn

from scribblescope.pages.download import download_backbone
from scribblescope.stages.network import OUTPUTS
from scribblescope.stages.stager import MODEL_FILES, MODEL_FOLDER
from training.figures.data import FOLDS, NEVER_TRAINED_ON
from training.figures.held_out import find_folder
from training.pictures.examples import GENERATED
from training.pictures.fitting import Plan, average, fit_once
from training.pictures.graph import write_network
from training.pictures.keeping import read_folders
from training.stages.calibration import fit_calibration, save_calibration
from training.stages.data import Sample, load_samples
from training.stages.examples import gather_examples
from training.stages.head import StageNetwork, compute_stage_loss
from training.stages.held_out import look_at
from training.stages.strokes import load_stock

FIRST = Plan(steps=316, batch=16, parts=3, rate=2e-3, tuning=3e-4, generated=1)
THEN = Plan(steps=125, batch=16, parts=3, rate=6e-4, tuning=2e-4, generated=0.125)


def teach(data: Path, samples: list[Sample], work: Path) -> None:
    """Write a network for each fold, and their mean, into a folder of `work` each."""
    examples = gather_examples(load_stock(data, work), samples, work, generated=15_000, real=7500)
    torch.manual_seed(0)
    start: nn.Module = StageNetwork(download_backbone())
    common = [example for example in examples if example.fold == GENERATED]
    start = fit_once(work / "stages-common.pt", start, common, compute_stage_loss, FIRST, 0)
    models = {}
    for fold in FOLDS:
        lessons, path = [one for one in examples if one.fold != fold], work / f"stages-{fold}.pt"
        models[fold] = fit_once(path, start, lessons, compute_stage_loss, THEN, fold + 1)
    models[NEVER_TRAINED_ON] = average(list(models.values()))
    for fold, model in models.items():
        write_network(model.head, OUTPUTS, find_folder(work, fold) / MODEL_FILES[0], model.blocks)


def calibrate(samples: list[Sample], work: Path) -> None:
    """Give each fold's network a calibration from the other folds, and the mean one from all."""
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
    teach(data, samples, work)
    calibrate(samples, work)
    for name in MODEL_FILES:
        shutil.copyfile(find_folder(work, NEVER_TRAINED_ON) / name, MODEL_FOLDER / name)


if __name__ == "__main__":
    rebuild(*read_folders(__doc__))
