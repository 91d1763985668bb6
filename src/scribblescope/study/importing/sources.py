"""The files of an import, from folders and ZIPs, each with the names on the way to it."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from pathlib import Path

from scribblescope.core.archives import is_archive, walk_archive
from scribblescope.core.errors import InputError
from scribblescope.core.files import find_files
from scribblescope.core.wording import text

MAX_FILE_BYTES = 1_000_000_000

Parts = tuple[str, ...]
Route = tuple[Parts, Parts]
"""A file's `parts`, and the folders `above` them."""

_ARCHIVE = re.compile(r"(?i)\.zip$")


@dataclass(frozen=True)
class Location:
    """A file on disk. `parts` lead to it from the folder that was given, whose name is the first.

    `above` has the names of a few folders above that one.
    """

    path: Path
    parts: Parts
    above: Parts = ()


@dataclass(frozen=True)
class Source:
    """A file, perhaps inside a ZIP, which counts as a folder. `read` may raise `InputError`."""

    parts: Parts
    read: Callable[[], bytes]
    above: Parts = ()

    @property
    def name(self) -> str:
        return "/".join(self.parts)


def locate(paths: Iterable[str | os.PathLike[str]]) -> list[Location]:
    """List the files at and below some paths, each once, from the folder that they all share."""
    given = [Path(os.path.abspath(path)) for path in paths]  # noqa: PTH100 (a link keeps its name)
    for path in given:
        if not path.exists():
            raise InputError(text("importing.missing"), str(path))
    folders = [path if path.is_dir() else path.parent for path in given]
    levels = zip(*(folder.parts for folder in folders), strict=False)
    start = max(len([*takewhile(lambda names: len(set(names)) == 1, levels)]) - 1, 1)
    files = dict.fromkeys(file for path in given for file in find_files(path))
    if given and not files:
        raise InputError(text("importing.no_files"), str(given[0]))
    names = {f: tuple(os.fsencode(p).decode(errors="replace") for p in f.parts) for f in files}
    return [Location(file, own[start:], own[1:start][-2:]) for file, own in names.items()]


def walk(locations: Iterable[Location]) -> Iterator[Source]:
    """Yield each file, and in place of a ZIP the files in it."""
    for location in locations:
        try:
            with location.path.open("rb") as stream:
                if not (_ARCHIVE.search(location.parts[-1]) and is_archive(stream)):
                    yield Source(location.parts, partial(_read, location.path), location.above)
                    continue
                for member in walk_archive(stream, "/".join(location.parts)):
                    if isinstance(member, InputError):
                        yield _refused(tuple(str(member.source).split("/")), member.cause)
                    else:
                        *folders, name = member.name.split("/")
                        parts = (*(_ARCHIVE.sub("", folder) for folder in folders), name)
                        yield Source(parts, partial(bytes, member.data), location.above)
        except InputError as error:
            yield _refused(location.parts, error.cause)
        except OSError as error:
            yield _refused(location.parts, error.strerror or str(error))


def _read(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(text("error.too_large", megabytes=MAX_FILE_BYTES // 10**6))
        return path.read_bytes()
    except OSError as error:
        raise InputError(error.strerror or str(error)) from None


def _refused(parts: Parts, cause: str) -> Source:
    def read() -> bytes:
        raise InputError(cause)

    return Source(parts, read)
