"""Rows out, as CSV or JSON, one at a time so that memory stays flat."""

import csv
from collections.abc import Iterable, Sequence
from typing import TextIO

import orjson

Cell = str | int | float | None
Row = Sequence[Cell]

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
