"""A model's files, and the model that they make.

Whenever files are loaded, the model answers a fixed input, the probe. A study keeps those answers,
and so can tell when newer code no longer reads the files as the older did.
"""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import numpy as np
import orjson

from scribblescope.core.tasks import RatedTask
from scribblescope.figures.result import FigureScore
from scribblescope.figures.scorer import MODEL_FILES, MODEL_FOLDER, Scorer
from scribblescope.ink.model import Drawing, Stroke
from scribblescope.pages.model import Page
from scribblescope.scribbles import classifier
from scribblescope.stages import stager

if TYPE_CHECKING:
    from scribblescope.figures.methods.trained import FigureModel

Files = dict[str, bytes]

TUNED_FILE = "tuned.model"

_INSTALLED = {
    "scribbles": [classifier.MODEL_FOLDER / name for name in classifier.MODEL_FILES],
    "figures": [MODEL_FOLDER / name for name in MODEL_FILES],
    "stages": [stager.FINDER, *(stager.MODEL_FOLDER / name for name in stager.MODEL_FILES)],
}
# Summed over the probe's probabilities. Processors differ a little in their rounding.
_DRIFT = {"scribbles": 0.2, "figures": 2.0, "stages": 0.4}


@dataclass(frozen=True)
class FigureScorer:
    base: Scorer
    tuned: "FigureModel | None"
    version: str

    def score_page(self, page: Page | Drawing, **framing: Any) -> FigureScore:
        result = self.base.score_page(page, **framing)
        result = self.tuned.rescore(result) if self.tuned else result
        return replace(result, model_version=self.version)


@dataclass(frozen=True)
class _Content:
    files: Files = field(compare=False)


def installed_files(task: RatedTask) -> Files:
    return {path.name: path.read_bytes() for path in _INSTALLED[task]}


def digest_of(files: Files) -> str:
    return sha256(b"".join(files[name] for name in sorted(files))).hexdigest()


def load_weights(task: RatedTask, files: Files) -> tuple[Any, list[float]]:
    """Give the model that the files make, and its answers to the probe."""
    return _load(task, digest_of(files), _Content(files))


def agrees(task: RatedTask, answers: list[float], probe: str) -> bool:
    """Tell whether answers to the probe are those that were stored, as JSON."""
    then = np.array(orjson.loads(probe), float)
    return len(then) == len(answers) and np.abs(then - answers).sum() < _DRIFT[task]


@lru_cache(maxsize=4)
def _load(task: RatedTask, digest: str, content: _Content) -> tuple[Any, list[float]]:
    """`digest` stands for the content in the cache."""
    files = content.files
    if task == "scribbles":
        strokes = classifier.Classifier.from_files(files)
        return strokes, strokes.probabilities([_probe()]).ravel().tolist()
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name in {*(path.name for path in _INSTALLED[task]), TUNED_FILE} & set(files):
            (folder / name).write_bytes(files[name])
        if task == "stages":
            stages = stager.Stager(model=folder, finder=folder / stager.FINDER.name)
            found = stages.stage_page(_probe(), rotation=0)
            return stages, [*found.probabilities, *found.kinds.values()]
        base, tuned = Scorer(model=folder), None
        if TUNED_FILE in files:
            from scribblescope.figures.methods.trained import load_figure_model

            tuned = load_figure_model(folder / TUNED_FILE)
    chances = base.score_page(_probe(), rotation=0).items
    return FigureScorer(base, tuned, base.version), list(chances.values())


def _probe() -> Drawing:
    """A plain figure, whose strokes are also of many classes."""
    u = np.linspace(0, 1, 80)
    turn = np.exp(2j * np.pi * u)
    paths = [200 + 110j + 65 * turn, 200 + 275j + 70 * turn.real + 100j * turn.imag]
    paths += [200 + 120j + 30 * turn[5:35], 150 + 45j + 100 * u + 12j * np.sin(30 * u)]
    for side in (-1, 1):
        paths += [200 + 25 * side + 95j + 9 * u * turn**3]
        paths += [200 + 230j + side * (62 + 100 * u) + 60j * u]
        paths += [200 + 367j + side * (30 + 15 * u + 40 * u**20) + 180j * np.minimum(u, 0.9)]
    return Drawing([Stroke(path.real, path.imag) for path in paths], canvas=(400, 600), units="px")
