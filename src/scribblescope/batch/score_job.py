"""The work of `score`, in the form that threads and cluster workers run."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from hashlib import sha256
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any

from scribblescope.batch.tasks import Outcome, Piece
from scribblescope.core.errors import InputError
from scribblescope.figures.inputs import read_file
from scribblescope.figures.scorer import MODEL_FOLDER, load_scorer
from scribblescope.ink.reading import is_ink_file
from scribblescope.pages.model import Page
from scribblescope.pages.reading import read_page_bytes

if TYPE_CHECKING:
    from scribblescope.figures.methods.trained import FigureModel

_ONE_PAGE = (b"\xff\xd8", b"\x89PNG", b"RIFF", b"ftyp")
_SENT_WHOLE_BYTES = 30_000_000
_loading = Lock()


@dataclass(frozen=True)
class ScoreJob:
    model: Path | None
    backbone: Path | None

    def version(self) -> str:
        """The backbone waits for the first readable page, since it may have to be downloaded."""
        files = [MODEL_FOLDER / "calibration.json"]
        if self.model:
            _load_figure_model(self.model)
            files.append(self.model)
        return sha256(b"".join(file.read_bytes() for file in files)).hexdigest()

    def split(self, path: Path) -> Iterator[Piece]:
        """A photo goes as it is, for a worker to decode. Other files go a page at a time."""
        if not is_ink_file(path) and path.stat().st_size < _SENT_WHOLE_BYTES:
            with path.open("rb") as stream:
                head = stream.read(8)
            if any(signature in head for signature in _ONE_PAGE):
                yield Piece(path.read_bytes())
                return
        yield from map(Piece, read_file(path))

    def work(self, contents: Sequence[tuple[str, Any]], outcome: Outcome) -> None:
        for file, content in contents:
            try:
                pages = list(_open(content, file))
            except InputError as error:
                outcome.refusals.append(str(InputError(error.cause, file, error.line)))
                continue
            with _loading:
                scorer = load_scorer(self.backbone)
                trained = self.model and _load_figure_model(self.model)
            for result in map(scorer.score_page, pages):
                outcome.items.append(
                    replace(trained.rescore(result) if trained else result, file=file)
                )


def _open(content: bytes | Page | InputError, file: str) -> Iterable[Page]:
    if isinstance(content, InputError):
        raise content
    return read_page_bytes(content, file) if isinstance(content, bytes) else [content]


@cache
def _load_figure_model(file: Path) -> "FigureModel":
    from scribblescope.figures.methods.trained import load_figure_model

    return load_figure_model(file)
