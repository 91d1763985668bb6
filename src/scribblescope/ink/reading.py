"""Read any ink file. The format is told from the content, since file names often lie."""

import io
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import IO, Any

from scribblescope.core.errors import InputError
from scribblescope.ink.formats import quickdraw
from scribblescope.ink.model import Drawing
from scribblescope.ink.options import ReadOptions

MAX_FILE_BYTES = 200_000_000  # ndjson is read a line at a time, and has no such limit

_SUFFIXES = ".ndjson .jsonl .json .csv .tsv .txt .txyp .xlsx .xls .ods .svc .svg .inkml .ink .xml"
_PICTURE = re.compile(rb"\x89PNG|\xff\xd8\xff|%PDF|RIFF|II\*\0|MM\0\*|GIF8|(?s:....)ftyp")
_HEAD_BYTES = 65536
_DEFAULTS = ReadOptions()


def read_ink(path: str | os.PathLike[str], options: ReadOptions = _DEFAULTS) -> list[Drawing]:
    """Read every drawing in a file, or raise InputError with the file, line and cause."""
    return _all_or_raise(stream_ink(Path(path), options))


def parse_ink(data: bytes, name: str, options: ReadOptions = _DEFAULTS) -> list[Drawing]:
    """As `read_ink`, for a file that is already in memory."""
    return _all_or_raise(_stream(io.BytesIO(data), name, options))


def stream_ink(path: Path, options: ReadOptions = _DEFAULTS) -> Iterator[Drawing | InputError]:
    """Yield a file's drawings one by one, and an error in place of each part that is refused."""
    try:
        with path.open("rb") as stream:
            yield from _stream(stream, str(path), options)
    except OSError as error:
        yield InputError(error.strerror or str(error), str(path))


def is_ink_file(path: str | os.PathLike[str]) -> bool:
    """Whether a file is named as ink is, and is no picture."""
    file = Path(path)
    if file.suffix.lower() not in _SUFFIXES.split() or not file.is_file():
        return False
    with file.open("rb") as stream:
        return not _PICTURE.match(stream.read(16))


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


def _stream(stream: IO[bytes], name: str, options: ReadOptions) -> Iterator[Drawing | InputError]:
    found = False
    try:
        for item in _dispatch(stream, Path(name).suffix.lower(), options):
            if isinstance(item, InputError):
                found = True
                yield item.at(name)
            else:
                found = found or bool(item.strokes)
                yield with_units(item, options)
        if not found:
            raise InputError("the file holds no strokes")
    except InputError as error:
        yield error.at(name)


def _dispatch(
    stream: IO[bytes], suffix: str, options: ReadOptions
) -> Iterable[Drawing | InputError]:
    head = stream.read(_HEAD_BYTES)
    size = stream.seek(0, os.SEEK_END)
    stream.seek(0)
    if _PICTURE.match(head):
        raise InputError("this is a picture or a PDF, which holds no pen strokes")
    # Only to tell the format, drop byte-order marks and UTF-16's zero bytes.
    start = head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    if not start and len(head) == size:
        raise InputError("the file is empty")
    if _is_archive(head, suffix):
        return quickdraw.read_lines(stream)
    if size > MAX_FILE_BYTES:
        raise InputError(f"the file is over {MAX_FILE_BYTES // 10**6} MB; split it")
    return _read_whole(stream.read(), start, suffix, options)


def _is_archive(head: bytes, suffix: str) -> bool:
    first = head.removeprefix(b"\xef\xbb\xbf").lstrip().partition(b"\n")[0].strip()
    if not re.match(rb'\{\s*"', first) or b'"scribblescope-' in first:
        return False
    return suffix in (".ndjson", ".jsonl") or bool(re.search(rb'"drawing"\s*:', first))


def _read_whole(
    data: bytes, start: bytes, suffix: str, options: ReadOptions
) -> Iterable[Drawing | InputError]:
    from scribblescope.core.text import decode_text
    from scribblescope.ink.formats import svc

    if _is_archive(start, suffix):
        return quickdraw.read_lines(io.BytesIO(decode_text(data).encode()))
    if re.match(rb"\{|\[\s*[\[{\]]", start):
        return _read_json(quickdraw.parse_json(decode_text(data)))
    if start.startswith(b"<"):
        return [_read_xml(decode_text(data))]
    if suffix == ".svc" or svc.is_svc(start):
        return [svc.read_svc(decode_text(data), options)]
    return _read_tables(data, options)


def _read_json(document: Any) -> Iterable[Drawing]:
    from scribblescope.ink.formats import jspsych, recording

    if isinstance(document, dict):
        if document.get("format") == recording.FORMAT:
            return recording.read_recording(document)
        document = document.get("trials", [document])
    records = document if isinstance(document, list) else []
    if any(map(jspsych.is_trial, records)):
        return jspsych.read_trials(records)
    if any(isinstance(record, dict) and "drawing" in record for record in records):
        return [quickdraw.read_record(record, number) for number, record in enumerate(records, 1)]
    raise InputError("unknown format: JSON, but not Quick, Draw!, jsPsych or a studio recording")


def _read_xml(text: str) -> Drawing:
    from scribblescope.core.xml import parse_xml

    root = parse_xml(text)
    if root.tag == "svg":
        from scribblescope.ink.formats.svg import read_svg

        return read_svg(root)
    if (ink := next(root.iter("ink"), None)) is None:
        raise InputError(f"unknown format: XML with <{root.tag}>, but neither InkML nor SVG")
    from scribblescope.ink.formats.inkml import read_inkml

    return read_inkml(ink)


def _read_tables(data: bytes, options: ReadOptions) -> Iterable[Drawing]:
    from scribblescope.core.tables import read_tables
    from scribblescope.ink.formats import jspsych, table

    sheets: dict[str | None, list[Drawing]] = {}
    fault: InputError | None = None
    for sheet in read_tables(data):
        if (first := next(sheet.rows, None)) is None:
            continue
        try:
            if "strokes" in first[1] and {"trial_type", "trial_index", "rt"} & set(first[1]):
                sheets[sheet.sheet] = list(jspsych.read_trial_rows(first[1], sheet.rows))
            else:
                whole = replace(sheet, rows=chain([first], sheet.rows))
                sheets[sheet.sheet] = table.read_table(whole, options)
        except table.NotInkError as error:
            fault = fault or error
        except InputError as error:
            error.cause += f" (sheet {sheet.sheet!r})" if sheet.sheet else ""
            raise
    if fault and not sheets:
        raise fault
    return [
        replace(drawing, name=f"{name}/{drawing.name}") if len(sheets) > 1 else drawing
        for name, drawings in sheets.items()
        for drawing in drawings
    ]
