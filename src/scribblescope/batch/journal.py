"""The finished part of a batch, kept beside its output so that a stopped run can resume."""

import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import orjson

from scribblescope.batch.tasks import Position
from scribblescope.core.errors import ScribblescopeError
from scribblescope.tables.writing import Row

_SAVE_EVERY_SECONDS = 1.0


class Journal:
    def __init__(self, database: sqlite3.Connection, fingerprint: str) -> None:
        self._db, self._fingerprint, self._saved = database, fingerprint, time.monotonic()
        database.executescript(
            "PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; CREATE TABLE IF NOT EXISTS tasks "
            "(fingerprint TEXT, file INTEGER, piece INTEGER, refusals BLOB, rows BLOB); COMMIT"
        )
        # Other files, settings or models would give other rows.
        database.execute("DELETE FROM tasks WHERE fingerprint != ?", (fingerprint,))

    def position(self) -> Position:
        last = self._db.execute("SELECT file, piece FROM tasks ORDER BY rowid DESC").fetchone()
        return (last[0], last[1]) if last else (0, 0)

    def add(self, end: Position, refusals: Sequence[str], rows: Sequence[Row]) -> None:
        values = (self._fingerprint, *end, orjson.dumps(refusals), orjson.dumps(rows))
        self._db.execute("INSERT INTO tasks VALUES (?, ?, ?, ?, ?)", values)
        if time.monotonic() > self._saved + _SAVE_EVERY_SECONDS:
            self._db.commit()
            self._saved = time.monotonic()

    def refusals(self) -> Iterator[str]:
        for (stored,) in self._db.execute("SELECT refusals FROM tasks ORDER BY rowid"):
            yield from orjson.loads(stored)

    def rows(self) -> Iterator[Row]:
        for (stored,) in self._db.execute("SELECT rows FROM tasks ORDER BY rowid"):
            yield from orjson.loads(stored)


@contextmanager
def open_journal(output: Path, fingerprint: str) -> Iterator[Journal]:
    """The journal for an output file. It is deleted once the block succeeds."""
    output.parent.mkdir(parents=True, exist_ok=True)
    path = output.with_name(f".{output.name}.resume")
    path.touch()  # a folder that cannot be written gets the system's own clear message
    database = sqlite3.connect(path, timeout=0)
    try:
        try:
            yield Journal(database, fingerprint)
        finally:
            database.commit()
    except sqlite3.Error as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise ScribblescopeError(f"another run is writing {output}") from None
        raise ScribblescopeError(f"cannot keep the batch's progress in {path}: {error}") from None
    finally:
        database.close()
    path.unlink(missing_ok=True)
