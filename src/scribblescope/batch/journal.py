"""The finished part of a batch, kept beside its output so that a stopped run can resume."""

import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import orjson

from scribblescope.batch.runner import Outcome, Position
from scribblescope.core.errors import InputError, ScribblescopeError
from scribblescope.tables.results import Row

_SAVE_EVERY_SECONDS = 1.0


class Journal:
    """Each task's outcome is one compressed record, whose checksum shows any damage."""

    def __init__(self, path: Path, fingerprint: str) -> None:
        self._db, self._saved = sqlite3.connect(path, timeout=0), time.monotonic()
        self._fingerprint, self._count = fingerprint, 0
        self._end: Position = (0, 0)
        try:
            self._db.executescript(
                "PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; "
                "CREATE TABLE IF NOT EXISTS outcomes (fingerprint TEXT, record BLOB); COMMIT"
            )
            # Other files, settings or models would give other rows.
            self._db.execute("DELETE FROM outcomes WHERE fingerprint != ?", (fingerprint,))
            for self._count, record in enumerate(self._records(), 1):  # noqa: B020
                if record["number"] != self._count:
                    raise ValueError("a record is missing")
                self._end = tuple(record["end"])
        except BaseException:
            self._db.close()
            raise

    def position(self) -> Position:
        """Where the earlier run stopped."""
        return self._end

    def add(self, outcome: Outcome) -> None:
        self._count += 1
        record = {
            "number": self._count,
            "end": outcome.end,
            "refusals": [(error.cause, error.source, error.line) for error in outcome.refusals],
            "notes": outcome.notes,
            "rows": outcome.rows,
        }
        packed = zlib.compress(orjson.dumps(record), 1)
        self._db.execute("INSERT INTO outcomes VALUES (?, ?)", (self._fingerprint, packed))
        if time.monotonic() > self._saved + _SAVE_EVERY_SECONDS:
            self._db.commit()
            self._saved = time.monotonic()

    def refusals(self) -> Iterator[InputError]:
        return (InputError(*stored) for record in self._records() for stored in record["refusals"])

    def notes(self) -> Iterator[tuple[str, str]]:
        return (pair for record in self._records() for pair in record["notes"].items())

    def rows(self) -> Iterator[Row]:
        return (row for record in self._records() for row in record["rows"])

    def close(self) -> None:
        try:
            self._db.commit()
        finally:
            self._db.close()

    def _records(self) -> Iterator[dict[str, Any]]:
        for (packed,) in self._db.execute("SELECT record FROM outcomes ORDER BY rowid"):
            yield orjson.loads(zlib.decompress(packed))


@contextmanager
def open_journal(output: Path, fingerprint: str) -> Iterator[Journal]:
    """The journal for an output file. It is deleted once the block succeeds."""
    output.parent.mkdir(parents=True, exist_ok=True)
    path = output.with_name(f".{output.name}.resume")
    path.touch()  # a folder that cannot be written gets the system's own clear message
    try:
        journal = _open_or_restart(path, fingerprint)
        try:
            yield journal
        finally:
            journal.close()
    except sqlite3.Error as error:
        if _is_busy(error):
            raise ScribblescopeError(f"another run is writing {output}") from None
        raise ScribblescopeError(f"cannot keep the batch's progress in {path}: {error}") from None
    path.unlink(missing_ok=True)


def _open_or_restart(path: Path, fingerprint: str) -> Journal:
    """A damaged journal costs only the time to do its work again."""
    try:
        return Journal(path, fingerprint)
    except (sqlite3.Error, zlib.error, TypeError, ValueError) as error:
        if _is_busy(error):
            raise
    path.unlink()
    return Journal(path, fingerprint)


def _is_busy(error: Exception) -> bool:
    return getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY
