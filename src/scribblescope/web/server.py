"""Running the studio on loopback, once for each study."""

import asyncio
import socket
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial

import uvicorn
from filelock import FileLock, Timeout

from scribblescope.core.errors import ScribblescopeError
from scribblescope.core.wording import text
from scribblescope.study.models import stroke_model
from scribblescope.study.store.database import Study
from scribblescope.web.app import create_app
from scribblescope.web.device_server import DeviceServer, configure, listen
from scribblescope.web.keys import Keys
from scribblescope.web.state import Studio

DEFAULT_PORT = 8765


class AlreadyOpenError(Exception):
    """This account has the study open in another studio, on `port`."""

    def __init__(self, port: int) -> None:
        self.port = port


def run_studio(
    study: Study,
    keys: Keys,
    *,
    port: int | None = None,
    lan: bool = False,
    lan_address: str | None = None,
    ready: Callable[[int, bool], None],
) -> None:
    """Serve until interrupted.

    Once the studio can be opened, `ready` is given its port, and whether devices are still joined.
    """
    with ExitStack() as stack:
        local = _claim(stack, study, keys, port)
        studio = Studio(study, keys)
        with suppress(ScribblescopeError):  # a full disk or a drifted model is reported in use
            stroke_model(study)  # so that a child's first stroke does not wait for it
        studio.worker.start()
        stack.callback(studio.worker.stop)
        started = partial(ready, local.getsockname()[1], bool(studio.devices.all))
        server = _Server(studio, lan, lan_address, started)
        # Windows' usual loop stops listening for good if one connection is reset as it is made.
        runner = stack.enter_context(asyncio.Runner(loop_factory=asyncio.SelectorEventLoop))
        with suppress(KeyboardInterrupt):
            runner.run(server.serve([local]))


def _claim(stack: ExitStack, study: Study, keys: Keys, port: int | None) -> socket.socket:
    """Become the study's one studio, and take its port. The system frees a dead one's locks."""
    with FileLock(keys.folder / "starting.lock"):  # so that a second start finds the port written
        try:
            stack.enter_context(FileLock(keys.folder / "running.lock", 0))
        except Timeout:
            raise AlreadyOpenError(int(keys.read("port"))) from None
        try:
            # This one is for other accounts. On the study file itself it would upset SQLite's own.
            stack.enter_context(FileLock(study.path.with_name(f".{study.path.name}.lock"), 0))
        except Timeout:
            raise ScribblescopeError(text("serve.elsewhere", path=study.path)) from None
        # A study comes back to the first port that it was given, which is where bookmarks lead.
        usual = keys.read("usual-port")
        local = stack.enter_context(listen("127.0.0.1", port, int(usual or DEFAULT_PORT)))
        keys.write("port", taken := str(local.getsockname()[1]))
        if port is None and not usual:
            keys.write("usual-port", taken)
        keys.secret("owner")
    return local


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
        self._resuming = asyncio.create_task(self._network.resume())
        await super().startup(sockets)
        self._ready()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._resuming.cancel()
        self._live.close()
        await asyncio.gather(self._network.close(), super().shutdown(sockets))
