"""Files that were dropped on the studio, held privately until they are imported or given up."""

import secrets
import threading
from collections.abc import Callable
from pathlib import Path

from scribblescope.core.errors import InputError
from scribblescope.core.files import is_hidden, natural_key
from scribblescope.core.wording import text
from scribblescope.study.importing.running import Delivery
from scribblescope.study.importing.sources import Location, Parts
from scribblescope.study.store.copies import scratch_folder


class DroppedFiles:
    """`table` is a table of children that came apart from the files.

    `share` is how far a preview or import has read. Files are stored under numbers, so no name
    that a browser sends becomes a path.
    """

    def __init__(self, study_uid: str) -> None:
        self.token = secrets.token_hex(8)
        self.table: tuple[str, bytes] | None = None
        self.share = 0.0
        self.busy = threading.Lock()
        self._scratch = scratch_folder(study_uid)
        self._files: dict[Parts, Path] = {}
        self._delivery: Delivery | None = None
        self._stopping = False

    def make_room(self) -> Path:
        """Give a new file's place, to be passed to `add` once it is whole."""
        if not (folder := Path(self._scratch.name)).exists():  # erasing a child sweeps it away
            raise InputError(text("importing.gone"))
        return folder / secrets.token_hex(8)

    def add(self, name: str, path: Path) -> None:
        parts = tuple(part for part in name.split("/") if part)
        if parts and not any(map(is_hidden, parts)):
            self._files[parts], self._delivery = path, None

    @property
    def delivery(self) -> Delivery:
        if not self._delivery:
            files = sorted(self._files, key=lambda parts: [*map(natural_key, parts)])
            if not files:
                raise InputError(text("importing.no_files"))
            in_one = len({parts[0] for parts in files}) == 1 and len(files[0]) > 1
            root = () if in_one else (".",)
            self._delivery = Delivery([Location(self._files[p], (*root, *p)) for p in files])
        return self._delivery

    def watch(self) -> Callable[[float], None]:
        """Give what a preview or import reports to, and by which `stop` ends it."""
        self.share, self._stopping = 0.0, False

        def progress(share: float) -> None:
            if self._stopping:
                raise InputError(text("importing.stopped"))
            self.share = share

        return progress

    def stop(self) -> None:
        self._stopping = True

    def discard(self) -> None:
        self.stop()
        with self.busy:
            self._scratch.cleanup()
