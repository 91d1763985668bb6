"""Whether a connection over loopback comes from one of this account's own programs."""

from collections.abc import Iterator
from contextlib import suppress

import psutil

Address = tuple[str, int]

# A program may have ended or be closed to us, and a sandbox or Wine may lack the system's table.
_UNSEEN = (psutil.Error, OSError, RuntimeError)


class OwnConnections:
    """Asks the system who holds a connection's other end, once for each connection."""

    def __init__(self) -> None:
        self._last: psutil.Process | None = None  # nearly always the browser
        self._known: dict[Address, Address] = {}

    def hold(self, client: Address | None, server: Address | None) -> bool:
        """Whether a program of this account's is seen to connect from `client` to `server`."""
        if not client or client[0] != "127.0.0.1":
            return False
        # The server makes this object once for a connection. An equal one is a port used again.
        if self._known.get(client) is client:
            return True
        for process in self._candidates():
            with suppress(*_UNSEEN):
                if _is_own(process) and any(
                    (end.laddr, end.raddr) == (client, server)
                    for end in process.net_connections("tcp4")
                ):
                    self._last, self._known[client] = process, client
                    return True
        return False

    def _candidates(self) -> Iterator[psutil.Process]:
        if self._last:
            yield self._last
        with suppress(*_UNSEEN):
            yield from reversed(list(psutil.process_iter()))


def _is_own(process: psutil.Process) -> bool:
    return bool(process.username() == psutil.Process().username())
