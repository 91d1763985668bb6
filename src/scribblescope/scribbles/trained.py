"""A model that a user trained, in the form that `classify` takes."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

import numpy as np

from scribblescope.core.arrays import Floats
from scribblescope.core.errors import InputError
from scribblescope.ink.dots import split_strokes
from scribblescope.ink.model import Drawing
from scribblescope.learning.method import Method
from scribblescope.learning.model_files import load_model
from scribblescope.scribbles.classifier import StrokeModel
from scribblescope.scribbles.kellogg import CLASSES
from scribblescope.scribbles.methods import METHODS
from scribblescope.scribbles.methods.fine_tuned import FineTuned


@dataclass(frozen=True)
class _Trained:
    method: Method
    version: str

    def probabilities(self, drawings: Sequence[Drawing]) -> Floats:
        singles = [single for drawing in drawings for single in split_strokes(drawing)]
        result = np.zeros((len(singles), len(CLASSES)))
        result[:, self.method.classes_] = self.method.predict_proba(singles)
        return result


def load_stroke_model(path: str | os.PathLike[str]) -> StrokeModel:
    """Open a model file that `train scribbles` made."""
    file = Path(path)
    method = load_model(file, "scribbles", METHODS.find, probe=[(0, 0), (40, 90)]).method
    if not np.isin(method.classes_, range(len(CLASSES))).all():
        raise InputError("the model has classes that are not Kellogg's", str(file))
    if isinstance(method, FineTuned):
        return method.classifier()
    return _Trained(method, f"{method.name}-{sha256(file.read_bytes()).hexdigest()[:10]}")
