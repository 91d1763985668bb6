"""Waking the observers' open requests when a recorder saves something."""

import asyncio
import time
from collections import defaultdict

_PAUSE_SECONDS = 30


class Live:
    """Use it from the server's event loop only."""

    def __init__(self) -> None:
        self.closing = False
        self._last_change = -float("inf")
        self.next_page: dict[int, int] = {}
        self._signals: defaultdict[int, asyncio.Event] = defaultdict(asyncio.Event)

    @property
    def recording(self) -> bool:
        """Whether someone seems to be drawing now."""
        return time.monotonic() - self._last_change < _PAUSE_SECONDS

    def signal(self, drawing_id: int) -> asyncio.Event:
        """Give the event set by the drawing's next change. Take it before reading the drawing."""
        return self._signals[drawing_id]

    def announce(self, drawing_id: int) -> None:
        self._last_change = time.monotonic()
        self._signals.pop(drawing_id, asyncio.Event()).set()

    def close(self) -> None:
        self.closing = True
        for drawing_id in list(self._signals):
            self.announce(drawing_id)
