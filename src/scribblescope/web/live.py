"""What ties a recorder to its observers: when to look again, and where the recording has gone.

Observers are told how things stand, never what has happened, so one that was away misses nothing.
"""

import asyncio
import time
from typing import Any, NamedTuple

from scribblescope.study.records.drawings import get_drawing
from scribblescope.study.records.labels import count_classes
from scribblescope.study.records.strokes import canvas_of
from scribblescope.study.store.database import Study
from scribblescope.study.store.rows import StrokeRow

_PAUSE_SECONDS = 30


class Page(NamedTuple):
    """A drawing, as its observers know it and as its recorder does."""

    id: int
    uid: str


class Live:
    """Use `signal`, `announce` and `close` from the server's event loop only."""

    def __init__(self) -> None:
        self.closing = False
        self._last_change = -float("inf")
        self._signals: dict[int, asyncio.Event] = {}
        self._opened: set[str] = set()
        self._left: dict[str, Page | None] = {}

    @property
    def recording(self) -> bool:
        """Whether someone seems to be drawing now."""
        return time.monotonic() - self._last_change < _PAUSE_SECONDS

    def signal(self, drawing_id: int) -> asyncio.Event:
        """Give what the drawing's next change will set. Take it before reading the drawing."""
        return self._signals.setdefault(drawing_id, asyncio.Event())

    def announce(self, drawing_id: int) -> None:
        self._last_change = time.monotonic()
        if signal := self._signals.pop(drawing_id, None):
            signal.set()

    def close(self) -> None:
        self.closing = True
        for drawing_id in list(self._signals):
            self.announce(drawing_id)

    def open_page(self, uid: str) -> None:
        """Note that a recorder has opened a page, whether for the first time or again."""
        self._opened.add(uid)
        self._left.pop(uid, None)

    def leave_page(self, uid: str, following: Page | None = None) -> None:
        """Note that a page was finished, or turned to `following`."""
        self._left[uid] = following

    def recall_pages(self) -> None:
        """Finish every page, since the study is no longer the one that they were opened in."""
        self._left = dict.fromkeys([*self._opened, *self._left])

    def was_left(self, uid: str) -> bool:
        return uid in self._left

    def turned_to(self, uid: str) -> Page | None:
        """Give the latest of the pages that followed this one."""
        latest = None
        while following := self._left.get(uid):
            latest, uid = following, following.uid
        return latest


def describe_strokes(study: Study, drawing_id: int, changed: list[StrokeRow]) -> dict[str, Any]:
    """Give what an observer needs to show some changed strokes."""
    return {
        "strokes": changed,
        "counts": count_classes(study, drawing_id),
        "canvas": canvas_of(get_drawing(study, drawing_id)),
    }
