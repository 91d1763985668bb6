"""Progress of long jobs. The library is silent until a command turns this on."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import timedelta
from typing import TypeVar

T = TypeVar("T")

_shown: ContextVar[bool] = ContextVar("progress", default=False)
_QUIET_SECONDS = 2.0


@contextmanager
def showing_progress(shown: bool = True) -> Iterator[None]:
    token = _shown.set(shown)
    try:
        yield
    finally:
        _shown.reset(token)


def announce(message: str) -> None:
    if _shown.get():
        print(message, file=sys.stderr, flush=True)


class Meter:
    """One line on standard error with the share done and the time left. Quick jobs show none."""

    def __init__(self, title: str) -> None:
        self._title = title
        self._next = time.monotonic() + _QUIET_SECONDS if _shown.get() else float("inf")
        self._width = 0
        self._first: tuple[float, float] | None = None  # a resumed job starts part of the way in

    def update(self, share: float) -> None:
        now = time.monotonic()
        then, before = self._first = self._first or (now, share)
        if now < self._next or share <= before:
            return
        left = timedelta(seconds=round((now - then) * max(0, 1 - share) / (share - before)))
        line = f"{self._title}: {min(share, 1):.0%}, about {left} left"
        if sys.stderr.isatty():
            print(line.ljust(self._width), end="\r", file=sys.stderr, flush=True)
            self._width, self._next = max(self._width, len(line)), now + 0.25
        else:
            print(line, file=sys.stderr, flush=True)
            self._next = now + 15

    def __enter__(self) -> "Meter":
        return self

    def __exit__(self, *_: object) -> None:
        if self._width:
            print(" " * self._width, end="\r", file=sys.stderr, flush=True)


def track(items: Iterable[T], title: str, total: int) -> Iterator[T]:
    with Meter(title) as meter:
        for done, item in enumerate(items, 1):
            yield item
            meter.update(done / total)
