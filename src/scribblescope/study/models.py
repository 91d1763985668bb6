"""The models that a study has pinned.

Their weights are copied into the study file, so a newer scribblescope goes on using them. Each
is kept with its answer to a fixed input; if newer code changes that answer, it is not used.
"""

from copy import copy
from dataclasses import dataclass, field, replace
from functools import lru_cache
from importlib.metadata import version
from typing import Any

import orjson

from scribblescope.core.errors import InputError, ScribblescopeError
from scribblescope.core.tasks import RatedTask
from scribblescope.core.wording import text
from scribblescope.pages.download import BackboneError, backbone_is_present
from scribblescope.scribbles import classifier
from scribblescope.stages.stager import Stager
from scribblescope.study.store.answers import OF_DRAWINGS
from scribblescope.study.store.database import Study
from scribblescope.study.store.rows import (
    ModelRow,
    Trial,
)
from scribblescope.study.weights import (
    FigureScorer,
    Files,
    agrees,
    digest_of,
    installed_files,
    load_weights,
)

SOFTWARE = version("scribblescope")


class DriftError(ScribblescopeError):
    """This release no longer gets from a stored model the answers that it used to give."""


@dataclass(frozen=True)
class _Stored:
    """A model as the key of a cache, which studies with the same model share."""

    task: RatedTask
    digest: str
    probe: str
    study: Study = field(compare=False)
    row: ModelRow = field(compare=False)


def stroke_model(study: Study) -> tuple[classifier.Classifier, str]:
    """Give the pinned classifier and its version. The first use pins the installed one."""
    row = pinned_model(study, "scribbles") or _pin_first(study, "scribbles")
    return open_model(study, row), row["version"]


def figure_model(study: Study) -> FigureScorer:
    row = pinned_model(study, "figures") or _pin_first(study, "figures")
    scorer: FigureScorer = open_model(study, row)
    return replace(scorer, version=row["version"])


def stage_model(study: Study) -> Stager:
    """Give the pinned stager. A study holds none until its first free drawing is read."""
    row = pinned_model(study, "stages") or _pin_first(study, "stages")
    stager: Stager = copy(open_model(study, row))
    stager.version = row["version"]
    return stager


def pinned_model(study: Study, task: RatedTask) -> ModelRow | None:
    found = _select(study, "task = ? AND pinned", task)
    return found[0] if found else None


def pinned_version(study: Study, task: RatedTask) -> str | None:
    row = pinned_model(study, task)
    return row["version"] if row else None


def list_models(study: Study, task: RatedTask) -> list[ModelRow]:
    return _select(study, "task = ? ORDER BY pinned DESC, id DESC", task)


def learned_from(study: Study, task: RatedTask) -> dict[str, set[int]]:
    """Give, by version, the children whose labels each fine-tuned model was trained on."""
    trials = {row["version"]: row["trial"] for row in list_models(study, task)}
    return {version: set(trial["learned_from"]) for version, trial in trials.items() if trial}


def open_model(study: Study, row: ModelRow) -> Any:
    _require_backbone(row["task"])
    model = _open(_Stored(row["task"], row["digest"], row["probe"], study, row))
    if model is None:
        raise DriftError(text("model.drifted", version=row["version"]))
    return model


def stored_files(study: Study, model_id: int) -> Files:
    rows = study.rows("SELECT name, content FROM model_files WHERE model_id = ?", model_id)
    return {row["name"]: row["content"] for row in rows}


def is_installed(row: ModelRow) -> bool:
    return row["digest"] == digest_of(installed_files(row["task"]))


def store_model(study: Study, task: RatedTask, files: Files, trial: Trial | None = None) -> int:
    """Put a model in the study without using it yet, and give its id."""
    _require_backbone(task)
    digest = digest_of(files)
    model, answers = load_weights(task, files)
    with study.transaction():
        same = study.rows("SELECT * FROM models WHERE digest = ?", digest)
        for row in same:
            if agrees(task, answers, row["probe"]):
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
    row = study.one(ModelRow, "SELECT * FROM models WHERE id = ?", model_id)
    open_model(study, row)
    if row["pinned"]:
        return
    with study.transaction():
        study.run("UPDATE models SET pinned = (id = ?) WHERE task = ?", model_id, row["task"])
        if row["task"] == "scribbles":
            study.run("UPDATE drawings SET reclassify = 1 WHERE kind != 'picture'")
        else:
            # The new revision voids an answer that the old model is working on just now.
            queue = OF_DRAWINGS[row["task"]].queue
            study.run(
                f"UPDATE drawings SET {queue} = 'waiting', revision = revision + 1"
                f" WHERE {queue} NOT NULL"
            )


def discard_model(study: Study, model_id: int) -> None:
    """Remove a model that is not in use. Answers that it gave stay, under its version."""
    study.run("DELETE FROM models WHERE id = ? AND NOT pinned", model_id)


def count_pending(study: Study, task: RatedTask) -> int:
    """Count the drawings that the pinned model has yet to read."""
    pending = "reclassify" if task == "scribbles" else f"{OF_DRAWINGS[task].queue} = 'waiting'"
    return int(study.value(f"SELECT count(*) FROM drawings WHERE {pending}"))


def _select(study: Study, where: str, task: RatedTask) -> list[ModelRow]:
    rows = study.select(ModelRow, f"SELECT * FROM models WHERE {where}", task)
    return [row | {"trial": orjson.loads(str(row["trial"] or "null"))} for row in rows]


def _pin_first(study: Study, task: RatedTask) -> ModelRow:
    model_id = store_model(study, task, installed_files(task))
    with study.transaction():
        if not pinned_model(study, task):
            study.update("models", model_id, pinned=1)
        return _select(study, "task = ? AND pinned", task)[0]


def _require_backbone(task: RatedTask) -> None:
    if task != "scribbles" and not backbone_is_present():
        raise InputError(text("model.no_backbone"))


@lru_cache(maxsize=4)
def _open(stored: _Stored) -> Any:
    """Give the model, or None if this release gets other answers from its files, or none."""
    files = stored_files(stored.study, stored.row["id"])
    try:
        model, answers = load_weights(stored.task, files)
    except (BackboneError, MemoryError):
        raise
    except Exception:  # another release's files can fail to fit in any way
        return None
    return model if agrees(stored.task, answers, stored.probe) else None
