"""The models that a study has pinned.

Their weights are copied into the study file, so a newer scribblescope goes on using them. Each
is kept with its answer to a fixed input; if newer code changes that answer, it is not used.
"""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import orjson

from scribblescope.core.errors import InputError, ScribblescopeError
from scribblescope.core.wording import text
from scribblescope.figures.result import FigureScore
from scribblescope.figures.scorer import MODEL_FOLDER, Scorer
from scribblescope.ink.model import Drawing, Stroke
from scribblescope.learning.networks import StoredNetwork
from scribblescope.pages.download import backbone_is_present
from scribblescope.pages.model import Page
from scribblescope.scribbles import classifier
from scribblescope.study.store.database import Record, Study

if TYPE_CHECKING:
    from scribblescope.figures.methods.trained import FigureModel

Task = Literal["scribbles", "figures"]
Files = dict[str, bytes]

TASKS: tuple[Task, ...] = ("scribbles", "figures")
SOFTWARE = version("scribblescope")
TUNED_FILE = "tuned.model"

_INSTALLED = {
    "scribbles": (classifier.MODEL_FOLDER, ("path.onnx", "picture.onnx", "glance.onnx")),
    "figures": (MODEL_FOLDER, ("head.onnx", "calibration.json")),
}
# Summed over the probe's probabilities. Processors differ a little in their rounding.
_DRIFT = {"scribbles": 0.2, "figures": 2.0}


class DriftError(ScribblescopeError):
    """This release no longer gets from a stored model the answers that it used to give."""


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
class _Stored:
    """A model as the key of a cache, which studies with the same model share."""

    task: Task
    digest: str
    probe: str
    study: Study = field(compare=False)
    row: Record = field(compare=False)


def stroke_model(study: Study) -> tuple[classifier.Classifier, str]:
    """Give the pinned classifier and its version. The first use pins the installed one."""
    row = pinned_model(study, "scribbles") or _pin_first(study, "scribbles")
    return open_model(study, row), row["version"]


def figure_model(study: Study) -> FigureScorer:
    row = pinned_model(study, "figures") or _pin_first(study, "figures")
    scorer: FigureScorer = open_model(study, row)
    return replace(scorer, version=row["version"])


def pinned_model(study: Study, task: Task) -> Record | None:
    found = study.rows("SELECT * FROM models WHERE task = ? AND pinned", task)
    return found[0] if found else None


def list_models(study: Study, task: Task) -> list[Record]:
    rows = study.rows("SELECT * FROM models WHERE task = ? ORDER BY pinned DESC, id DESC", task)
    return [row | {"trial": row["trial"] and orjson.loads(row["trial"])} for row in rows]


def learned_from(study: Study, task: Task) -> dict[str, set[int]]:
    """Give, by version, the children whose labels each fine-tuned model was trained on."""
    tuned = (row for row in list_models(study, task) if row["trial"])
    return {row["version"]: set(row["trial"]["learned_from"]) for row in tuned}


def open_model(study: Study, row: Record) -> Any:
    model = _open(_Stored(row["task"], row["digest"], row["probe"], study, row))
    if model is None:
        raise DriftError(text("model.drifted", version=row["version"]))
    return model


def stored_files(study: Study, model_id: int) -> Files:
    rows = study.rows("SELECT name, content FROM model_files WHERE model_id = ?", model_id)
    return {row["name"]: row["content"] for row in rows}


def installed_files(task: Task) -> Files:
    folder, names = _INSTALLED[task]
    return {name: (folder / name).read_bytes() for name in names}


def is_installed(row: Record) -> bool:
    return bool(row["digest"] == _digest(installed_files(row["task"])))


def store_model(study: Study, task: Task, files: Files, trial: Record | None = None) -> int:
    """Put a model in the study without using it yet, and give its id."""
    digest = _digest(files)
    model, answers = _load(task, digest, _Content(files))
    with study.transaction():
        same = study.rows("SELECT * FROM models WHERE digest = ?", digest)
        for row in same:
            if _agrees(task, answers, row["probe"]):
                return int(row["id"])
        name = f"{task}-tuned-{digest[:10]}" if trial else model.version
        if study.value("SELECT 1 FROM models WHERE version = ?", name):
            name += f".{study.value('SELECT max(id) FROM models') + 1}"
        model_id = study.insert(
            "models",
            task=task,
            version=name,
            digest=digest,
            probe=orjson.dumps(answers).decode(),
            trial=trial and orjson.dumps(trial).decode(),
        )
        for file, content in files.items():
            study.insert("model_files", model_id=model_id, name=file, content=content)
    return model_id


def adopt_model(study: Study, model_id: int) -> None:
    """Pin a stored model, and queue everything to be read again. The old answers are kept."""
    row = study.row("SELECT * FROM models WHERE id = ?", model_id)
    open_model(study, row)
    if row["pinned"]:
        return
    with study.transaction():
        study.run("UPDATE models SET pinned = (id = ?) WHERE task = ?", model_id, row["task"])
        if row["task"] == "scribbles":
            study.run("UPDATE drawings SET reclassify = 1 WHERE kind != 'picture'")
        else:
            # The new revision voids an answer that the old model is working on just now.
            study.run(
                "UPDATE drawings SET scoring = 'waiting', revision = revision + 1"
                " WHERE scoring NOT NULL"
            )


def discard_model(study: Study, model_id: int) -> None:
    """Remove a model that is not in use. Answers that it gave stay, under its version."""
    study.run("DELETE FROM models WHERE id = ? AND NOT pinned", model_id)


def count_pending(study: Study, task: Task) -> int:
    """Count the drawings that the pinned model has yet to read."""
    pending = "reclassify" if task == "scribbles" else "scoring = 'waiting'"
    return int(study.value(f"SELECT count(*) FROM drawings WHERE {pending}"))


def _pin_first(study: Study, task: Task) -> Record:
    model_id = store_model(study, task, installed_files(task))
    with study.transaction():
        if not pinned_model(study, task):
            study.update("models", model_id, pinned=1)
        return study.row("SELECT * FROM models WHERE task = ? AND pinned", task)


@dataclass(frozen=True)
class _Content:
    files: Files = field(compare=False)


@lru_cache(maxsize=4)
def _open(stored: _Stored) -> Any:
    files = stored_files(stored.study, stored.row["id"])
    model, answers = _load(stored.task, _digest(files), _Content(files))
    return model if _agrees(stored.task, answers, stored.probe) else None


@lru_cache(maxsize=4)
def _load(task: Task, digest: str, content: _Content) -> tuple[Any, list[float]]:
    """Give a model and its answers to the probe. `digest` stands for the content in the cache."""
    files = content.files
    if task == "scribbles":
        graphs = {name.removesuffix(".onnx"): StoredNetwork(files[name]) for name in files}
        strokes = classifier.Classifier(**graphs)
        return strokes, strokes.probabilities([_probe()]).ravel().tolist()
    if not backbone_is_present():
        raise InputError(text("model.no_backbone"))
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name in {*_INSTALLED[task][1], TUNED_FILE} & set(files):
            (folder / name).write_bytes(files[name])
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


def _agrees(task: Task, answers: list[float], probe: str) -> bool:
    then = np.array(orjson.loads(probe), float)
    return len(then) == len(answers) and np.abs(then - answers).sum() < _DRIFT[task]


def _digest(files: Files) -> str:
    return sha256(b"".join(files[name] for name in sorted(files))).hexdigest()
