"""A study as tidy tables, for an export or a notebook."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self
from weakref import finalize

from scribblescope.export import drawing_rows, study_rows
from scribblescope.export.columns import Columns
from scribblescope.export.disclosure import Disclosure
from scribblescope.study.store.database import Study
from scribblescope.tables.results import Cell, Row, names_of, round_cell, to_pandas

if TYPE_CHECKING:
    from pandas import DataFrame

_BUILDERS: dict[str, Callable[[Disclosure], drawing_rows.Rows]] = {
    "children": drawing_rows.children,
    "rounds": drawing_rows.rounds,
    "visits": drawing_rows.visits,
    "drawings": drawing_rows.drawings,
    "strokes": drawing_rows.strokes,
    "class_counts": drawing_rows.class_counts,
    "segments": drawing_rows.segments,
    "labels": drawing_rows.labels,
    "scores": drawing_rows.scores,
    "stages": drawing_rows.stages,
    "reasons": drawing_rows.reasons,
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


def make_table(name: str, columns: Columns, rows: Iterable[Mapping[str, Any]]) -> Table:
    """Pick each row's cells by name. A row that lacks a column's cell raises KeyError."""
    pick = itemgetter(*names_of(columns))
    plain = (type(None), str, int)  # most cells, for which a call would double the time
    cells: list[Row] = [
        tuple([cell if type(cell) in plain else round_cell(cell) for cell in pick(row)])
        for row in rows
    ]
    return Table(name, columns, cells)


def build_table(source: Disclosure, name: str) -> Table:
    """Work out one table, and no other."""
    return make_table(name, source.columns(name), _BUILDERS[name](source))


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
