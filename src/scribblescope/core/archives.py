"""The files inside a ZIP archive, read in memory one at a time. Nothing is written to disk."""

import io
import os
import re
import stat
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from scribblescope.core.errors import InputError
from scribblescope.core.files import is_hidden, natural_key
from scribblescope.core.wording import say

MAX_FILES = 20_000
MAX_FILE_BYTES = 200_000_000
MAX_GROWTH_BYTES = 2_000_000_000  # photos hardly grow when unpacked, so any number of them fit
MAX_DEPTH = 3

_START = (b"PK\3\4", b"PK\5\6")
_DOCUMENT_PARTS = {"[Content_Types].xml", "mimetype", "xl/workbook.xml"}  # Office, OpenDocument
_ENCRYPTED, _UTF8 = 0x1, 0x800
_DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)


@dataclass(frozen=True)
class Member:
    """`name` is the archive's name and the path inside it, as in `class.zip/may/12.jpg`."""

    name: str
    data: bytes


def is_archive(stream: IO[bytes]) -> bool:
    """Whether an open file is a ZIP, whole or not, other than a workbook or a document."""
    try:
        if stream.read(4) not in _START:
            return False
        with suppress(*_DAMAGE), ZipFile(stream) as archive:
            return _DOCUMENT_PARTS.isdisjoint(archive.namelist())
        return True
    finally:
        stream.seek(0)


def walk_archive(stream: IO[bytes], name: str) -> Iterator[Member | InputError]:
    """Yield an archive's files in a folder's order, and an error for each that cannot be read.

    Archives inside it are opened too, and share its limits. Hidden and system files are skipped.

    Raises:
        InputError: If the archive itself is damaged, has no files, or is past a limit.

    Example:
        with open("class.zip", "rb") as stream:
            for member in walk_archive(stream, "class.zip"):
                print(member if isinstance(member, InputError) else member.name)
    """
    return _Walk(MAX_FILES, stream.seek(0, os.SEEK_END) + MAX_GROWTH_BYTES).enter(stream, name, 1)


@dataclass
class _Walk:
    files_left: int
    bytes_left: int

    def enter(self, stream: IO[bytes], name: str, depth: int) -> Iterator[Member | InputError]:
        if depth > MAX_DEPTH:
            raise InputError(
                say("ZIPs are opened only {limit} deep; unpack it first", limit=MAX_DEPTH), name
            )
        try:
            archive = ZipFile(stream)
        except _DAMAGE as error:
            cause = say("the ZIP is truncated or damaged; copy or download it again")
            raise InputError(cause, name) from error
        with archive:
            entries = _list_files(archive)
            self._admit([entry for _, entry in entries], name)
            for parts, entry in entries:
                inner = "/".join([name, *parts])
                try:
                    data = _unpack(archive, entry)
                    if is_archive(nested := io.BytesIO(data)):
                        yield from self.enter(nested, inner, depth + 1)
                    else:
                        yield Member(inner, data)
                except InputError as error:
                    yield error.at(inner)

    def _admit(self, entries: list[ZipInfo], name: str) -> None:
        """Judge by the stated sizes, past which nothing is ever unpacked."""
        size = sum(entry.file_size for entry in entries if entry.file_size <= MAX_FILE_BYTES)
        if not entries:
            raise InputError(say("the ZIP has no files"), name)
        if all(entry.flag_bits & _ENCRYPTED for entry in entries):
            raise InputError(say("the ZIP has a password; unpack it first"), name)
        if len(entries) > self.files_left:
            raise InputError(
                say("the ZIP has more than {limit:,} files; unpack it first", limit=MAX_FILES), name
            )
        if size > self.bytes_left:
            raise InputError(
                say(
                    "the ZIP would grow by over {limit:g} GB; unpack it first",
                    limit=MAX_GROWTH_BYTES / 10**9,
                ),
                name,
            )
        self.files_left -= len(entries)
        self.bytes_left -= size


def _list_files(archive: ZipFile) -> list[tuple[list[str], ZipInfo]]:
    files = []
    for entry in archive.infolist():
        path = entry.filename
        if not entry.flag_bits & _UTF8:
            with suppress(UnicodeError):  # a Mac writes UTF-8, and does not say so
                path = path.encode("cp437").decode()
        parts = [part for part in re.split(r"[/\\]", path) if part not in ("", ".", "..")]
        is_file = not path.endswith(("/", "\\")) and not stat.S_ISLNK(entry.external_attr >> 16)
        if is_file and parts and not any(map(is_hidden, parts)):
            files.append((parts, entry))
    return sorted(files, key=lambda file: [natural_key(part) for part in file[0]])


def _unpack(archive: ZipFile, entry: ZipInfo) -> bytes:
    if entry.flag_bits & _ENCRYPTED:
        raise InputError(say("the file has a password; unpack the ZIP first"))
    if entry.file_size > MAX_FILE_BYTES:
        raise InputError(
            say("the file is over {limit} MB; unpack the ZIP first", limit=MAX_FILE_BYTES // 10**6)
        )
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # the others cannot be held to a size
        raise InputError(say("the file is packed in an unusual way; unpack the ZIP first"))
    try:
        with archive.open(entry) as file:
            return file.read(entry.file_size + 1)
    except _DAMAGE as error:
        raise InputError(
            say("the file is damaged inside the ZIP; copy or download it again")
        ) from error
