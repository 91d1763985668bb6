"""Running the studio: on loopback, and with `lan` also for devices, over HTTPS."""

import asyncio
import ipaddress
import socket
import ssl
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress

import ifaddr
import trustme
import uvicorn
from fastapi import FastAPI

from scribblescope.core.errors import ScribblescopeError
from scribblescope.scribbles.classifier import classify
from scribblescope.study.store import Study
from scribblescope.study.wording import text
from scribblescope.web.app import create_app, create_device_app
from scribblescope.web.state import Studio
from scribblescope.web.worker import Worker

DEFAULT_PORT = 8765
_SPARE_PORTS = 20


def lan_addresses() -> list[str]:
    """This computer's private IPv4 addresses, those of home routers and hotspots first."""
    found = [
        ipaddress.IPv4Address(entry.ip)
        for adapter in ifaddr.get_adapters()
        for entry in adapter.ips
        if entry.is_IPv4
    ]
    usable = {ip for ip in found if not (ip.is_global or ip.is_loopback or ip.is_link_local)}
    if not usable:
        raise ScribblescopeError(text("serve.no_network"))
    return [str(ip) for ip in sorted(usable, key=lambda ip: (ip.packed[0] != 192, ip))]


def run_studio(
    study: Study, port: int | None, lan: Sequence[str], ready: Callable[[str], None]
) -> None:
    """Serve until interrupted. `ready` is given the studio's address once it can be opened."""
    studio = Studio(study, Worker(study))
    with ExitStack() as stack:
        local = stack.enter_context(_listen("127.0.0.1", port, DEFAULT_PORT))
        port = local.getsockname()[1]
        # A steady port lets a tablet find, after a restart, the strokes that it still holds.
        outer = [stack.enter_context(_listen(address, None, port + 1)) for address in lan]
        studio.devices.origins = ["https://{}:{}".format(*bound.getsockname()) for bound in outer]
        classify([[(0, 0), (50, 90)]])  # so that a child's first stroke does not wait for the model
        studio.worker.start()
        stack.callback(studio.worker.stop)
        server = _MainServer(studio, outer)
        ready(f"http://127.0.0.1:{port}/")
        with suppress(KeyboardInterrupt):
            server.run([local])


class _DeviceServer(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield


class _MainServer(uvicorn.Server):
    """Starts and stops the devices' server with itself, so that one Ctrl+C ends both."""

    def __init__(self, studio: Studio, outer: list[socket.socket]) -> None:
        super().__init__(_configure(create_app(studio)))
        addresses = [bound.getsockname()[0] for bound in outer]
        self._devices = _DeviceServer(_configure(create_device_app(studio, addresses), addresses))
        self._studio = studio
        self._outer = outer

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._serving = (
            [asyncio.create_task(self._devices.serve(self._outer))] if self._outer else []
        )

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._studio.live.close()
        self._devices.should_exit = True
        await asyncio.gather(*self._serving, super().shutdown(sockets))


def _configure(app: FastAPI, certified: Sequence[str] = ()) -> uvicorn.Config:
    # Addresses can hold a secret or a file's name, so requests are not logged.
    config = uvicorn.Config(
        app,
        log_level="error",
        access_log=False,
        proxy_headers=False,
        lifespan="off",
        ws="none",
        timeout_keep_alive=60,
        timeout_graceful_shutdown=3,
    )
    config.load()
    if certified:
        config.ssl = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority = trustme.CA(organization_name="scribblescope")
        authority.issue_cert(*certified).configure_cert(config.ssl)
    return config


def _listen(address: str, port: int | None, usual: int) -> socket.socket:
    """Take the port asked for, or else the first free one from `usual` on."""
    cause = None
    for candidate in range(usual, min(usual + _SPARE_PORTS, 2**16)) if port is None else [port]:
        try:
            bound = socket.create_server((address, candidate))
        except OSError as error:
            cause = error.strerror
        else:
            # Connections inherit this; without it each small answer waits 40 ms for an ACK.
            bound.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return bound
    raise ScribblescopeError(text("serve.port", address=address, port=port or usual, cause=cause))
