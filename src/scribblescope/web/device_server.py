"""The second server, which tablets and phones reach over HTTPS while it is switched on."""

import asyncio
import ipaddress
import socket
import ssl
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import ifaddr
import trustme
import uvicorn
from fastapi import FastAPI

from scribblescope.core.errors import ScribblescopeError
from scribblescope.core.wording import text

_SPARE_PORTS = 20


class DeviceServer:
    """Use it from the server's event loop only. With `address`, it listens on that one alone."""

    def __init__(self, make_app: Callable[[Sequence[str]], FastAPI], address: str | None) -> None:
        self.origins: list[str] = []
        self._make_app = make_app
        self._address = address
        self._running: tuple[uvicorn.Server, asyncio.Task[None]] | None = None

    def open(self, port: int) -> None:
        """Listen on `port` if free: a steady one lets a tablet find the strokes that it holds."""
        if self._running:
            return
        bound, fault = [], ScribblescopeError(text("serve.no_network"))
        for address in [self._address] if self._address else lan_addresses():
            try:
                bound.append(listen(address, None, port))
            except ScribblescopeError as error:  # Windows lists unplugged adapters too
                fault = error
        if not bound:
            raise fault
        addresses = [each.getsockname()[0] for each in bound]
        config = configure(self._make_app(addresses))
        config.ssl = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority = trustme.CA(organization_name="scribblescope")
        authority.issue_cert(*addresses).configure_cert(config.ssl)
        server = _SecondServer(config)
        self.origins = ["https://{}:{}".format(*each.getsockname()) for each in bound]
        self._running = server, asyncio.create_task(server.serve(bound))

    async def close(self) -> None:
        if self._running:
            (server, serving), self._running, self.origins = self._running, None, []
            while not (server.started or serving.done()):  # it tidies up only after a start
                await asyncio.sleep(0.01)
            server.should_exit = True
            await serving


class _SecondServer(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield


def lan_addresses() -> list[str]:
    """This computer's private IPv4 addresses, those of home routers and hotspots first."""
    found = [
        ipaddress.IPv4Address(entry.ip)
        for adapter in ifaddr.get_adapters()
        for entry in adapter.ips
        if entry.is_IPv4
    ]
    usable = {ip for ip in found if not (ip.is_global or ip.is_loopback or ip.is_link_local)}
    return [str(ip) for ip in sorted(usable, key=lambda ip: (ip.packed[0] != 192, ip))]


def configure(app: FastAPI) -> uvicorn.Config:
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
    return config


def listen(address: str, port: int | None, usual: int) -> socket.socket:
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
