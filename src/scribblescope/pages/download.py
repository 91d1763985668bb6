"""The pretrained backbone's weights: where they are, and fetching them once.

The hub's own client starts again from nothing after an interruption, and takes 29 MB to install.
So the one file is fetched directly, heeding that client's cache and its variables.
"""

import hashlib
import mmap
import os
from collections.abc import Callable
from pathlib import Path

from scribblescope.core.errors import InputError, ScribblescopeError
from scribblescope.core.wording import say

REPOSITORY = "facebook/dinov2-small"
REVISION = "ed25f3a31f01632728cabb09d1542f84ab7b0056"
FILE_NAME = "model.safetensors"
SHA256 = "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1"
BACKBONE_BYTES = 88_249_960
FOLDER_VARIABLE = "SCRIBBLESCOPE_BACKBONE"

Progress = Callable[[int, int], None]  # bytes so far, bytes in all


class BackboneError(ScribblescopeError):
    """The backbone is not on this computer and could not be fetched."""


def find_backbone(folder: Path | None = None) -> Path | None:
    """The weights' file, or None if it is still to be downloaded. Never uses the network."""
    named = folder or os.environ.get(FOLDER_VARIABLE)
    if named:
        path = Path(named) if Path(named).is_file() else Path(named) / FILE_NAME
        if not path.is_file():
            raise BackboneError(
                say(
                    "{folder} has no {file_name}. {advice}",
                    folder=named,
                    file_name=FILE_NAME,
                    advice=_by_hand(),
                )
            )
        return path
    hub = _cache("HF_HUB_CACHE", "hub") / f"models--{REPOSITORY.replace('/', '--')}"
    places = _own_copy(), hub / "snapshots" / REVISION / FILE_NAME
    return next((path for path in places if path.is_file()), None)


def backbone_is_present(folder: Path | None = None) -> bool:
    """Whether scoring can start with no download."""
    try:
        return find_backbone(folder) is not None
    except BackboneError:
        return False


def download_backbone(progress: Progress | None = None, folder: Path | None = None) -> Path:
    """Return the weights' file, first fetching whatever part of it is missing."""
    if found := find_backbone(folder):
        return found
    from filelock import FileLock

    target = _own_copy()
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_suffix(".part")
    with FileLock(target.with_suffix(".lock")):
        if not target.is_file():  # another process may have finished it meanwhile
            _fetch(partial, progress or (lambda done, total: None))
            if hashlib.sha256(partial.read_bytes()).hexdigest() != SHA256:
                partial.unlink()
                raise BackboneError(
                    say("the download arrived damaged; try again. {advice}", advice=_by_hand())
                )
            partial.replace(target)
    return target


def check_backbone(path: Path) -> None:
    """Refuse a file unless it is exactly what the scorer was trained with."""
    digest = None
    if path.stat().st_size == BACKBONE_BYTES:
        # Hashing it in one call lets other threads run meanwhile.
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            digest = hashlib.sha256(data).hexdigest()
    if digest != SHA256:
        raise InputError(
            say(
                "damaged, or not {repository}; remove it. {advice}",
                repository=REPOSITORY,
                advice=_by_hand(),
            ),
            str(path),
        )


def _fetch(partial: Path, progress: Progress) -> None:
    import ssl
    from http.client import HTTPException
    from urllib.request import Request, urlopen

    import truststore

    with partial.open("ab") as file:
        if file.tell() >= BACKBONE_BYTES:
            return
        progress(file.tell(), BACKBONE_BYTES)
        request = Request(_address(), headers={"Range": f"bytes={file.tell()}-"})
        # The system's own certificates, which on a school's network may include its filter's.
        trusted = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        try:
            if os.environ.get("HF_HUB_OFFLINE", "").upper() in ("1", "ON", "YES", "TRUE"):
                raise ConnectionError("HF_HUB_OFFLINE")
            with urlopen(request, timeout=30, context=trusted) as response:
                if response.status != 206:  # the whole file, not the part asked for
                    file.seek(0)
                    file.truncate()
                while chunk := response.read(2**16):
                    file.write(chunk)
                    progress(file.tell(), BACKBONE_BYTES)
                if response.length:  # bytes that were announced and never came
                    raise ConnectionError(say("the connection was lost"))
        except (OSError, HTTPException) as error:
            cause = str(error).partition("\n")[0] or type(error).__name__
            raise BackboneError(
                say(
                    "scoring needs a one-time download of {megabytes:.0f} MB, which failed "
                    "({cause}). Connect to the internet and try again; it goes on from where it "
                    "stopped. {advice}",
                    megabytes=BACKBONE_BYTES / 1000000.0,
                    cause=cause,
                    advice=_by_hand(),
                )
            ) from error


def _by_hand() -> str:
    return say(
        "To work offline, get {address} on any computer, put it in a folder and name that "
        "folder with --backbone or in the {folder_variable} variable.",
        address=_address(),
        folder_variable=FOLDER_VARIABLE,
    )


def _address() -> str:
    hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
    return f"{hub}/{REPOSITORY}/resolve/{REVISION}/{FILE_NAME}"


def _own_copy() -> Path:
    return _cache("HF_ASSETS_CACHE", "assets") / "scribblescope" / REVISION[:12] / FILE_NAME


def _cache(variable: str, name: str) -> Path:
    """A folder of the hub client's cache, where its documented variables put it."""
    caches = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    home = os.environ.get("HF_HOME") or f"{caches}/huggingface"
    return Path(os.path.expandvars(os.environ.get(variable) or f"{home}/{name}")).expanduser()
