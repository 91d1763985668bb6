"""Running the studio on loopback, once for each study."""

import asyncio
import socket
from collections.abc import Callable
from contextlib import ExitStack, suppress

import uvicorn
from filelock import FileLock, Timeout

from scribblescope.core.errors import ScribblescopeError
from scribblescope.study.models import stroke_model
from scribblescope.study.store.database import Study
from scribblescope.web.app import create_app
from scribblescope.web.device_server import DeviceServer, configure, listen
from scribblescope.web.state import Studio

DEFAULT_PORT = 8765


class AlreadyOpenError(Exception):
    """Another studio has this study open, at `url`."""

    def __init__(self, url: str) -> None:
        self.url = url


def run_studio(
    study: Study, port: int | None, lan: bool, lan_address: str | None, ready: Callable[[str], None]
) -> None:
    """Serve until interrupted. `ready` is given the studio's address once it can be opened."""
    studio = Studio(study)
    with ExitStack() as stack:
        try:
            # The system releases this lock if the process dies. It is not on the study file
            # itself, where it would upset SQLite's own.
            stack.enter_context(FileLock(study.path.with_name(f".{study.path.name}.lock"), 0))
        except Timeout:
            raise AlreadyOpenError(study.setting("address")) from None
        local = stack.enter_context(listen("127.0.0.1", port, DEFAULT_PORT))
        url = f"http://127.0.0.1:{local.getsockname()[1]}/"
        with suppress(ScribblescopeError):  # a full disk or a drifted model is reported in use
            stroke_model(study)  # so that a child's first stroke does not wait for it
        with suppress(ScribblescopeError):
            study.run("INSERT OR REPLACE INTO settings VALUES ('address', ?)", url)
        studio.worker.start()
        stack.callback(studio.worker.stop)
        with suppress(KeyboardInterrupt):
            _Server(studio, lan, lan_address, lambda: ready(url)).run([local])


class _Server(uvicorn.Server):
    """Stops the devices' server with itself, so that one Ctrl+C ends both."""

    def __init__(
        self, studio: Studio, lan: bool, address: str | None, ready: Callable[[], None]
    ) -> None:
        app = create_app(studio, address)
        super().__init__(configure(app))
        self._network: DeviceServer = app.state.network
        self._live, self._lan, self._ready = studio.live, lan, ready

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        if self._lan and sockets:
            self._network.open(sockets[0].getsockname()[1] + 1)
        await super().startup(sockets)
        self._ready()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._live.close()
        await asyncio.gather(self._network.close(), super().shutdown(sockets))
