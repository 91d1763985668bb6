"""Tablets and phones that have joined over the local network, until they are disconnected."""

import hashlib
import json
import secrets
import threading
import time
from dataclasses import asdict, dataclass, field

from scribblescope.core.errors import InputError
from scribblescope.core.wording import text
from scribblescope.web.keys import Keys
from scribblescope.web.security import same_secret

MAX_DEVICES = 50
QUIET_SECONDS = 6  # a device reports every second or two

_FILE = "devices.json"


@dataclass
class Report:
    """What a device last said: the uid of the page that it shows, and how much it has to send."""

    showing: str | None = None
    unsent: int = 0
    at: float = -float("inf")


@dataclass
class Device:
    """`recording` is the uid of the one drawing that the device may see.

    It knows the studio as `address` and `port`, and its browser keeps unsent strokes under those.
    """

    number: int
    address: str
    port: int
    recording: str | None = None
    report: Report = field(default_factory=Report)

    @property
    def online(self) -> bool:
        return time.monotonic() - self.report.at < QUIET_SECONDS


class Devices:
    """Every change is saved at once, so that a restart forgets nothing but the QR code."""

    def __init__(self, keys: Keys) -> None:
        self.secret = secrets.token_urlsafe(16)
        self._keys = keys
        self._lock = threading.RLock()
        stored = json.loads(keys.read(_FILE) or "{}")
        self._joined: int = stored.get("joined", 0)
        self._by_digest = {key: Device(**row) for key, row in stored.get("devices", {}).items()}

    @property
    def all(self) -> list[Device]:
        return list(self._by_digest.values())

    def join(self, secret: str, address: str, port: int) -> str | None:
        """Trade the QR code's secret for a token of the device's own."""
        if not same_secret(secret, self.secret):
            return None
        with self._lock:
            if len(self._by_digest) >= MAX_DEVICES:
                raise InputError(text("devices.too_many", limit=MAX_DEVICES))
            token = secrets.token_urlsafe(32)
            self._joined += 1
            device = Device(self._joined, address, port, report=Report(at=time.monotonic()))
            self._by_digest[_digest(token)] = device
            self._save()
        return token

    def disconnect_all(self) -> None:
        """Forget every device, and make the old QR code useless."""
        with self._lock:
            self.secret, self._by_digest = secrets.token_urlsafe(16), {}
            self._save()

    def recognise(self, token: str) -> Device | None:
        return self._by_digest.get(_digest(token))

    def numbered(self, number: int) -> Device:
        """Give a device that is ready to be sent a page."""
        for device in self.all:
            if device.number == number and device.online:
                return device
        raise InputError(text("devices.gone"))

    def holding(self, uid: str) -> Device | None:
        return next((device for device in self.all if device.recording == uid), None)

    def send(self, device: Device, uid: str | None) -> None:
        """Send a device to a page, or back to waiting."""
        with self._lock:
            device.recording = uid
            self._save()

    def move_on(self, uid: str, following: str | None) -> None:
        """Send the device that holds a recording, if one does, on from it."""
        with self._lock:
            if device := self.holding(uid):
                self.send(device, following)

    def recall_pages(self) -> None:
        for device in self.all:
            self.send(device, None)

    def _save(self) -> None:
        rows = {key: asdict(device) for key, device in self._by_digest.items()}
        for row in rows.values():
            del row["report"]
        self._keys.write(_FILE, json.dumps({"joined": self._joined, "devices": rows}))


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
