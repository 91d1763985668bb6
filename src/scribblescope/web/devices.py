"""Tablets and phones that have joined over the local network. None outlasts the server."""

import secrets
import time
from dataclasses import dataclass, field

from scribblescope.core.errors import InputError
from scribblescope.core.wording import text

MAX_DEVICES = 50
_QUIET_SECONDS = 10


@dataclass
class Device:
    """`recording` is the uid of the one drawing that the device may see."""

    number: int
    recording: str | None = None
    seen: float = field(default_factory=time.monotonic)

    @property
    def online(self) -> bool:
        return time.monotonic() - self.seen < _QUIET_SECONDS


class Devices:
    def __init__(self) -> None:
        self._joined = 0
        self.disconnect_all()

    def disconnect_all(self) -> None:
        """Forget every device, and make the old QR code useless."""
        self.secret = secrets.token_urlsafe(16)
        self._by_token: dict[str, Device] = {}

    @property
    def all(self) -> list[Device]:
        return list(self._by_token.values())

    def join(self, secret: str) -> str | None:
        """Trade the QR code's secret for a token of the device's own."""
        if not secrets.compare_digest(secret.encode(), self.secret.encode()):
            return None
        if len(self._by_token) >= MAX_DEVICES:
            raise InputError(text("devices.too_many", limit=MAX_DEVICES))
        token = secrets.token_urlsafe(32)
        self._joined += 1
        self._by_token[token] = Device(self._joined)
        return token

    def recognise(self, token: str) -> Device | None:
        if device := self._by_token.get(token):
            device.seen = time.monotonic()
        return device

    def numbered(self, number: int) -> Device:
        for device in self.all:
            if device.number == number:
                return device
        raise InputError(text("devices.gone"))

    def holding(self, uid: str) -> Device | None:
        return next((device for device in self.all if device.recording == uid), None)

    def recall_pages(self) -> None:
        for device in self.all:
            device.recording = None

    def move_on(self, uid: str, following: str | None) -> None:
        """Send the device that holds a recording to the next page, or back to waiting."""
        if device := self.holding(uid):
            device.recording = following
