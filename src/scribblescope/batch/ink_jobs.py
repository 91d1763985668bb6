"""The jobs of `classify` and `measure`: ink files cut into pieces, and the work on each."""

import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from scribblescope.batch.runner import Outcome, Piece, load_once
from scribblescope.core.errors import InputError
from scribblescope.ink.formats.quickdraw import MAX_LINE_BYTES, read_lines
from scribblescope.ink.model import Drawing
from scribblescope.ink.movement.results import DrawingMeasures, StrokeMeasures
from scribblescope.ink.options import ReadOptions
from scribblescope.ink.reading import is_line_per_drawing, read_stream, with_units
from scribblescope.scribbles.results import Predictions, Segments
from scribblescope.tables.results import Column, Plotted

if TYPE_CHECKING:
    from scribblescope.scribbles.classifier import StrokeModel

_TASK_BYTES = 400_000
_TASK_STROKES = 512
_TASK_POINTS = 200_000


@dataclass(frozen=True)
class _InkJob:
    """Gives a result for each drawing."""

    options: ReadOptions

    def split(self, source: Path) -> Iterator[Piece]:
        size = source.stat().st_size
        if size > _TASK_BYTES and is_line_per_drawing(source):
            yield from _split_archive(source, size)
            return
        with source.open("rb") as stream:
            for item in read_stream(stream, str(source), self.options):
                strokes = () if isinstance(item, InputError) else item.strokes
                points = sum(map(len, strokes))
                weight = max(1, len(strokes)) / _TASK_STROKES + points / _TASK_POINTS
                yield Piece(item, weight, stream.tell() / max(size, 1))

    def work(self, contents: Sequence[tuple[str | None, Any]], outcome: Outcome) -> None:
        drawings = []
        for file, content in contents:
            for item in content.read() if isinstance(content, _Lines) else [content]:
                if isinstance(item, InputError):
                    outcome.refuse(item, file)
                elif item.strokes:
                    drawings.append(replace(with_units(item, self.options), file=file))
                    for note in item.notes:
                        outcome.notes.setdefault(note, str(file))
        outcome.results.extend(self._find(drawings))

    def _find(self, drawings: list[Drawing]) -> Iterable[Plotted]:
        raise NotImplementedError


@dataclass(frozen=True)
class ClassifyJob(_InkJob):
    model: Path | None = None
    segments: bool = False

    @property
    def columns(self) -> tuple[Column, ...]:
        return Segments.columns if self.segments else Predictions.columns

    def version(self) -> str:
        from scribblescope.scribbles.classifier import default_classifier

        return (self._own_model() or default_classifier()).version

    def _find(self, drawings: list[Drawing]) -> Iterable[Plotted]:
        from scribblescope.scribbles.classifier import classify
        from scribblescope.scribbles.segmentation import segment

        if self.segments:
            return segment(drawings, model=self._own_model()).by_drawing()
        return classify(drawings, model=self._own_model()).by_drawing()

    def _own_model(self) -> "StrokeModel | None":
        if self.model is None:
            return None
        from scribblescope.scribbles.trained import load_stroke_model

        return load_once(load_stroke_model, self.model)


@dataclass(frozen=True)
class MeasureJob(_InkJob):
    per_drawing: bool = False

    @property
    def columns(self) -> tuple[Column, ...]:
        return DrawingMeasures.columns if self.per_drawing else StrokeMeasures.columns

    def version(self) -> str:
        return ""

    def _find(self, drawings: list[Drawing]) -> Iterable[Plotted]:
        from scribblescope.ink.movement.kinematics import measure_drawing, measure_strokes

        for own in measure_strokes(drawings).by_drawing():
            yield measure_drawing(own.drawings[0], own) if self.per_drawing else own


@dataclass(frozen=True)
class _Lines:
    """Whole lines of an archive, left for a worker to parse."""

    data: bytes
    lines_before: int
    drawings_before: int

    def read(self) -> Iterable[Drawing | InputError]:
        return read_lines(io.BytesIO(self.data), self.lines_before, self.drawings_before)


def _split_archive(path: Path, size: int) -> Iterator[Piece]:
    lines = drawings = 0
    with path.open("rb") as stream:
        while data := stream.read(_TASK_BYTES):
            rest = stream.readline(MAX_LINE_BYTES)
            own = io.BytesIO(data + rest).readlines()
            if len(own[-1]) >= MAX_LINE_BYTES:
                yield Piece(_Lines(b"".join(own[:-1]), lines, drawings))
                cause = f"the line is over {MAX_LINE_BYTES // 10**6} MB long"
                raise InputError(cause, line=lines + len(own))
            yield Piece(_Lines(data + rest, lines, drawings), share=stream.tell() / size)
            lines += len(own)
            drawings += sum(not line.isspace() for line in own)
