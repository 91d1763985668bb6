"""Rebuild the shipped stroke classifier.

    python -m training.scribbles.train DATA WORK

DATA holds strokes/. WORK keeps a checkpoint of each stage, so a stopped run resumes. The first two
stages see no stroke from any fold's drawings or children, so all the folds can start from them.
"""

import argparse
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
import torch

from scribblescope.core.arrays import Floats, Ints
from scribblescope.core.files import replacing
from scribblescope.core.progress import showing_progress
from scribblescope.ink.geometry import Polyline as Outlines
from scribblescope.learning.networks import TrainedNetwork, seeded
from scribblescope.learning.probabilities import fit_temperature, softmax
from scribblescope.scribbles import lessons
from scribblescope.scribbles.classifier import MODEL_FOLDER, Classifier
from scribblescope.scribbles.lessons import Pool
from scribblescope.scribbles.networks import Networks
from scribblescope.scribbles.shapes import COMPOUND, POINTS, is_plain, pose
from training.scribbles.data import FOLDS, NO_FOLD, Strokes, load_strokes
from training.scribbles.eight_bits import WEIGHTS_FILE, choose_examples, write_networks
from training.scribbles.glance import GlanceNetwork

SEED = 20


class Training:
    def __init__(self, data: Path, work: Path) -> None:
        self.work = work
        self.labelled, self.voted, self.unlabelled = load_strokes(data)

    @cached_property
    def generated(self) -> Pool:
        return lessons.generated(60_000, _rng(1))

    @cached_property
    def pools(self) -> list[tuple[Pool, Ints]]:
        """The labelled, voted and unlabelled strokes with their copies, and each one's fold."""
        sets = ((self.labelled, 30), (self.voted, 20), (self.unlabelled, 1))
        return [_vary(strokes, copies) for strokes, copies in sets]

    @cached_property
    def taught(self) -> Networks:
        """Stage 1: generated strokes, then the voted strokes that are in no fold."""

        def learn(networks: Networks, rng: np.random.Generator) -> None:
            voted = _within(self.pools[1], [NO_FOLD]).balanced(0.4)
            _teach(networks, [(self.generated, 64)], (1500, 700), 4e-3, rng)
            _teach(networks, [(voted, 46), (self.generated, 18)], (3000, 2400), 3e-3, rng)

        return self._stage("taught", 2, Networks, learn)

    @cached_property
    def guessed(self) -> tuple[Pool, Ints]:
        pool, folds = self._guess(self.taught)
        # Most real strokes are plain lines and arcs, which have little left to teach.
        doubt = 1.25 - pool.targets.max(axis=1)
        return replace(pool, weights=np.sqrt(doubt)).balanced(0.65), folds

    def _guess(self, networks: Networks) -> tuple[Pool, Ints]:
        """The unlabelled strokes, with what both networks together make of each."""
        pool, folds = self.pools[2]
        logits = _consult(networks, pool.outlines[: len(self.unlabelled.paths)])
        targets = np.tile(softmax(logits / 0.7).astype(np.float32), (2, 1))
        return Pool(pool.outlines, targets, np.ones(len(targets))), folds

    @cached_property
    def practised(self) -> Networks:
        """Stage 2: each network learns the pair's answers on the unlabelled strokes in no fold."""

        def learn(networks: Networks, rng: np.random.Generator) -> None:
            voted = _within(self.pools[1], [NO_FOLD]).balanced(0.4)
            joined = [lessons.compounds(pool, 8000, rng) for pool in (voted, self.generated)]
            mix = [(_within(self.guessed, [NO_FOLD]), 36), (voted, 14), (self.generated, 9)]
            _teach(networks, [*mix, (joined[0], 3), (joined[1], 2)], (9000, 4500), 3e-3, rng)

        return self._stage("practised", 3, lambda: deepcopy(self.taught), learn)

    @cached_property
    def glance(self) -> bytes:
        """The quick network learns that pair's answers, on the plain strokes in no fold."""
        checkpoint = self.work / "glance.onnx"
        if not checkpoint.exists():
            real = (self._guess(self.practised), self.pools[1])
            pools = (*(_within(tagged, [NO_FOLD]) for tagged in real), self.generated)
            plain = [pool.where(is_plain(pool.outlines, margin=2)) for pool in pools]
            with seeded(SEED):
                network = GlanceNetwork()
                mix = list(zip(plain, (192, 24, 40), strict=True))
                lessons.teach(network, mix, 9000, rate=3e-3, rng=_rng(0))
            with replacing(checkpoint) as scratch:
                scratch.write_bytes(TrainedNetwork(network, (2, POINTS)).onnx)
        return checkpoint.read_bytes()

    def finished(self, test_fold: int | None) -> Networks:
        """Stage 3: add the labelled strokes, and all else, of every fold but one."""

        def learn(networks: Networks, rng: np.random.Generator) -> None:
            folds = [NO_FOLD, *(fold for fold in FOLDS if fold != test_fold)]
            labelled = _within(self.pools[0], folds).balanced(0.25)
            mix = [
                (labelled, 28),
                (_within(self.pools[1], folds).balanced(0.4), 14),
                (_within(self.guessed, folds), 10),
                (self.generated, 8),
                (lessons.compounds(labelled, 4000, rng), 4),
            ]
            _teach(networks, mix, (1200, 700), 1.2e-3, rng)

        name = "all" if test_fold is None else f"fold{test_fold}"
        number = 9 if test_fold is None else 4 + test_fold
        return self._stage(name, number, lambda: deepcopy(self.practised), learn)

    def _stage(
        self,
        name: str,
        number: int,
        start: Callable[[], Networks],
        learn: Callable[[Networks, np.random.Generator], None],
    ) -> Networks:
        checkpoint = self.work / f"{name}.safetensors"
        if not checkpoint.exists():
            with seeded(SEED + number):
                networks = start()
                print(f"Stage {name}", flush=True)
                learn(networks, _rng(number))
            with replacing(checkpoint) as scratch:
                scratch.write_bytes(networks.to_bytes())
        return Networks.load(checkpoint)


def _rng(number: int) -> np.random.Generator:
    return np.random.default_rng([SEED, number])


def _vary(strokes: Strokes, copies: int) -> tuple[Pool, Ints]:
    pool = lessons.varied(strokes.paths, strokes.targets, copies, _rng(100 + copies))
    weights = pool.weights * np.tile(strokes.weights, copies + 1)
    return replace(pool, weights=weights), np.tile(strokes.folds, copies + 1)


def _within(tagged: tuple[Pool, Ints], folds: Sequence[int]) -> Pool:
    return tagged[0].where(np.isin(tagged[1], folds))


def _teach(
    networks: Networks,
    mix: Sequence[tuple[Pool, int]],
    steps: tuple[int, int],
    rate: float,
    rng: np.random.Generator,
) -> None:
    for network, count in zip(networks.children(), steps, strict=True):
        lessons.teach(network, mix, count, rate=rate, rng=rng)


def _consult(networks: Networks, outlines: Outlines) -> Floats:
    """The mean logits of both networks, the path being followed both ways."""
    pair = networks.classifier()
    return np.concatenate(
        [
            (pair.path(posed) + pair.path(-posed[:, :, ::-1])) / 4 + pair.picture(posed) / 2
            for posed in map(pose, np.array_split(outlines, len(outlines) // 64))
        ]
    )


def _held_out_scores(networks: Networks, outlines: Outlines) -> Floats:
    shapes = networks.classifier().judge(outlines)
    shapes[:, 0] += shapes[:, COMPOUND]
    return np.log(shapes[:, :COMPOUND])


def _cool(networks: Networks, temperature: float) -> Networks:
    for network in networks.children():
        for values in network.head[-1].parameters():
            values.data /= temperature
    return networks


def _save(networks: Networks, glance: bytes, examples: Floats, folder: Path) -> str:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / WEIGHTS_FILE).write_bytes(networks.to_bytes())
    write_networks(networks, examples, folder)
    (folder / "glance.onnx").write_bytes(glance)
    return Classifier.load(folder).version


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--output", type=Path, default=MODEL_FOLDER)
    arguments = parser.parse_args()
    torch.set_flush_denormal(True)
    training = Training(arguments.data, arguments.work)
    with showing_progress():
        glance = training.glance
        by_fold = [training.finished(fold) for fold in FOLDS]
        final = training.finished(None)

    labelled, examples = training.labelled, choose_examples(training.unlabelled)
    outlines = lessons.outlines_of(labelled.paths)
    scores = np.empty((len(outlines), COMPOUND))
    for fold, networks in enumerate(by_fold):
        scores[labelled.folds == fold] = _held_out_scores(
            networks, outlines[labelled.folds == fold]
        )
    shapes = labelled.targets.argmax(axis=1)
    for fold, networks in enumerate(by_fold):  # for `evaluate`: each calibrated on the other folds
        others = labelled.folds != fold
        temperature = fit_temperature(scores[others], shapes[others])
        _save(_cool(networks, temperature), glance, examples, arguments.work / f"fold{fold}")
    temperature = fit_temperature(scores, shapes)
    version = _save(_cool(final, temperature), glance, examples, arguments.output)
    print(f"Wrote {version}, at temperature {temperature:.2f}")


if __name__ == "__main__":
    main()
