"""The pretrained backbone's weights: where they are, and fetching them once.

The hub client's own download starts again from nothing after an interruption, so only its address
and its connection settings are used here.
"""

import hashlib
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
    from huggingface_hub import constants

    hub = Path(constants.HF_HUB_CACHE) / f"models--{REPOSITORY.replace('/', '--')}"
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


def read_backbone(path: Path) -> bytes:
    """The file's content, refused unless it is exactly what the scorer was trained with."""
    data = path.read_bytes() if path.stat().st_size == BACKBONE_BYTES else b""
    if hashlib.sha256(data).hexdigest() != SHA256:
        raise InputError(
            say(
                "damaged, or not {repository}; remove it. {advice}",
                repository=REPOSITORY,
                advice=_by_hand(),
            ),
            str(path),
        )
    return data


def _fetch(partial: Path, progress: Progress) -> None:
    from huggingface_hub import get_session, hf_hub_url

    with partial.open("ab") as file:
        if file.tell() >= BACKBONE_BYTES:
            return
        progress(file.tell(), BACKBONE_BYTES)
        try:
            with get_session().stream(
                "GET",
                hf_hub_url(REPOSITORY, FILE_NAME, revision=REVISION),
                headers={"Range": f"bytes={file.tell()}-", "Accept-Encoding": "identity"},
                timeout=30,
            ) as response:
                response.raise_for_status()
                if response.status_code != 206:  # the whole file, not the part asked for
                    file.seek(0)
                    file.truncate()
                for chunk in response.iter_bytes(2**16):
                    file.write(chunk)
                    progress(file.tell(), BACKBONE_BYTES)
        except Exception as error:  # the client's HTTP library differs between its releases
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
    address = f"https://huggingface.co/{REPOSITORY}/resolve/{REVISION}/{FILE_NAME}"
    return say(
        "To work offline, get {address} on any computer, put it in a folder and name that "
        "folder with --backbone or in the {folder_variable} variable.",
        address=address,
        folder_variable=FOLDER_VARIABLE,
    )


def _own_copy() -> Path:
    from huggingface_hub import constants

    return Path(constants.HF_ASSETS_CACHE) / "scribblescope" / REVISION[:12] / FILE_NAME
