"""What the jobs on pictures share: cutting files into pages, and giving each to a model."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any, BinaryIO, ClassVar

from scribblescope.batch.runner import Batch, Outcome, Piece, expand_folders, name_of
from scribblescope.core.archives import is_archive, walk_archive
from scribblescope.core.errors import InputError
from scribblescope.core.signatures import picture_type
from scribblescope.figures.inputs import Source, list_sources, read_bytes, read_file, to_page
from scribblescope.figures.page_results import PageResult
from scribblescope.ink.options import ReadOptions
from scribblescope.pages.model import Page
from scribblescope.pages.reading import read_page_bytes
from scribblescope.tables.results import Column

_ONE_PAGE = ("image/jpeg", "image/png", "image/webp", "image/heif", "image/avif")
_SENT_WHOLE_BYTES = 30_000_000
_loading = Lock()


@dataclass(frozen=True, kw_only=True)
class PageJob:
    """A subclass gives `columns`, `version` and `load`."""

    backbone: Path | None = None
    options: ReadOptions = field(default_factory=ReadOptions)

    columns: ClassVar[tuple[Column, ...]]

    def version(self) -> str:
        raise NotImplementedError

    def load(self) -> Callable[[Page], PageResult]:
        """The model. It waits for the first readable page, since it may need a download."""
        raise NotImplementedError

    def run(self, images: Source | Iterable[Source]) -> Iterator[Any]:
        """The result for each page, in order."""
        for outcome in Batch(self, expand_folders(list_sources(images))).run():
            yield from outcome.results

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
                judge = self.load()
            outcome.results += [replace(judge(page), file=file) for page in pages]


def _is_photo(head: bytes, size: int) -> bool:
    return size < _SENT_WHOLE_BYTES and picture_type(head) in _ONE_PAGE


def _open(content: bytes | Page, file: str | None) -> Iterable[Page]:
    return read_page_bytes(content, file or "") if isinstance(content, bytes) else [content]
