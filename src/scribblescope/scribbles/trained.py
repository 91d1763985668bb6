"""A model that a user trained, in the form that `classify` takes."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np

from scribblescope.core.arrays import Floats
from scribblescope.core.errors import InputError
from scribblescope.ink.dots import sizes_in_dots, split_strokes
from scribblescope.ink.geometry import Paths
from scribblescope.ink.model import Drawing
from scribblescope.learning.method import check_fitted
from scribblescope.learning.model_files import load_model
from scribblescope.scribbles.classifier import StrokeModel
from scribblescope.scribbles.evidence import shipped_weights, temper
from scribblescope.scribbles.kellogg import CLASSES
from scribblescope.scribbles.methods import METHODS
from scribblescope.scribbles.methods.base import StrokeMethod
from scribblescope.scribbles.methods.fine_tuned import FineTuned


@dataclass(frozen=True)
class _Trained:
    method: Any
    version: str

    def probabilities(self, drawings: Sequence[Drawing]) -> Floats:
        singles = [single for drawing in drawings for single in split_strokes(drawing)]
        result = np.zeros((len(singles), len(CLASSES)))
        if not singles:
            return result
        result[:, np.asarray(self.method.classes_, int)] = self.method.predict_proba(singles)
        paths = Paths.of_strokes([single.strokes[0] for single in singles])
        weights = (
            self.method.evidence() if isinstance(self.method, StrokeMethod) else shipped_weights()
        )
        return temper(result, paths, sizes_in_dots(singles, paths), weights)


def load_stroke_model(path: str | os.PathLike[str]) -> StrokeModel:
    """Open a model file that `train scribbles` made, once for many calls.

    Args:
        path: The model file. Nothing in it is unpickled or imported.

    Example:
        >>> classify(drawings, model=load_stroke_model("mine.model"))
    """
    file = Path(path)
    method = load_model(file, "scribbles", METHODS.find, probe=[(0, 0), (40, 90)]).method
    try:
        return wrap_method(method, f"{method.name}-{sha256(file.read_bytes()).hexdigest()[:10]}")
    except InputError as error:
        raise error.at(str(file)) from None


def wrap_method(method: Any, version: str = "unsaved") -> StrokeModel:
    """Make a model of any fitted classifier whose samples are strokes."""
    check_fitted(method, range(len(CLASSES)), "Kellogg's numbers, 0 to 20")
    return method.classifier() if isinstance(method, FineTuned) else _Trained(method, version)
