"""Name strokes by Kellogg's classes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from hashlib import sha256
from os import PathLike
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

import numpy as np

from scribblescope.core.arrays import Floats, Ints
from scribblescope.core.parallel import map_in_threads
from scribblescope.ink.dots import sizes_in_dots
from scribblescope.ink.geometry import Paths, Polyline, arc_length, respace
from scribblescope.ink.inputs import InkLike, as_drawings
from scribblescope.ink.model import Drawing
from scribblescope.learning.networks import Network, StoredNetwork
from scribblescope.learning.probabilities import softmax
from scribblescope.scribbles.evidence import WEIGHTS_FILE, shipped_weights, temper
from scribblescope.scribbles.kellogg import CLASSES, DOT
from scribblescope.scribbles.results import OWN_MODEL_NOTE, UNSURE_BELOW, Prediction, Predictions
from scribblescope.scribbles.shapes import (
    SHAPES,
    dot_probability,
    is_plain,
    outline,
    pose,
    to_classes,
)

MODEL_FOLDER = Path(__file__).parent / "model"
MODEL_FILES = ("path.onnx", "picture.onnx", "glance.onnx", WEIGHTS_FILE.name)

_BATCH_STROKES = 1024
_BATCH_POINTS = 200_000
_BATCHES_WORTH_THREADS = 2
_CACHED_OUTLINES = 64  # what a large network makes of more no longer fits the processor's cache
_GLANCE_SURE = 0.9
_SECOND_LOOK_BELOW = 0.9
_LONGEST_OUTLINE = 170  # in mean radii: some 50 passes or 27 turns; more blur in one outline
_MOST_PIECES = 8


@runtime_checkable
class StrokeModel(Protocol):
    """The shipped classifier, or one that a user trained."""

    @property
    def version(self) -> str: ...

    def probabilities(self, drawings: Sequence[Drawing]) -> Floats:
        """(strokes, 21), for the strokes of all the drawings in order."""


@dataclass(frozen=True, eq=False)
class Classifier:
    """The shape networks, with the rules for slant and size around them."""

    path: Network
    picture: Network
    glance: Network | None = None
    """Answers for plain strokes, at a tenth of the path's cost. A fine-tuned pair goes without."""

    evidence: bytes | None = field(default_factory=shipped_weights)
    """The weights of the doubt in small and coarse strokes. A study's model of 0.1.0 has none."""

    @classmethod
    def load(cls, folder: Path) -> "Classifier":
        files = (folder / name for name in MODEL_FILES)
        return cls.from_files({file.name: file.read_bytes() for file in files if file.exists()})

    @classmethod
    def from_files(cls, files: Mapping[str, bytes]) -> "Classifier":
        path, picture, glance, evidence = MODEL_FILES
        quick = StoredNetwork(files[glance]) if glance in files else None
        return cls(
            StoredNetwork(files[path]), StoredNetwork(files[picture]), quick, files.get(evidence)
        )

    def to_files(self) -> dict[str, bytes]:
        contents = (
            self.path.onnx,
            self.picture.onnx,
            self.glance.onnx if self.glance else None,
            self.evidence,
        )
        return {name: own for name, own in zip(MODEL_FILES, contents, strict=True) if own}

    @cached_property
    def version(self) -> str:
        return f"scribbles-{sha256(b''.join(self.to_files().values())).hexdigest()[:10]}"

    def probabilities(self, drawings: Sequence[Drawing]) -> Floats:
        strokes = [stroke for drawing in drawings for stroke in drawing.strokes]
        if not strokes:
            return np.empty((0, len(CLASSES)))
        paths = Paths.of_strokes(strokes)
        sizes = sizes_in_dots(drawings, paths)
        return temper(self.judge_strokes(paths, sizes)[0], paths, sizes, self.evidence)

    def judge_strokes(self, paths: Paths, sizes: Floats) -> tuple[Floats, Floats]:
        """(paths, 21) by shape, slant and size in dots, however few points show the shape.

        The shapes' own probabilities come with them: (paths, shapes), all 0 for a certain dot.
        """

        def judge_part(part: Ints) -> tuple[Floats, Floats]:
            own, outlines = self.shapes(paths.take(part))
            return to_classes(own, outlines), own

        dot = dot_probability(sizes)
        classes, shapes = np.zeros((len(sizes), len(CLASSES))), np.zeros((len(sizes), len(SHAPES)))
        shaped = np.flatnonzero(dot < 1 - 1e-9)
        parts = [shaped[part] for part in _split_batches(paths.counts[shaped].tolist())]
        spread = map_in_threads if len(parts) > _BATCHES_WORTH_THREADS else map
        for part, answer in zip(parts, spread(judge_part, parts), strict=True):
            classes[part], shapes[part] = answer
        classes *= 1 - dot[:, None]
        classes[:, DOT] = dot
        return classes, shapes

    def shapes(self, paths: Paths) -> tuple[Floats, Polyline]:
        """The probability of each shape, (paths, shapes), and the outlines that were judged."""
        outlines = outline(paths)
        result = self.judge(outlines)
        for index, pieces in _cut_long(paths):
            piece_outlines = outline(pieces)
            result[index] = self.judge(piece_outlines).mean(axis=0)
            outlines[index] = piece_outlines[len(piece_outlines) // 2]
        return result, outlines

    def judge(self, outlines: Polyline, *, second_look: bool = True) -> Floats:
        """Glance at each outline. While in doubt, follow its path, then look at its picture."""
        posed = pose(outlines)
        logits = np.zeros((len(posed), len(SHAPES)), dtype=np.float32)
        if self.glance and (plain := is_plain(outlines)).any():
            logits[plain] = self.glance(posed[plain])
        glanced = softmax(logits)
        if (doubtful := glanced.max(axis=1) < _GLANCE_SURE).any():
            logits[doubtful] = _consult(self.path, posed[doubtful])
        followed = softmax(logits)
        doubtful &= followed.max(axis=1) < _SECOND_LOOK_BELOW
        doubtful &= np.minimum(glanced, followed).max(axis=1) < UNSURE_BELOW  # unless both agree
        if second_look and doubtful.any():
            logits[doubtful] = (logits[doubtful] + _consult(self.picture, posed[doubtful])) / 2
        return softmax(logits)


@cache
def default_classifier() -> Classifier:
    return Classifier.load(MODEL_FOLDER)


def as_stroke_model(model: Any) -> StrokeModel:
    """The model that a caller's `model=` stands for."""
    if model is None:
        return default_classifier()
    if isinstance(model, StrokeModel):
        return model
    from scribblescope.scribbles.trained import load_stroke_model, wrap_method

    return load_stroke_model(model) if isinstance(model, str | PathLike) else wrap_method(model)


def classify(strokes: InkLike, *, model: Any = None) -> Predictions:
    """Name each stroke as one of Kellogg's 20 basic scribbles, or as class 0 for none of them.

    Args:
        strokes: A Drawing or several, or the strokes of one drawing, each a Stroke or an array of
            (points, 2), with y down. Pass whole drawings where you have them: their canvas and
            units size a dot.
        model: Your own model: a classifier fitted on strokes and Kellogg's numbers, a model
            file's path, or what `load_stroke_model` gave.

    Returns:
        A `Prediction` for each stroke, in order.

    Example:
        >>> classify([[(10, 10), (12, 200)]])[0].class_name
        'Single vertical line'
    """
    drawings = as_drawings(strokes)
    return name_strokes(as_stroke_model(model).probabilities(drawings), drawings, model)


def name_strokes(probabilities: Floats, drawings: Sequence[Drawing], model: Any) -> Predictions:
    """The result for a model's (strokes, 21), with the caveat that fits a caller's `model=`."""
    found = Predictions(to_predictions(probabilities), drawings)
    if model is not None:
        found.caveat = OWN_MODEL_NOTE
    return found


def to_predictions(probabilities: Floats) -> list[Prediction]:
    rows, rest = np.arange(len(probabilities)), probabilities.copy()
    first = rest.argmax(axis=1)
    rest[rows, first] = -1
    second = rest.argmax(axis=1)
    fields = (first, probabilities[rows, first], second, probabilities[rows, second])
    return list(map(Prediction, *(values.tolist() for values in fields), probabilities))


def _consult(network: Network, posed: Floats) -> Floats:
    starts = range(0, len(posed), _CACHED_OUTLINES)
    return np.concatenate([network(posed[at : at + _CACHED_OUTLINES]) for at in starts])


def _split_batches(counts: Iterable[int]) -> Iterator[slice]:
    """Batches that are worth a call of each network, and take little memory."""
    start = stop = points = 0
    for stop, count in enumerate(counts, 1):
        points += count
        if stop - start == _BATCH_STROKES or points > _BATCH_POINTS:
            yield slice(start, stop)
            start, points = stop, 0
    if start < stop:
        yield slice(start, stop)


def _cut_long(paths: Paths) -> Iterator[tuple[int, Paths]]:
    """Yield evenly spread pieces of each path that has too many passes for one outline."""
    low, high = paths.boxes()
    suspects = paths.lengths > 0.2 * _LONGEST_OUTLINE * (high - low).max(axis=1)
    for index in np.flatnonzero(suspects):
        single = paths.take(np.array([index]))
        length = arc_length(single.points)[-1]
        fine = respace(single.points[None], min(8 * len(single.points), 200_000))[0]
        radius = fine.std()
        # A sensor's jitter is long too, but averaging it away costs the path none of its size.
        blurred = single.resample(193).std() * length < 0.985 * radius
        if blurred and length > _LONGEST_OUTLINE * radius:
            pieces = np.array_split(fine, min(int(length / radius / 110) + 1, len(fine) // 16 + 1))
            chosen = np.linspace(0, len(pieces) - 1, min(len(pieces), _MOST_PIECES)).astype(int)
            yield int(index), Paths.of([pieces[at] for at in chosen])
