"""Read any ink file. The format is told from the content, since file names often lie."""

import io
import os
import re
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from scribblescope.core.errors import InputError
from scribblescope.core.files import find_files, read_head
from scribblescope.core.signatures import picture_type
from scribblescope.core.wording import say
from scribblescope.ink.formats import quickdraw
from scribblescope.ink.model import Drawing
from scribblescope.ink.options import ReadOptions

if TYPE_CHECKING:
    from pandas import DataFrame

    from scribblescope.tables.reading import Table

MAX_FILE_BYTES = 200_000_000  # ndjson and text tables are streamed, and have no such limit

_SUFFIXES = ".ndjson .jsonl .json .csv .tsv .txt .txyp .xlsx .xls .ods .svc .svg .inkml .ink .xml"
_SUFFIXES += " .hwr .dat"
_COMPRESSED = (b"\x1f\x8b", b"BZh91AY", b"\xfd7zXZ", b"7z\xbc\xaf", b"\x28\xb5\x2f\xfd", b"Rar!")
_HEAD_BYTES = 65536
_DEFAULTS = ReadOptions()


def read_ink(
    path: "str | os.PathLike[str] | DataFrame", options: ReadOptions = _DEFAULTS
) -> list[Drawing]:
    """Read every drawing in a file, in the ink files below a folder, or in a table of samples.

    Args:
        path: A file or folder, or a DataFrame with a row for each sample and columns x and y.
        options: What the data leaves open. What was assumed instead is in each drawing's `notes`.

    Returns:
        The drawings in order, with x to the right, y down and times in milliseconds.

    Raises:
        InputError: With the file, line and cause, if any part cannot be read.

    Example:
        >>> drawings = read_ink("examples/ink")
        >>> drawings = read_ink(frame, ReadOptions(columns={"x": "PosX", "y": "PosY"}))
    """
    if not isinstance(path, str | os.PathLike):
        return _read_frame(path, options)
    path, drawings = Path(path), []
    for file in filter(is_ink_file, find_files(path)) if path.is_dir() else [path]:
        with closing(stream_ink(file, options)) as items:
            drawings += _all_or_raise(items)
    if not drawings:
        raise InputError("the folder holds no ink files", str(path))
    return drawings


def _read_frame(frame: object, options: ReadOptions) -> list[Drawing]:
    from scribblescope.ink.formats.table.frames import frame_table, is_frame

    if not is_frame(frame):
        raise InputError(f"read_ink takes a path or a DataFrame, not a {type(frame).__name__}")
    drawings = [with_units(d, options) for d in _read_table(frame_table(frame), options)]
    if not any(drawing.strokes for drawing in drawings):
        raise InputError("the table holds no strokes")
    return drawings


def parse_ink(data: bytes, name: str, options: ReadOptions = _DEFAULTS) -> list[Drawing]:
    """As `read_ink`, for a file that is already in memory."""
    return _all_or_raise(read_stream(io.BytesIO(data), name, options))


def stream_ink(
    path: Path, options: ReadOptions = _DEFAULTS
) -> Generator[Drawing | InputError, None, None]:
    """Yield a file's drawings one by one, and an error in place of each part that is refused."""
    try:
        with path.open("rb") as stream:
            yield from read_stream(stream, str(path), options)
    except OSError as error:
        yield InputError(error.strerror or str(error), str(path))


def is_ink_file(path: str | os.PathLike[str]) -> bool:
    """Whether a file is named as ink is, and is no picture."""
    file = Path(path)
    if file.suffix.lower() not in _SUFFIXES.split() or not file.is_file():
        return False
    return is_ink(file.name, read_head(file))


def is_ink(name: str, head: bytes) -> bool:
    """As `is_ink_file`, from a file's name and first bytes."""
    return Path(name).suffix.lower() in _SUFFIXES.split() and not picture_type(head)


def is_line_per_drawing(path: Path) -> bool:
    """Whether a file is ndjson in UTF-8, and so can be cut at any line's end."""
    with path.open("rb") as stream:
        return _is_archive(stream.read(_HEAD_BYTES), path.suffix.lower())


def with_units(drawing: Drawing, options: ReadOptions) -> Drawing:
    return replace(drawing, units=options.units) if options.units and not drawing.units else drawing


def _all_or_raise(items: Iterable[Drawing | InputError]) -> list[Drawing]:
    drawings = []
    for item in items:
        if isinstance(item, InputError):
            raise item
        drawings.append(item)
    return drawings


def read_stream(
    stream: IO[bytes], name: str, options: ReadOptions
) -> Iterator[Drawing | InputError]:
    """As `stream_ink`, for an open file, whose position then tells how far the reading is."""
    found = False
    try:
        for item in _dispatch(stream, Path(name).suffix.lower(), options):
            if isinstance(item, InputError):
                found = True
                yield item.at(name)
            else:
                found = found or bool(item.strokes)
                yield replace(with_units(item, options), file=name)
        if not found:
            raise InputError(say("the file holds no strokes"))
    except InputError as error:
        yield error.at(name)


def _dispatch(
    stream: IO[bytes], suffix: str, options: ReadOptions
) -> Iterable[Drawing | InputError]:
    head = stream.read(_HEAD_BYTES)
    size = stream.seek(0, os.SEEK_END)
    stream.seek(0)
    if picture_type(head):
        raise InputError(say("this is a picture or a PDF, which holds no pen strokes"))
    if head.startswith(_COMPRESSED):
        raise InputError(say("this file is compressed; unpack it first"))
    # Only to tell the format, drop byte-order marks and UTF-16's zero bytes.
    start = head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    if not start and len(head) == size:
        raise InputError(say("the file is empty"))
    if _is_archive(head, suffix):
        return quickdraw.read_lines(stream)
    return _read_other(stream, start, suffix, size, options)


def _is_archive(head: bytes, suffix: str) -> bool:
    lines = head.removeprefix(b"\xef\xbb\xbf").lstrip().split(b"\n")
    if b'"scribblescope-' in lines[0] or lines[0].startswith(b"["):
        return False
    if suffix in (".ndjson", ".jsonl"):  # a damaged first line must not cost the others
        points = b'"drawing"' not in head and re.search(rb'"[xX]"\s*:', head)
        return not points and any(re.match(rb'\{\s*"', line) for line in lines)
    return bool(re.match(rb'\{\s*("drawing"|".*"drawing")\s*:\s*\[\s*(\[\s*\[|\])', lines[0]))


def _read_other(
    stream: IO[bytes], start: bytes, suffix: str, size: int, options: ReadOptions
) -> Iterable[Drawing | InputError]:
    from scribblescope.core.text import decode_text
    from scribblescope.ink.formats import svc
    from scribblescope.tables.reading import read_tables, stream_table
    from scribblescope.tables.sheets import is_workbook

    def whole() -> bytes:
        if size > MAX_FILE_BYTES:
            raise InputError(
                say("the file is over {limit} MB; split it", limit=MAX_FILE_BYTES // 10**6)
            )
        return stream.read()

    if _is_archive(start, suffix):
        return quickdraw.read_lines(io.BytesIO(decode_text(whole()).encode()))
    if re.match(rb"(?:(?:```|//)[^\n]*\n\s*)?(?:\{|\[\s*[\[{\]])", start):
        return _read_json(_parse_documents(decode_text(whole())), options)
    if start.startswith(b"<"):
        return _read_xml(decode_text(whole()), options)
    if is_workbook(start):
        if start.startswith(b"PK") and not re.search(
            rb"xl/|mimetype|content\.xml", data := whole()
        ):
            raise InputError(say("unknown format: a ZIP archive, but no workbook; unpack it first"))
        return _read_sheets(read_tables(data if start.startswith(b"PK") else whole()), options)
    if re.match(rb"\.[A-Z_]{4,}\s", start):
        raise InputError(
            say("unknown format: UNIPEN is not read; save the ink as InkML or a table")
        )
    if suffix == ".svc" or svc.is_svc(start):
        return [svc.read_svc(stream, options)]
    return _read_table(stream_table(stream), options)


def _parse_documents(text: str) -> Any:
    """Parse JSON, or JSON Lines into a list."""
    lines = re.split(r"\r\n?|\n", text)
    first = next(line for line in lines if line.strip()).strip()
    if first == text.strip() or not first.endswith(("}", "]")):
        return quickdraw.parse_json(text)
    documents = []
    for number, line in enumerate(lines, 1):
        try:
            documents += [quickdraw.parse_json(line)] if line.strip() else []
        except InputError as error:
            if not documents:
                return quickdraw.parse_json(text)
            raise InputError(error.cause, line=number) from None
    return documents


def _read_json(document: Any, options: ReadOptions) -> Iterable[Drawing]:
    from scribblescope.ink.formats import jspsych, recording

    if isinstance(document, dict):
        if document.get("format") == recording.FORMAT:
            return recording.read_recording(document)
        records = document.get("trials", [document])
    else:
        records = document
    records = records if isinstance(records, list) else []
    if any(map(jspsych.is_trial, records)):
        return list(jspsych.read_trials(records))
    if any(map(quickdraw.is_record, records)):
        return [quickdraw.read_record(record, number) for number, record in enumerate(records, 1)]
    return _read_nested(document, options, "JSON")


def _read_nested(document: Any, options: ReadOptions, kind: str) -> list[Drawing]:
    from scribblescope.ink.formats.table.nested import find_nested_body
    from scribblescope.ink.formats.table.reading import read_table

    if not (body := find_nested_body(document, options.columns)):
        raise InputError(
            say("unknown format: {kind}, with no points that have an x and a y", kind=kind)
        )
    try:
        return list(read_table(body, options))
    except InputError as error:
        cause = say("point {point}: {cause}", point=error.line, cause=error.cause)
        raise InputError(cause if error.line else error.cause) from None


def _read_xml(text: str, options: ReadOptions) -> list[Drawing]:
    from scribblescope.core.xml import parse_xml

    root = parse_xml(text)
    if root.tag == "svg":
        from scribblescope.ink.formats.svg.reading import read_svg

        return [read_svg(root)]
    if not (inks := list(root.iter("ink"))):
        from scribblescope.ink.formats.table.nested import from_xml

        return _read_nested(from_xml(root), options, f"XML with <{root.tag[:40]}>")
    from scribblescope.ink.formats.inkml import read_inkml

    return [replace(read_inkml(ink, options), name=str(n)) for n, ink in enumerate(inks, 1)]


def _read_table(table: "Table", options: ReadOptions) -> Iterable[Drawing]:
    from scribblescope.ink.formats import jspsych
    from scribblescope.ink.formats.table.layout import find_body
    from scribblescope.ink.formats.table.reading import read_table
    from scribblescope.tables.reading import find_header

    header, rows = find_header(table, jspsych.is_header)
    if header:
        return jspsych.read_trial_rows(header[1], rows)
    return read_table(find_body(replace(table, rows=rows), options.columns), options)


def _read_sheets(tables: list["Table"], options: ReadOptions) -> list[Drawing]:
    from scribblescope.ink.formats.table.layout import NotInkError

    sheets: dict[str | None, list[Drawing]] = {}
    faults: dict[str | None, NotInkError] = {}
    for table in tables:
        try:
            sheets[table.sheet] = list(_read_table(table, options))
        except NotInkError as error:
            if error.line:  # the sheet is not empty
                faults[table.sheet] = error
        except InputError as error:
            raise InputError(
                say("{cause} (sheet {sheet!r})", cause=error.cause, sheet=table.sheet),
                line=error.line,
            ) from None
    if faults and not sheets:
        raise next(iter(faults.values()))
    skipped = tuple(
        say("sheet {name!r} has no x and y columns, and was left out", name=name) for name in faults
    )
    return [
        replace(
            drawing,
            name=f"{name}/{drawing.name}" if len(sheets) > 1 else drawing.name,
            notes=drawing.notes + skipped,
        )
        for name, drawings in sheets.items()
        for drawing in drawings
    ]
