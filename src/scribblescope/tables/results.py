"""Results as tables. Each result defines its columns once, for files, pandas and the codebook."""

import builtins
import copy
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from scribblescope.core.errors import require_extra

if TYPE_CHECKING:
    from pandas import DataFrame

    from scribblescope.core.plots import Plot

T = TypeVar("T")

Cell = str | int | float | None
Row = Sequence[Cell]
Cells = Mapping[str, Cell]
"""A row, by the names of its columns."""

_ITEMS_SHOWN = 3


@dataclass(frozen=True)
class Column:
    name: str
    type: builtins.type[str | int | float]
    """Of the cells that are not None. Yes and no are the integers 1 and 0."""

    description: str
    unit: str | None = None


def names_of(columns: Sequence[Column]) -> list[str]:
    return [column.name for column in columns]


def round_cell(value: Any) -> Any:
    """Give a value as a study's tables hold it: ten significant digits, and 1 or 0 for a bool."""
    if isinstance(value, float):
        return float(f"{value:.10g}")
    return int(value) if isinstance(value, bool) else value


def to_pandas(columns: Sequence[Column], rows: Sequence[Row]) -> "DataFrame":
    """A DataFrame in which each column has its type, even where cells are missing."""
    require_extra("pandas", "to_pandas()", "pandas")
    import pandas

    def series(at: int, column: Column) -> Any:
        cells = [row[at] for row in rows]
        whole = "Int64" if None in cells else "int64"
        return pandas.Series(cells, dtype={int: whole, float: "float64"}.get(column.type))

    return pandas.DataFrame({column.name: series(at, column) for at, column in enumerate(columns)})


class Result:
    """Something that has rows. A subclass gives `columns` and `records`."""

    __slots__ = ()
    columns: ClassVar[tuple[Column, ...]]

    def records(self) -> Iterator[Cells]:
        """Each row, as a dict with a cell for every column."""
        raise NotImplementedError

    def rows(self) -> Iterator[Row]:
        """Each row's cells, in the order of `columns`."""
        return map(itemgetter(*names_of(self.columns)), self.records())

    def to_pandas(self) -> "DataFrame":
        """A DataFrame with the rows and columns that the command writes. It needs pandas."""
        return to_pandas(self.columns, list(self.rows()))


class Plotted(Result):
    """A result that shows as a picture in a notebook."""

    __slots__ = ()

    def plot(self) -> "Plot":
        """A Matplotlib figure of the result."""
        raise NotImplementedError

    def _repr_png_(self) -> bytes | None:
        return self.plot().to_png() if self else None


class ResultList(Result, list[T]):
    """A list of results that prints briefly, and whose slices are results too."""

    def __getitem__(self, at: Any) -> Any:
        if not isinstance(at, slice):
            return super().__getitem__(at)
        part = copy.copy(self)
        part[:] = super().__getitem__(at)
        return part

    def __repr__(self) -> str:
        shown = [*map(self._brief, self[:_ITEMS_SHOWN]), *["..."] * (len(self) > _ITEMS_SHOWN)]
        return f"<{type(self).__name__} of {len(self)}: {'; '.join(shown) or 'none'}>"

    def _brief(self, item: T) -> str:
        raise NotImplementedError
