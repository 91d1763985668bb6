"""Scoring many pages: the `score` call, and the job that it and the command run."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from hashlib import sha256
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any, BinaryIO

from scribblescope.batch.runner import Batch, Outcome, Piece, expand_folders, load_once, name_of
from scribblescope.core.archives import is_archive, walk_archive
from scribblescope.core.errors import InputError
from scribblescope.core.signatures import picture_type
from scribblescope.figures.inputs import Source, list_sources, read_bytes, read_file, to_page
from scribblescope.figures.result import FigureScore, FigureScores
from scribblescope.figures.scorer import load_scorer, name_version
from scribblescope.ink.options import ReadOptions
from scribblescope.pages.model import Page
from scribblescope.pages.reading import read_page_bytes

if TYPE_CHECKING:
    from scribblescope.figures.methods.trained import FigureModel

_ONE_PAGE = ("image/jpeg", "image/png", "image/webp", "image/heif", "image/avif")
_SENT_WHOLE_BYTES = 30_000_000
_loading = Lock()


def score(
    images: Source | Iterable[Source],
    *,
    model: Any = None,
    backbone: str | os.PathLike[str] | None = None,
    paper: bool = False,
) -> FigureScores:
    """Score Draw-a-Person pages on Goodenough's 51 items, on all cores.

    Args:
        images: One or several files, folders, ZIPs, Pillow images, recorded drawings, or arrays
            of (rows, columns) or (rows, columns, 3 or 4).
        model: Your own model, whose score and range replace the shipped ones: a fitted
            classifier of age classes, a model file's path, or what `load_figure_model` gave.
        backbone: A folder with the backbone's weights. Without one, the first use downloads them.
        paper: Says that the pictures are of paper. Without it, only those in which paper shows get
            an age equivalent, and a scan that was bleached white does not.

    Returns:
        A `FigureScore` for each page, in order. An input that cannot be read raises `InputError`.

    Example:
        >>> score("examples/figures").to_pandas()[["file", "page", "status", "score"]]
    """
    if model is not None:
        from scribblescope.figures.methods.trained import as_figure_model

        model = as_figure_model(model)
    job = ScoreJob(model, None if backbone is None else Path(backbone), paper=paper)
    outcomes = Batch(job, expand_folders(list_sources(images))).run()
    return FigureScores(result for outcome in outcomes for result in outcome.results)


@dataclass(frozen=True)
class ScoreJob:
    model: "Path | FigureModel | None" = None
    """A file is opened by each worker for itself."""

    backbone: Path | None = None
    options: ReadOptions = field(default_factory=ReadOptions)
    paper: bool = False

    columns = FigureScore.columns

    def version(self) -> str:
        """The backbone waits for the first readable page, since it may have to be downloaded."""
        if not isinstance(self.model, Path):
            return name_version()
        self._own_model()
        return name_version() + sha256(self.model.read_bytes()).hexdigest()

    def split(self, source: Any) -> Iterator[Piece]:
        """A photo goes as it is, for a worker to decode. Other files go a page at a time."""
        if not isinstance(source, Path):
            yield Piece(to_page(source))
            return
        with source.open("rb") as stream:
            if is_archive(stream):
                yield from self._split_archive(stream, name_of(source))
            elif _is_photo(stream.read(16), source.stat().st_size):
                yield Piece(source.read_bytes())
            else:
                yield from map(Piece, read_file(source, self.options))

    def _split_archive(self, stream: BinaryIO, name: str) -> Iterator[Piece]:
        size = os.fstat(stream.fileno()).st_size
        for member in walk_archive(stream, name):
            piece = partial(Piece, share=stream.tell() / size)
            try:
                if isinstance(member, InputError):
                    raise member
                if _is_photo(member.data, len(member.data)):
                    yield piece(member.data, file=member.name)
                else:
                    for page in read_bytes(member.data, member.name, self.options):
                        yield piece(page, file=member.name)
            except InputError as error:
                yield piece(error, weight=0.01, file=error.source)

    def work(self, contents: Sequence[tuple[str | None, Any]], outcome: Outcome) -> None:
        for file, content in contents:
            try:
                pages = list(_open(content, file))
            except InputError as error:
                outcome.refuse(error, file)
                continue
            outcome.notes |= {note: str(file) for page in pages for note in page.notes}
            with _loading:
                scorer, own = load_scorer(self.backbone), self._own_model()
            for result in (scorer.score_page(page, paper=self.paper) for page in pages):
                outcome.results.append(replace(own.rescore(result) if own else result, file=file))

    def _own_model(self) -> "FigureModel | None":
        if not isinstance(self.model, Path):
            return self.model
        from scribblescope.figures.methods.trained import load_figure_model

        return load_once(load_figure_model, self.model)


def _is_photo(head: bytes, size: int) -> bool:
    return size < _SENT_WHOLE_BYTES and picture_type(head) in _ONE_PAGE


def _open(content: bytes | Page, file: str | None) -> Iterable[Page]:
    return read_page_bytes(content, file or "") if isinstance(content, bytes) else [content]
