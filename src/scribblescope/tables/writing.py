"""Rows out, as CSV, JSON or Parquet, a few at a time so that memory stays flat."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import TextIO

import orjson

Cell = str | int | float | None
Row = Sequence[Cell]

_PARQUET_GROUP_ROWS = 50_000
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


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


def write_parquet(path: Path, columns: Mapping[str, type], rows: Iterable[Row]) -> None:
    """Write Parquet, given each column's type: str, int or float."""
    import pyarrow
    from pyarrow import parquet

    types = {str: pyarrow.string(), int: pyarrow.int64(), float: pyarrow.float64()}
    schema = pyarrow.schema([(name, types[kind]) for name, kind in columns.items()])
    rest = iter(rows)
    with parquet.ParquetWriter(path, schema) as writer:
        while group := list(islice(rest, _PARQUET_GROUP_ROWS)):
            writer.write_table(pyarrow.table(list(zip(*group, strict=True)), schema=schema))
