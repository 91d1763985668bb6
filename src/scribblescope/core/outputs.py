"""The one rule for writing: only an earlier result of ours is replaced unasked.

Whatever writes to a path that a user named calls `check_output` before its work starts, and then
writes through `files.replacing` or `filling_folder`, so that a failure never leaves half a result.
"""

import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from scribblescope.core.errors import OutputError
from scribblescope.core.files import read_head
from scribblescope.core.signatures import SQLITE

MAKER = "scribblescope"
_UNFINISHED = ".scribblescope-unfinished"


def check_output(
    path: Path,
    *,
    is_ours: Callable[[Path], bool],
    inputs: Iterable[Path] = (),
    overwrite: bool = False,
) -> None:
    """Raise `OutputError` unless a file may be written at `path`.

    `is_ours` tells an earlier result by its content. `overwrite` is the user's leave to replace
    any other file, but for a study or one of the job's `inputs`.
    """
    if not path.exists():
        return
    if not path.is_file():
        raise OutputError(f"{path} is not an ordinary file; choose another name")
    if any(file.exists() and path.samefile(file) for file in inputs):
        raise OutputError(
            f"{path} is one of the inputs and would be overwritten; choose another name"
        )
    head = read_head(path)
    if head.startswith(SQLITE):
        raise OutputError(f"{path} is a study, which is never overwritten; choose another name")
    if head and not overwrite and not is_ours(path):
        raise OutputError(
            f"{path} is not an earlier result, and would be overwritten; "
            "choose another name, or add --overwrite"
        )


def is_our_plot(path: Path) -> bool:
    return b"tEXtSoftware\0" + MAKER.encode() in read_head(path, 256)


@contextmanager
def filling_folder(path: Path) -> Iterator[Path]:
    """Yield a scratch folder whose contents move into `path` only if the block succeeds.

    `path` must be new or empty, but for what a killed run left, which is cleared away.
    """
    scratch = path / _UNFINISHED
    if path.exists() and (not path.is_dir() or any(e != scratch for e in path.iterdir())):
        raise OutputError(f"{path} is not an empty folder; choose another name")
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir(parents=True)  # one from tempfile would stay private to its owner on Windows
    try:
        yield scratch
        for made in list(scratch.iterdir()):
            made.rename(path / made.name)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
