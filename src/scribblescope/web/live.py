"""Telling the observers' open requests what a recorder has just sent."""

import asyncio
import time

from scribblescope.study.records.drawings import get_drawing
from scribblescope.study.records.labels import count_classes
from scribblescope.study.records.strokes import describe_page, list_changes
from scribblescope.study.store.database import Record, Study
from scribblescope.study.store.rows import (
    StrokeRow,
)

_PAUSE_SECONDS = 30


class Live:
    """Use it from the server's event loop only."""

    def __init__(self) -> None:
        self.closing = False
        self._last_change = -float("inf")
        self.next_page: dict[int, int] = {}
        self._signals: dict[int, asyncio.Future[Record | None]] = {}

    @property
    def recording(self) -> bool:
        """Whether someone seems to be drawing now."""
        return time.monotonic() - self._last_change < _PAUSE_SECONDS

    def signal(self, drawing_id: int) -> asyncio.Future[Record | None]:
        """Give the drawing's next change, to be awaited. Take it before reading the drawing."""
        return self._signals.setdefault(drawing_id, asyncio.Future())

    def announce(self, drawing_id: int, changes: Record | None = None) -> None:
        self._last_change = time.monotonic()
        if signal := self._signals.pop(drawing_id, None):
            signal.set_result(changes)

    def close(self) -> None:
        self.closing = True
        for drawing_id in list(self._signals):
            self.announce(drawing_id)


def describe_changes(study: Study, drawing_id: int, after: int | None = None) -> Record:
    """Give what changed after an event, or else in the latest one."""
    latest, changed = list_changes(study, drawing_id, after)
    return describe_strokes(study, drawing_id, changed) | {"latest": latest}


def describe_strokes(study: Study, drawing_id: int, changed: list[StrokeRow]) -> Record:
    return {
        "strokes": changed,
        "counts": count_classes(study, drawing_id),
        "canvas": describe_page(get_drawing(study, drawing_id))["canvas"],
    }
