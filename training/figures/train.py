"""Rebuild the shipped figure model: python -m training.figures.train DATA WORK

One head is trained for each fold, on the other folds. Each is saved under WORK with a calibration
that never saw its fold, for `training.figures.measure`. The shipped model is their mean.
"""

import argparse
import hashlib
from pathlib import Path

import cv2
import numpy as np
import orjson
import torch

from scribblescope.core.arrays import Floats
from scribblescope.figures.scorer import MODEL_FOLDER
from scribblescope.pages.backbone import GRAPH, Backbone
from scribblescope.pages.download import download_backbone
from training.figures.cache import fill_cache, plan_views
from training.figures.calibration import fit_calibration
from training.figures.data import Sample, load_samples
from training.figures.examples import Example, load_example
from training.figures.fitting import fit, predict, start_head
from training.figures.graph import write_backbone_graph
from training.figures.head import Head, export_heads


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with person.csv and not_person.csv")
    parser.add_argument(
        "work", type=Path, help="a folder for features (2 GB) and the folds' models"
    )
    parser.add_argument("--output", type=Path, default=MODEL_FOLDER)
    parser.add_argument("--rounds", type=int, default=2, help="helpings of altered drawings")
    parser.add_argument("--first-steps", type=int, default=500, help="on generated figures")
    parser.add_argument("--steps", type=int, default=550, help="for each fold")
    parser.add_argument(
        "--threads", type=int, default=1, help="more are faster, but round differently"
    )
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)

    weights = download_backbone()
    write_backbone_graph(weights, GRAPH)
    samples = load_samples(options.data)
    views = list(plan_views(samples, options.rounds))
    cache = options.work / f"views-{options.seed}"
    fill_cache(views, samples, Backbone(weights), cache, seed=options.seed, threads=options.threads)
    examples = [load_example(view, samples, cache) for view in views]

    generated = [example for example in examples if example.sample is None]
    torch.manual_seed(options.seed)
    first = fit(
        start_head(generated), generated, steps=options.first_steps, rate=4e-3, seed=options.seed
    )
    heads = {}
    for fold in sorted({sample.fold for sample in samples}):
        known = [e for e in examples if e.sample is None or e.sample.fold != fold]
        heads[fold] = fit(first, known, steps=options.steps, rate=3e-3, seed=options.seed + fold)
    save_models(heads, examples, options.work, options.output)


def save_models(heads: dict[int, Head], examples: list[Example], work: Path, output: Path) -> None:
    """Calibrate and write each fold's model, and the shipped one."""
    held_out: dict[int, tuple[dict[str, Floats], list[Sample]]] = {}
    for fold, head in heads.items():
        own = [e for e in examples if e.view.kind == "plain" and e.sample and e.sample.fold == fold]
        held_out[fold] = predict(head, own), [e.sample for e in own if e.sample]

    def save(members: list[Head], folds: list[int], folder: Path) -> None:
        export_heads(members, folder / "head.onnx")
        version = hashlib.sha256((folder / "head.onnx").read_bytes()).hexdigest()[:8]
        answers, samples = zip(*(held_out[fold] for fold in folds), strict=True)
        outputs = {name: np.concatenate([a[name] for a in answers]) for name in answers[0]}
        calibration = fit_calibration(
            outputs, [s for own in samples for s in own], f"figures-{version}"
        )
        (folder / "calibration.json").write_bytes(
            orjson.dumps(calibration, option=orjson.OPT_APPEND_NEWLINE)
        )

    for fold, head in heads.items():
        save([head], [other for other in heads if other != fold], work / f"fold-{fold}")
    save(list(heads.values()), list(heads), output)


if __name__ == "__main__":
    main()
