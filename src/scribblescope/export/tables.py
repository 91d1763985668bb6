"""A study as tidy tables, for an export or a notebook."""

import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self
from weakref import finalize

from scribblescope.export import drawing_rows, study_rows
from scribblescope.export.columns import Columns, columns_of
from scribblescope.export.disclosure import Disclosure
from scribblescope.study.store.database import Study
from scribblescope.tables.results import Cell, Row, names_of, to_pandas

if TYPE_CHECKING:
    from pandas import DataFrame

_BUILDERS: dict[str, Callable[[Disclosure], drawing_rows.Rows]] = {
    "children": drawing_rows.children,
    "visits": drawing_rows.visits,
    "drawings": drawing_rows.drawings,
    "strokes": drawing_rows.strokes,
    "class_counts": drawing_rows.class_counts,
    "segments": drawing_rows.segments,
    "labels": drawing_rows.labels,
    "scores": drawing_rows.scores,
    "left_out": drawing_rows.left_out,
    "agreement": study_rows.agreement,
    "accuracy": study_rows.accuracy,
    "about": study_rows.about,
    "classes": study_rows.classes,
    "codebook": study_rows.codebook,
}
TABLES = tuple(_BUILDERS)


@dataclass(frozen=True, repr=False)
class Table:
    """One of a study's tables. Each row has a cell for each column, and None is unknown."""

    name: str
    columns: Columns
    cells: list[Row]

    def rows(self) -> Iterator[Row]:
        """Each row's cells, in the order of `columns`."""
        return iter(self.cells)

    def records(self) -> Iterator[dict[str, Cell]]:
        """Each row, as a dict by the columns' names."""
        names = names_of(self.columns)
        return (dict(zip(names, row, strict=True)) for row in self.cells)

    def to_pandas(self) -> "DataFrame":
        """A DataFrame with the rows and columns that `export` writes. It needs pandas."""
        return to_pandas(self.columns, self.cells)

    def __len__(self) -> int:
        return len(self.cells)

    def __repr__(self) -> str:
        return f"<Table {self.name}: {len(self)} rows, {len(self.columns)} columns>"


def build_table(source: Disclosure, name: str) -> Table:
    """Work out one table, and no other. A row that lacks a column's cell raises KeyError."""
    columns = columns_of(name, identifying=source.identifying)
    names = names_of(columns)
    rows = _BUILDERS[name](source)
    return Table(name, columns, [tuple(_cell(row[key]) for key in names) for row in rows])


class StudyTables(Mapping[str, Table]):
    """A study's tables by name, as they were when it was opened. Each is built when first read."""

    def __init__(self, study: Study, *, identifying: bool) -> None:
        self._source = Disclosure(frozen := study.snapshot(), identifying=identifying)
        self._built: dict[str, Table] = {}
        self.close = finalize(self, frozen.close)

    def __getitem__(self, name: str) -> Table:
        if name not in TABLES:
            raise KeyError(f"{name!r} is not one of a study's tables: {', '.join(TABLES)}")
        if name not in self._built:
            self._built[name] = build_table(self._source, name)
        return self._built[name]

    def __contains__(self, name: object) -> bool:
        return name in TABLES

    def __iter__(self) -> Iterator[str]:
        return iter(TABLES)

    def __len__(self) -> int:
        return len(TABLES)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<{self._source.study.path.name}: {', '.join(TABLES)}>"


def open_study(path: str | os.PathLike[str], *, identifying: bool = False) -> StudyTables:
    """Read a study's tables. The file is never changed, and may be open in the studio meanwhile.

    Args:
        path: A study or a backup, saved by this release or an earlier one.
        identifying: Also give names, birth dates, visit dates and file names.

    Returns:
        A mapping from the name of each table that `export` writes to that `Table`.

    Example:
        >>> study = open_study("toddlers.study")  # doctest: +SKIP
        >>> study["strokes"].to_pandas().groupby("class_name").size()  # doctest: +SKIP
    """
    with Study(Path(path), read_only=True) as study:
        return StudyTables(study, identifying=identifying)


def _cell(value: Any) -> Any:
    if isinstance(value, float):
        return float(f"{value:.10g}")
    return int(value) if isinstance(value, bool) else value
