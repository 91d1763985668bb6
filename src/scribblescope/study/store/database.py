"""Opening a study file, and reading and writing it safely from any thread."""

import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from copy import copy
from inspect import get_annotations
from pathlib import Path
from typing import Any, Self, TypeVar, cast

from scribblescope.core.errors import InputError, ScribblescopeError
from scribblescope.core.wording import text
from scribblescope.study.store import schema, views
from scribblescope.study.store.copies import list_dated_backups
from scribblescope.study.store.soundness import connect, is_sound, recover
from scribblescope.tables.children import fold_name

Record = dict[str, Any]  # within study/ only; what leaves it is typed in `rows`
_Row = TypeVar("_Row")

_STORAGE_FAULTS = {
    sqlite3.SQLITE_FULL: "storage.full",
    sqlite3.SQLITE_IOERR: "storage.unreachable",
    sqlite3.SQLITE_CANTOPEN: "storage.unreachable",
    sqlite3.SQLITE_READONLY: "storage.read_only",
    sqlite3.SQLITE_BUSY: "storage.busy",
    sqlite3.SQLITE_CORRUPT: "storage.damaged",
    sqlite3.SQLITE_NOTADB: "storage.not_a_study",
}


class StorageError(ScribblescopeError):
    """The study file could not be read or written. Trying again later may work."""


class DamagedError(StorageError):
    """The file is not what scribblescope wrote. The message says what to do next."""


class NotFoundError(ScribblescopeError):
    """The child, visit or drawing is not in this study, or no longer."""


class Study:
    """One study file.

    It keeps SQLite's rollback journal rather than a write-ahead log: all that is saved is then in
    the one file that a user copies, and deleted data lingers in no second file.

    A file that is damaged, newer or no study raises `StorageError`, and is left untouched. An
    older one is migrated, or with `read_only` is read through a migrated private copy.
    """

    def __init__(self, path: Path, *, create: bool = False, read_only: bool = False) -> None:
        self.path = path.resolve()
        self.copying = threading.RLock()  # held while the studio's own copies are made or changed
        self._lock = threading.RLock()
        if not path.exists():
            if not create:
                raise InputError(text("storage.missing"), str(path))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(mode=0o600)
        elif list_dated_backups(self.path):
            create = False  # an empty file that has backups is a study that lost its content
        with self._guarded():
            self._db = connect(self.path, "mode=ro")
            try:
                self._prepare(self._inspect(create), read_only)
            except BaseException:
                self._db.close()
                raise
        self.uid = self.setting("uid")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            self._db.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Save all of the block's writes to disk, or none. An inner block joins the outer one."""
        with self._guarded():
            if self._db.in_transaction:
                yield
                return
            self._db.execute("BEGIN IMMEDIATE")
            try:
                yield
                self._db.commit()
            finally:
                self._db.rollback()

    def rows(self, sql: str, *values: object) -> list[Record]:
        with self._guarded():
            cursor = self._db.execute(sql, values)
            names = [column[0] for column in cursor.description or ()]
            return [dict(zip(names, row, strict=True)) for row in cursor]

    def row(self, sql: str, *values: object) -> Record:
        """Give the query's first row, which must exist."""
        return self.one(dict, sql, *values)

    def select(self, kind: type[_Row], sql: str, *values: object) -> list[_Row]:
        """Give a query's rows as `kind`, a TypedDict. A key that it does not give is an error."""
        found = self.rows(sql, *values)
        if found and (missing := get_annotations(kind).keys() - found[0].keys()):
            raise KeyError(f"the query gives {kind.__name__} no {', '.join(sorted(missing))}")
        return cast(list[_Row], found)

    def one(self, kind: type[_Row], sql: str, *values: object) -> _Row:
        """Give the query's first row, which must exist, as `kind`."""
        if found := self.select(kind, sql, *values):
            return found[0]
        raise NotFoundError(text("error.not_found"))

    def value(self, sql: str, *values: object) -> Any:
        """Give the first column of the query's first row, or None."""
        found = self.rows(sql, *values)
        return next(iter(found[0].values())) if found else None

    def run(self, sql: str, *values: object) -> int:
        """Run one writing statement, and give the number of rows that it changed."""
        with self._guarded():
            return self._db.execute(sql, values).rowcount

    def insert(self, table: str, /, **fields: object) -> int:
        """Add a row and give its id. Table and field names come from the code, never a user."""
        sql = f"INSERT INTO {table} ({', '.join(fields)}) VALUES ({', '.join('?' * len(fields))})"
        with self._guarded():
            return self._db.execute(sql, tuple(fields.values())).lastrowid or 0

    def insert_many(self, table: str, rows: Sequence[Record]) -> range:
        """Add rows that have the same fields, far faster than one by one, and give their ids."""
        with self.transaction():
            first = (self.value(f"SELECT max(id) FROM {table}") or 0) + 1
            if rows:
                names, places = ", ".join(rows[0]), ", ".join("?" * len(rows[0]))
                self._db.executemany(
                    f"INSERT INTO {table} (id, {names}) VALUES (?, {places})",
                    ((number, *row.values()) for number, row in enumerate(rows, first)),
                )
        return range(first, first + len(rows))

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        """Run one writing statement for each row of values."""
        with self.transaction():
            self._db.executemany(sql, rows)

    def update(self, table: str, row_id: int, /, **fields: object) -> None:
        changes = ", ".join(f"{name} = ?" for name in fields)
        if not self.run(f"UPDATE {table} SET {changes} WHERE id = ?", *fields.values(), row_id):
            raise NotFoundError(text("error.not_found"))

    def author(self, kind: str, name: str) -> int:
        """Give the id of a model, prompt or rater, which is added on its first answer."""
        with self.transaction():
            known = self.value("SELECT id FROM authors WHERE kind = ? AND name = ?", kind, name)
            return known or self.insert("authors", kind=kind, name=name)

    def setting(self, name: str) -> str:
        return str(self.value("SELECT value FROM settings WHERE name = ?", name) or "")

    def set_setting(self, name: str, value: str) -> None:
        self.run("REPLACE INTO settings VALUES (?, ?)", name, value)

    def stamp(self) -> object:
        """Give something that differs after any change to the study, a restore included."""
        with self._guarded():
            return self.path, self._db.total_changes, self.path.stat().st_mtime_ns

    def copy_to(self, path: Path) -> None:
        """Write the whole study, as it stands at one moment, to a new file."""
        path.touch(mode=0o600)
        with self._guarded(path), closing(sqlite3.connect(path)) as target:
            self._db.backup(target)

    def snapshot(self) -> Self:
        """Give a read-only copy as of now, so that long work sees one state and holds up no one."""
        frozen = copy(self)
        frozen._lock = threading.RLock()
        with self._guarded():
            frozen._db = _copy_privately(self._db)
        frozen._prepare(len(schema.MIGRATIONS), read_only=True)
        return frozen

    def replace_with(self, other: "Study", keep_as: Path) -> None:
        """Take on all of another study's content or none, after copying this one's."""
        with self._guarded():
            self.copy_to(keep_as)
            used = self.rows("SELECT name, seq FROM sqlite_sequence")
            with other.transaction():
                # An id that an open page holds must not be given out again.
                for table, last in (row.values() for row in used):
                    raised = "UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = ?"
                    if not other.run(raised, last, table):
                        other.insert("sqlite_sequence", name=table, seq=last)
            other._db.backup(self._db)
            self.uid = self.setting("uid")

    def scrub(self) -> None:
        """Rewrite the file, so that not even a stray copy of an index entry outlives a deletion."""
        with suppress(StorageError):  # with no room to rewrite, deleted rows are still zeroed
            self.run("VACUUM")

    @contextmanager
    def _guarded(self, path: Path | None = None) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except OverflowError:  # an id too large for SQLite is nobody's
                raise NotFoundError(text("error.not_found")) from None
            except sqlite3.Error as error:
                fault = _STORAGE_FAULTS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
                if fault is None:
                    raise
                raise explain_fault(fault, path or self.path) from error

    def _inspect(self, create: bool) -> int:
        """Give the format of a file that is fit to open. Nothing is written to one that is not."""
        try:
            version: int = self._db.execute("PRAGMA user_version").fetchone()[0]
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_READONLY_ROLLBACK:
                raise
            self._db.close()
            if not recover(self.path):
                raise explain_fault("storage.damaged", self.path) from None
            self._db = connect(self.path, "mode=ro")
            version = self.value("PRAGMA user_version")
        blank = self.value("PRAGMA page_count") == 0
        if not (create if blank else self.value("PRAGMA application_id") == schema.APPLICATION_ID):
            raise explain_fault("storage.not_a_study", self.path)
        if version > len(schema.MIGRATIONS):
            raise StorageError(text("storage.newer", file=self.path.name, version=version))
        if not is_sound(self._db, self.path):
            raise explain_fault("storage.damaged", self.path)
        return version

    def _prepare(self, version: int, read_only: bool) -> None:
        if not read_only:
            self._db.close()
            self._db = connect(self.path, "mode=rw")
        elif version < len(schema.MIGRATIONS):
            with closing(self._db) as original:
                self._db = _copy_privately(original)
        # EXTRA also flushes the journal's removal, which is the moment of commit. On macOS, a
        # flush reaches the disk itself only with fullfsync.
        self._db.executescript(
            "PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON;"
            "PRAGMA secure_delete = ON; PRAGMA trusted_schema = OFF"
        )
        self._db.create_function("fold", 1, fold_name, deterministic=True)
        if steps := schema.MIGRATIONS[version:]:
            self._db.executescript(
                f"BEGIN EXCLUSIVE; {';'.join(steps)};"
                f"PRAGMA application_id = {schema.APPLICATION_ID};"
                f"PRAGMA user_version = {len(schema.MIGRATIONS)}; COMMIT"
            )
        self._db.create_function("age_months", 2, views.age_months, deterministic=True)
        self._db.executescript(f"PRAGMA foreign_keys = ON; {views.VIEWS}")
        self._db.execute(f"PRAGMA query_only = {read_only}")


def _copy_privately(db: sqlite3.Connection) -> sqlite3.Connection:
    """The copy is in a nameless file, which goes when it is closed or the program dies."""
    private = sqlite3.connect("", isolation_level=None, check_same_thread=False)
    db.backup(private)
    return private


def explain_fault(fault: str, path: Path) -> StorageError:
    """Word a fault of the catalogue's, and for a damaged file say what to do next."""
    message = text(fault, file=path.name)
    if fault not in ("storage.damaged", "storage.not_a_study"):
        return StorageError(message)
    if backups := list_dated_backups(path):
        message += " " + text("storage.use_dated", file=path.name, backup=backups[0][1])
    elif fault == "storage.damaged":
        message += " " + text("storage.use_own")
    return DamagedError(message)
