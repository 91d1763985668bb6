"""Telling a sound study file from a damaged one, without changing either."""

import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

_CHANGE_COUNTER = slice(24, 28)  # in SQLite's header; each commit adds one


def connect(path: Path, options: str) -> sqlite3.Connection:
    """Open a file that exists, with SQLite's URI `options`, for use from any thread."""
    uri = re.sub("^file://(?!/)", "file:////", path.as_uri())  # SQLite takes no host for a share
    return sqlite3.connect(
        f"{uri}?{options}", uri=True, timeout=10, isolation_level=None, check_same_thread=False
    )


def is_sound(db: sqlite3.Connection, path: Path) -> bool:
    """Check every page, index and reference."""
    db.execute("BEGIN")  # so that no writer changes the file's size meanwhile
    try:
        pages, size = (
            db.execute(f"PRAGMA page_{part}").fetchone()[0] for part in ("count", "size")
        )
        return (
            path.stat().st_size >= pages * size  # SQLite reads a missing end as zeros
            and db.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",)
            and not db.execute("PRAGMA foreign_key_check").fetchone()
        )
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            return False
        raise
    finally:
        db.rollback()


def recover(path: Path) -> bool:
    """Deal with a journal that a killed program left, and say whether the file is now sound.

    SQLite would play the journal back into whatever file has the name, such as a good backup that
    was copied there since, and so ruin it. So that is first tried on a copy.
    """
    journal = _journal_of(path)
    with TemporaryDirectory(prefix=f".{path.name}.trial-", dir=path.parent) as scratch:
        trial = Path(scratch).resolve() / "trial"
        shutil.copyfile(path, trial)
        shutil.copyfile(journal, _journal_of(trial))
        mends = _opens_sound(trial, "mode=rw")
        own = _count_changes(path) - _count_changes(trial) in (0, 1)
    if not (mends and own) and _opens_sound(path, "mode=ro&immutable=1"):
        journal.unlink()
        return True
    return mends and _opens_sound(path, "mode=rw")


def _journal_of(path: Path) -> Path:
    return path.with_name(f"{path.name}-journal")


def _opens_sound(path: Path, options: str) -> bool:
    with closing(connect(path, options)) as db:
        return is_sound(db, path)


def _count_changes(path: Path) -> int:
    with path.open("rb") as stream:
        return int.from_bytes(stream.read(_CHANGE_COUNTER.stop)[_CHANGE_COUNTER])
