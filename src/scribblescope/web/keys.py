"""What lets people into a study's studio: its secret, its devices' tokens and its certificate.

These belong to one account on one computer. They are kept in that account's own folder and never
in or beside the study, which gets copied, backed up and shared.
"""

import hashlib
import os
import secrets
from pathlib import Path

import platformdirs

from scribblescope.core.files import replacing


class Keys:
    """One study's private files, which no other account can read.

    `name` tells studies apart without saying anything about them.
    """

    def __init__(self, study: Path, root: Path | None = None) -> None:
        root = root or platformdirs.user_state_path("scribblescope", appauthor=False)
        self.name = hashlib.sha256(os.fsencode(study.resolve())).hexdigest()[:16]
        self.folder = root / self.name
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    def read(self, name: str) -> str:
        """Give a file's text, or an empty one if it was never written."""
        try:
            return (self.folder / name).read_text("utf-8")
        except FileNotFoundError:
            return ""

    def write(self, name: str, content: str) -> None:
        write_private(self.folder / name, content)

    def forget(self, name: str) -> None:
        (self.folder / name).unlink(missing_ok=True)

    def secret(self, name: str) -> str:
        """Give a lasting random text, which is made when first asked for."""
        if not (known := self.read(name)):
            self.write(name, known := secrets.token_urlsafe(24))
        return known


def write_private(path: Path, content: str) -> None:
    """Write a whole file that only this account can read, from its first byte on."""
    with replacing(path) as scratch:
        scratch.touch(mode=0o600)
        with scratch.open("w", encoding="utf-8") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
