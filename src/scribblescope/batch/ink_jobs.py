"""The work of `classify` and `measure`, in the form that threads and cluster workers run."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from scribblescope.batch.ink_pieces import open_pieces, split_ink
from scribblescope.batch.tasks import Outcome, Piece
from scribblescope.ink.model import Drawing
from scribblescope.ink.options import ReadOptions

if TYPE_CHECKING:
    from scribblescope.scribbles.classifier import StrokeModel


class InkResult(NamedTuple):
    file: str
    name: str
    found: list[Any]
    drawing: Drawing | None
    """Kept only to be plotted."""


@dataclass(frozen=True)
class _InkJob:
    options: ReadOptions
    keep_ink: bool

    def split(self, path: Path) -> Iterable[Piece]:
        return split_ink(path, self.options)

    def work(self, contents: Sequence[tuple[str, Any]], outcome: Outcome) -> None:
        pairs = open_pieces(contents, self.options, outcome)
        results = self._find([drawing for _, drawing in pairs])
        for (file, drawing), found in zip(pairs, results, strict=True):
            kept = drawing if self.keep_ink else None
            outcome.items.append(InkResult(file, drawing.name, found, kept))

    def _find(self, drawings: list[Drawing]) -> Iterable[list[Any]]:
        raise NotImplementedError


@dataclass(frozen=True)
class ClassifyJob(_InkJob):
    """Finds each stroke's parts."""

    model: Path | None
    segments: bool

    def version(self) -> str:
        return _load_stroke_model(self.model).version

    def _find(self, drawings: list[Drawing]) -> Iterable[list[Any]]:
        from scribblescope.scribbles.segmentation import as_wholes, segment

        find = segment if self.segments else as_wholes
        parts = iter(find(drawings, model=_load_stroke_model(self.model)))
        return ([next(parts) for _ in drawing.strokes] for drawing in drawings)


@dataclass(frozen=True)
class MeasureJob(_InkJob):
    """Finds (stroke number, measures) pairs, or one (number of strokes, measures) a drawing."""

    per_drawing: bool

    def version(self) -> str:
        from importlib.metadata import version

        return version("scribblescope")

    def _find(self, drawings: list[Drawing]) -> Iterable[list[Any]]:
        from scribblescope.ink.movement.kinematics import measure_batch, measure_drawing

        for drawing, rows in zip(drawings, measure_batch(drawings), strict=True):
            whole = self.per_drawing
            yield [(len(rows), measure_drawing(drawing, rows))] if whole else [*enumerate(rows, 1)]


@cache
def _load_stroke_model(file: Path | None) -> "StrokeModel":
    if file is None:
        from scribblescope.scribbles.classifier import default_classifier

        return default_classifier()
    from scribblescope.scribbles.trained import load_stroke_model

    return load_stroke_model(file)
