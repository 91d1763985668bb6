"""The folders of a training run, and the steps that it keeps so as not to repeat them."""

import argparse
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from scribblescope.core.files import replacing

T = TypeVar("T")


def read_folders(description: str | None) -> tuple[Path, Path]:
    """DATA and WORK, from the command line."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    arguments = parser.parse_args()
    return arguments.data, arguments.work


def keep(path: Path, make: Callable[[], T]) -> T:
    """What `make` gives, from `path` if an earlier run has left it there."""
    if not path.exists():
        with replacing(path) as scratch:
            scratch.write_bytes(pickle.dumps(make()))
    return pickle.loads(path.read_bytes())
