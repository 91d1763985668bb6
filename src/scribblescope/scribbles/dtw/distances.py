"""Exact dynamic time warping (DTW) between sequences of any lengths.

This is standard DTW: a path runs from both starts to both ends, and its cost is the sum over its
cells. The thesis words the table's edges and the path's sum differently, in a way that is no
longer DTW; its measurements came from libraries that use the standard form.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from scribblescope.core.arrays import Floats, Ints
from scribblescope.core.errors import InputError
from scribblescope.core.parallel import WORKERS, map_in_threads
from scribblescope.scribbles.dtw.kernels import fill_columns, find_nearest
from scribblescope.scribbles.dtw.sweep import LANES

Cost = Literal["absolute", "squared"]


@dataclass(frozen=True)
class _Packed:
    values: Floats  # (all points, channels)
    starts: Ints  # one more than there are sequences

    @classmethod
    def of(cls, sequences: Sequence[ArrayLike], role: str) -> "_Packed":
        try:
            arrays = [np.asarray(sequence, dtype=np.float64) for sequence in sequences]
            columns = [array[:, None] if array.ndim == 1 else array for array in arrays]
            values = np.concatenate(columns) if columns else np.empty((0, 1))
        except (TypeError, ValueError):
            values = np.empty(0)
        if values.ndim != 2 or not all(array.size for array in arrays):
            raise InputError(
                f"each of the {role} must be a non-empty array of numbers, (points,) or "
                "(points, channels), all with the same channels"
            )
        if not (np.abs(values) < 1e100).all():
            raise InputError(f"the {role} hold NaN or an infinite value")
        return cls(np.ascontiguousarray(values), np.cumsum([0, *map(len, arrays)], dtype=np.int64))

    def __len__(self) -> int:
        return len(self.starts) - 1

    @cached_property
    def by_length(self) -> Ints:
        return np.argsort(-np.diff(self.starts), kind="stable").astype(np.int64)


def dtw_matrix(
    queries: Sequence[ArrayLike],
    references: Sequence[ArrayLike],
    *,
    band: int | None = None,
    cost: Cost = "absolute",
) -> Floats:
    """The DTW distance from every query to every reference.

    Args:
        queries: Sequences of any lengths, each (points,) or (points, channels). Channels warp
            together, and their costs add.
        references: The same, with as many channels.
        band: Keeps the path within so many cells of the diagonals through the two corners.
        cost: A cell costs the "absolute" difference, as in the thesis, or the "squared" one.

    Returns:
        An array of (queries, references): each best path's sum of costs, with no root taken.

    Example:
        >>> dtw_matrix([[0, 1, 2]], [[0, 0, 1, 2], [2, 1]]).tolist()
        [[0.0, 3.0]]
    """
    rows, columns, settings = _prepare(queries, references, band, cost)
    # DTW is symmetric, so the longer list goes in the lanes, where none is then left idle.
    swap = len(columns) < min(len(rows), 4 * LANES)
    rows, columns = (columns, rows) if swap else (rows, columns)
    result = np.empty((len(rows), len(columns)))

    # With few blocks of columns, the rows are shared out too, so that every core has work.
    blocks = range(0, len(columns), LANES)
    step = max(1, len(rows) * len(blocks) // (8 * WORKERS))

    def fill(task: tuple[int, int]) -> None:
        at, first = task
        members, starts = columns.by_length[at : at + LANES], rows.starts[first : first + step + 1]
        fill_columns(
            rows.values, starts, columns.values, columns.starts, members, *settings, result[first:]
        )

    list(map_in_threads(fill, product(blocks, range(0, len(rows), step))))
    return result.T if swap else result


def dtw_neighbours(
    queries: Sequence[ArrayLike],
    references: Sequence[ArrayLike],
    k: int = 1,
    *,
    band: int | None = None,
    cost: Cost = "absolute",
) -> tuple[Ints, Floats]:
    """The indices and distances of each query's k nearest references.

    They are those of a stable sort of `dtw_matrix`, found without most of its cells.

    Args:
        queries: As for `dtw_matrix`.
        references: Likewise.
        k: How many neighbours.
        band: As for `dtw_matrix`.
        cost: Likewise.

    Returns:
        The indices from 0 and the distances, each an array of (queries, k), nearest first.

    Example:
        >>> indices, distances = dtw_neighbours([[0, 1, 2]], [[2, 1], [0, 0, 1, 2]])
        >>> indices.tolist()
        [[1]]
    """
    rows, columns, settings = _prepare(queries, references, band, cost)
    if not 1 <= k <= len(columns):
        raise InputError(f"k must be from 1 to the number of references ({len(columns)}), not {k}")
    starts, values = columns.starts, columns.values
    marks = np.stack([values[starts[:-1]], values[starts[1:] - 1]])
    ranges = np.stack(
        [extreme.reduceat(values, starts[:-1]) for extreme in (np.minimum, np.maximum)]
    )
    power, longer_than_one = 1 + settings[1], np.diff(starts) > 1

    def search(q: int) -> tuple[Ints, Floats]:
        query = rows.values[rows.starts[q] : rows.starts[q + 1]]
        # Kim's bounds: a path matches the two starts and the two ends, and it must match the
        # higher of the two highest values, and the lower of the two lowest, with something.
        ends = (np.abs(marks - query[[0, -1], None]) ** power).sum(axis=2)
        reach = np.abs(ranges - np.stack([query.min(axis=0), query.max(axis=0)])[:, None]) ** power
        bounds = np.maximum(ends[0] + ends[1] * longer_than_one, reach.max(axis=0).sum(axis=1))
        bounds *= 1 - 1e-12  # rounding must never lift a bound above its distance
        seeds = np.argsort(bounds)[: LANES * (1 + k // LANES)].astype(np.int64)
        found = find_nearest(query, values, starts, columns.by_length, bounds, seeds, *settings, k)
        close = np.flatnonzero(found <= np.partition(found, k - 1)[k - 1])
        nearest = close[np.argsort(found[close], kind="stable")[:k]]
        return nearest, found[nearest]

    indices, distances = np.empty((len(rows), k), dtype=np.int64), np.empty((len(rows), k))
    for q, answer in enumerate(map_in_threads(search, range(len(rows)))):
        indices[q], distances[q] = answer
    return indices, distances


def warping_path(first: Floats, second: Floats) -> tuple[Floats, Ints]:
    """The table of least costs between two short 1D sequences, and the best path, (cells, 2)."""
    table = np.full((len(first) + 1, len(second) + 1), np.inf)
    table[0, 0] = 0
    for i, j in np.ndindex(len(first), len(second)):
        before = min(table[i, j], table[i, j + 1], table[i + 1, j])
        table[i + 1, j + 1] = abs(first[i] - second[j]) + before
    path = [(len(first), len(second))]
    while path[-1] != (1, 1):
        i, j = path[-1]
        path.append(min([(i - 1, j - 1), (i - 1, j), (i, j - 1)], key=table.__getitem__))
    return table[1:, 1:], np.array(path[::-1]) - 1


def _prepare(
    queries: Sequence[ArrayLike], references: Sequence[ArrayLike], band: int | None, cost: Cost
) -> tuple[_Packed, _Packed, tuple[int, bool]]:
    if cost not in ("absolute", "squared"):
        raise InputError(f"cost must be 'absolute' or 'squared', not {cost!r}")
    if band is not None and band < 0:
        raise InputError(f"band must be 0 or more, or None, not {band}")
    rows, columns = _Packed.of(queries, "queries"), _Packed.of(references, "references")
    if len(rows) and len(columns) and rows.values.shape[1] != columns.values.shape[1]:
        raise InputError("the queries and the references have different numbers of channels")
    return rows, columns, (-1 if band is None else int(min(band, 2**40)), cost == "squared")
