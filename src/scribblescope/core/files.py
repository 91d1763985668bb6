"""Finding input files, and writing results so that a failure never leaves half a file."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx"}


def natural_key(name: str) -> list[str | int]:
    """Sort as a file manager does: page2 before page10."""
    parts = re.split(r"(\d+)", name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


def is_hidden(name: str) -> bool:
    """Whether a file or folder of this name was made by the system, not by its user."""
    return name.startswith((".", "~$")) or name.lower() in _SYSTEM_FILES


def find_files(path: Path) -> Iterator[Path]:
    """Yield a file itself, or every file below a folder but hidden and system ones."""
    if not path.is_dir():
        yield path
        return
    for child in sorted(path.iterdir(), key=lambda entry: natural_key(entry.name)):
        if not is_hidden(child.name) and not (child.is_symlink() and child.is_dir()):
            yield from find_files(child)


def read_head(path: Path, size: int = 64) -> bytes:
    """A file's first bytes, which tell its kind; none for a folder."""
    if not path.is_file():
        return b""
    with path.open("rb") as stream:
        return stream.read(size)


def safe_filename(text: str) -> str:
    """Turn any text into one file name that every system accepts."""
    name = re.sub(r"[^\w.-]+", "_", text).strip("._")[:60] or "unnamed"
    reserved = re.match(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)", name)
    return f"_{name}" if reserved else name


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)
