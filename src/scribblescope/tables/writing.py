"""Rows out, as CSV, JSON or Parquet, a few at a time so that memory stays flat."""

import csv
from collections.abc import Iterable, Sequence
from enum import StrEnum
from itertools import islice
from pathlib import Path
from typing import TextIO

import orjson

from scribblescope.core.errors import has_modules
from scribblescope.core.files import read_head, replacing
from scribblescope.tables.results import Column, names_of
from scribblescope.tables.results import Row as Row

_PARQUET_GROUP_ROWS = 50_000
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"
    PARQUET = "parquet"


def save_rows(path: Path, form: Format, columns: Sequence[Column], rows: Iterable[Row]) -> None:
    """Save a data file, which appears only once it is whole."""
    if form is Format.CSV:
        save_csv(path, names_of(columns), rows)
        return
    with replacing(path) as scratch:
        if form is Format.PARQUET:
            _write_parquet(scratch, columns, rows)
        else:
            with scratch.open("w", encoding="utf-8", newline="") as stream:
                write_json(stream, names_of(columns), rows)


def save_csv(path: Path, columns: Sequence[str], rows: Iterable[Row]) -> None:
    """Save CSV in UTF-8, with the byte-order mark without which Excel garbles accents."""
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8-sig", newline="") as stream:
        write_csv(stream, columns, rows)


def holds_columns(path: Path, layouts: Iterable[Sequence[str]]) -> bool:
    """Whether a CSV, JSON or Parquet file is laid out as one of our tables.

    An earlier release's file may lack a few columns. One with a column of the user's own, or with
    just the few that a label table needs, is the user's work.
    """
    found = set(_saved_columns(path))
    return any(found <= set(names) and len(found) >= 0.7 * len(names) for names in layouts)


def _saved_columns(path: Path) -> Iterable[str]:
    head = read_head(path, 100_000)
    first, second, *_ = (*head.splitlines()[:2], b"", b"")
    try:
        if head.startswith(b"PAR1") and has_modules("pyarrow"):
            from pyarrow import parquet

            return list(parquet.read_schema(path).names)
        if first == b"[":
            return list(dict(orjson.loads(second.removesuffix(b","))))
        return first.decode("utf-8-sig").split(",")
    except (OSError, TypeError, ValueError):
        return ()


def write_csv(stream: TextIO, columns: Sequence[str], rows: Iterable[Row]) -> None:
    """Write CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    writer = csv.writer(stream)
    writer.writerow(columns)
    writer.writerows(
        [
            f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell
            for cell in row
        ]
        for row in rows
    )


def write_json(stream: TextIO, columns: Sequence[str], rows: Iterable[Row]) -> None:
    """Write one JSON array, with an object a line."""
    stream.write("[")
    for index, row in enumerate(rows):
        record = orjson.dumps(dict(zip(columns, row, strict=True))).decode()
        stream.write(f",\n{record}" if index else f"\n{record}")
    stream.write("\n]\n")


def _write_parquet(path: Path, columns: Sequence[Column], rows: Iterable[Row]) -> None:
    import pyarrow
    from pyarrow import parquet

    types = {str: pyarrow.string(), int: pyarrow.int64(), float: pyarrow.float64()}
    schema = pyarrow.schema([(column.name, types[column.type]) for column in columns])
    rest = iter(rows)
    with parquet.ParquetWriter(path, schema) as writer:
        while group := list(islice(rest, _PARQUET_GROUP_ROWS)):
            writer.write_table(pyarrow.table(list(zip(*group, strict=True)), schema=schema))
