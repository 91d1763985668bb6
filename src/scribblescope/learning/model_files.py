"""Model files: a zip of one JSON description and arrays of numbers. Nothing in one is code."""

import io
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from math import prod
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from scribblescope.core.errors import InputError
from scribblescope.core.files import replacing
from scribblescope.learning.method import Method, State
from scribblescope.learning.networks import StoredNetwork

FORMAT = "scribblescope-model"
FORMAT_VERSION = 1
MAX_UNPACKED_BYTES = 2_000_000_000
_MAX_DESCRIPTION_BYTES = 1_000_000
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError),
    *(AttributeError, LookupError, TypeError, ValueError),
)


@dataclass(frozen=True)
class ModelFile:
    method: Method
    description: dict[str, Any]


def save_model(path: Path, task: str, method: Method, data: dict[str, Any]) -> None:
    """Save a fitted method with `data`, a summary of what it learned from."""
    description = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "scribblescope_version": version("scribblescope"),
        "task": task,
        "method": method.name,
        "settings": method.get_params() | method.chosen_,
        "classes": method.classes_.tolist(),
        "temperature": method.temperature_,
        "fed_by": method.fed_by(),
        "holds_samples": method.holds_samples,
        "data": data,
    }
    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("model.json", orjson.dumps(description, option=orjson.OPT_INDENT_2))
        for name, value in method.state_.items():
            if isinstance(value, np.ndarray):
                with archive.open(f"{name}.npy", "w", force_zip64=True) as stream:
                    np.save(stream, value, allow_pickle=False)
            else:
                archive.writestr(f"{name}.onnx", value.onnx)


def is_model_file(path: Path) -> bool:
    return zipfile.is_zipfile(path) and zipfile.Path(path, "model.json").exists()


def load_model(
    path: Path, task: str, find_method: Callable[[str], type[Method]], probe: Any
) -> ModelFile:
    """Open a model, and try it on the sample `probe` so that damage shows here and not later."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(f"the model unpacks to over {MAX_UNPACKED_BYTES // 10**9} GB")
            with archive.open("model.json") as stream:
                description = orjson.loads(stream.read(_MAX_DESCRIPTION_BYTES))
            _check(description, task)
            method = find_method(description["method"])(**description["settings"])
            method.check_ranges()
            method.state_ = _read_state(archive)
        method.classes_ = np.array(description["classes"], dtype=np.int64)
        method.temperature_, method.chosen_ = float(description["temperature"]), {}
        answer = method.predict_proba([probe])
        sound = np.isfinite(answer).all() and method.temperature_ > 0
        if not sound or answer.shape != (1, len(method.classes_)):
            raise ValueError("its parts do not fit together")
    except InputError as error:
        raise error.at(str(path)) from None
    except OSError as error:
        raise InputError(error.strerror or str(error), str(path)) from None
    except _DAMAGE as error:
        cause = f"not a scribblescope model, or a damaged one ({error})"
        raise InputError(cause, str(path)) from None
    return ModelFile(method, description)


def _check(description: dict[str, Any], task: str) -> None:
    if description["format"] != FORMAT:
        raise InputError("not a scribblescope model")
    if description["format_version"] > FORMAT_VERSION:
        raise InputError("a newer scribblescope made this model; upgrade to use it")
    if description["task"] != task:
        raise InputError(f"this model is for {description['task']}, not {task}")


def _read_state(archive: zipfile.ZipFile) -> State:
    state: State = {}
    for part in archive.infolist():
        name, _, kind = part.filename.rpartition(".")
        if kind in ("npy", "onnx"):
            with archive.open(part) as stream:
                data = stream.read(part.file_size)
            state[name] = _read_array(data) if kind == "npy" else StoredNetwork(data)
    return state


def _read_array(data: bytes) -> np.ndarray:
    """Read from the bytes in hand, since `np.load` allocates whatever a header claims."""
    stream = io.BytesIO(data)
    np.lib.format.read_magic(stream)
    shape, by_columns, dtype = np.lib.format.read_array_header_1_0(stream)
    if dtype.kind not in "biuf":
        raise ValueError("an array holds something other than numbers")
    values = np.frombuffer(data, dtype, prod(shape), stream.tell())
    return values.reshape(shape, order="F" if by_columns else "C")
