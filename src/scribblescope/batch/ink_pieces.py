"""Ink files as the pieces of a batch."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from scribblescope.batch.tasks import Outcome, Piece
from scribblescope.core.errors import InputError
from scribblescope.ink.formats.quickdraw import MAX_LINE_BYTES, read_lines
from scribblescope.ink.model import Drawing
from scribblescope.ink.options import ReadOptions
from scribblescope.ink.reading import is_line_per_drawing, read_stream, with_units

_TASK_BYTES = 400_000
_TASK_STROKES = 512
_TASK_POINTS = 200_000


@dataclass(frozen=True)
class _Lines:
    """Whole lines of an archive, left for a worker to parse."""

    data: bytes
    lines_before: int
    drawings_before: int


def split_ink(path: Path, options: ReadOptions) -> Iterator[Piece]:
    size = path.stat().st_size
    if size > _TASK_BYTES and is_line_per_drawing(path):
        yield from _split_archive(path, size)
        return
    with path.open("rb") as stream:
        for item in read_stream(stream, str(path), options):
            strokes = () if isinstance(item, InputError) else item.strokes
            weight = max(1, len(strokes)) / _TASK_STROKES + sum(map(len, strokes)) / _TASK_POINTS
            yield Piece(item, weight, stream.tell() / max(size, 1))


def open_pieces(
    contents: Sequence[tuple[str, Any]], options: ReadOptions, outcome: Outcome
) -> list[tuple[str, Drawing]]:
    """The (file, drawing) pairs in some pieces. Refusals and notes go to `outcome`."""
    drawings = []
    for file, content in contents:
        items = [content]
        if isinstance(content, _Lines):
            stream = io.BytesIO(content.data)
            items = list(read_lines(stream, content.lines_before, content.drawings_before))
        for item in items:
            if isinstance(item, InputError):
                outcome.refusals.append(str(InputError(item.cause, file, item.line)))
            elif item.strokes:
                drawings.append((file, with_units(item, options)))
                for note in item.notes:
                    outcome.notes.setdefault(note, file)
    return drawings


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
