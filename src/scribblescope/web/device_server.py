"""The second server, which tablets and phones reach over HTTPS while it is switched on."""

import asyncio
import ipaddress
import socket
import ssl
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

import ifaddr
import trustme
import uvicorn
from fastapi import FastAPI

from scribblescope.core.errors import ScribblescopeError
from scribblescope.core.wording import text
from scribblescope.web.state import Studio

_SPARE_PORTS = 20
_RETRY_SECONDS = 3
_CERTIFICATE = "certificate.pem"


class DeviceServer:
    """Use it from the server's event loop only. With `address`, it listens on that one alone."""

    def __init__(
        self, studio: Studio, make_app: Callable[[Sequence[str]], FastAPI], address: str | None
    ) -> None:
        self.origins: list[str] = []
        self._keys, self._devices = studio.keys, studio.devices
        self._make_app = make_app
        self._address = address
        self._running: tuple[uvicorn.Server, asyncio.Task[None]] | None = None

    def open(self, port: int) -> None:
        """Let devices join, on `port` if it is free and none knows the studio at another."""
        if self._running:
            return
        known = {device.address: device.port for device in self._devices.all}
        addresses = [self._address] if self._address else lan_addresses()
        self._serve([(address, None, known.get(address, port)) for address in addresses])

    async def resume(self) -> None:
        """Listen again where joined devices last found the studio, and on no other network.

        This waits for that network, which a computer that has just started may not yet be on.
        """
        while not self._running and (devices := self._devices.all):
            places = {(device.address, device.port, device.port) for device in devices}
            with suppress(ScribblescopeError):
                self._serve(sorted(places))
            await asyncio.sleep(_RETRY_SECONDS)

    async def disconnect(self) -> None:
        """Stop, and forget every device and the certificate that they had accepted."""
        self._devices.disconnect_all()
        self._keys.forget(_CERTIFICATE)
        await self.close()

    async def close(self) -> None:
        if self._running:
            (server, serving), self._running, self.origins = self._running, None, []
            while not (server.started or serving.done()):  # it tidies up only after a start
                await asyncio.sleep(0.01)
            server.should_exit = True
            await serving

    def _serve(self, places: Sequence[tuple[str, int | None, int]]) -> None:
        bound, fault = [], ScribblescopeError(text("serve.no_network"))
        for place in places:
            try:
                bound.append(listen(*place))
            except ScribblescopeError as error:  # Windows lists unplugged adapters too
                fault = error
        if not bound:
            raise fault
        addresses = [each.getsockname()[0] for each in bound]
        config = configure(self._make_app(addresses))
        config.ssl = self._certify(addresses)
        server = _SecondServer(config)
        self.origins = ["https://{}:{}".format(*each.getsockname()) for each in bound]
        self._running = server, asyncio.create_task(server.serve(bound))

    def _certify(self, addresses: Sequence[str]) -> ssl.SSLContext:
        """Use the stored certificate: a browser silently refuses any but the one it accepted."""
        if not self._keys.read(_CERTIFICATE):
            issued = trustme.CA(organization_name="scribblescope").issue_cert(*addresses)
            self._keys.write(_CERTIFICATE, issued.private_key_and_cert_chain_pem.bytes().decode())
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self._keys.folder / _CERTIFICATE)
        return context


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
