"""Dynamic time warping in Numba, one query against many references at once.

References are interleaved, `LANES` at a time: point j of lane l sits at j * LANES + l. A row of
the warping table is then one flat loop whose cells depend on the cell `LANES` back, which the
compiler turns into vector instructions.
"""

import numpy as np
from numba import njit, uint64

from scribblescope.core.arrays import Floats, Ints
from scribblescope.scribbles.dtw.sweep import FAR, FAST, LANES, sweep

_CACHE_LINE = 64  # bytes


@njit(cache=True)
def _aligned_zeros(rows: int, columns: int) -> Floats:
    """A vector that straddles two cache lines takes twice as long to load or store."""
    room = np.zeros(rows * columns + _CACHE_LINE // 8)
    first = -np.int64(room.ctypes.data) % _CACHE_LINE // 8
    return room[first : first + rows * columns].reshape(rows, columns)


@njit(cache=True)
def _interleave(values: Floats, starts: Ints, members: Ints) -> tuple[Floats, Ints, Floats]:
    """The block of references, their lengths, and room for three rows of their table."""
    lengths = np.zeros(LANES, np.int64)
    for lane in range(len(members)):
        lengths[lane] = starts[members[lane] + 1] - starts[members[lane]]
    block = _aligned_zeros(values.shape[1], lengths.max() * LANES)
    for lane in range(len(members)):
        for j in range(lengths[lane]):
            for channel in range(values.shape[1]):
                block[channel, j * LANES + lane] = values[starts[members[lane]] + j, channel]
    return block, lengths, _aligned_zeros(3, block.shape[1] + LANES)


@njit(cache=True, fastmath=set(FAST))
def _warp(
    query: Floats,
    block: Floats,
    lengths: Ints,
    room: Floats,
    band: int,
    squared: bool,
    limit: float,
) -> Floats:
    """The table's last row, which is all FAR as soon as no lane can end within `limit`."""
    n, width, step = len(query), block.shape[1] // LANES, uint64(LANES)
    above: Floats = room[0]
    row, costs = room[1], room[2]
    for k in range(len(above)):
        above[k] = FAR if k >= LANES else 0.0
    if band < 0 and not squared and query.shape[1] == 1:
        others = block[0]
        for i in range(n):
            sweep(above, others, query[i, 0])
            if limit < FAR and i % 4 == 3 and _give_up(above, 0, width, limit):
                break
        return above
    row[:] = FAR
    shortest = width
    for length in lengths:
        shortest = min(shortest, length) if length else shortest
    for i in range(n):
        first, stop = 0, width
        if band >= 0:
            first = max(0, i - band - max(0, n - shortest))
            stop = min(width, i + band + max(0, width - n) + 1)
        for lane in range(LANES):
            row[first * LANES + lane] = FAR
        low, high = uint64(first * LANES), uint64(stop * LANES)
        for k in range(low, high):
            costs[k] = 0
        for channel in range(query.shape[1]):
            value, others = query[i, channel], block[channel]
            for k in range(low, high):
                gap = abs(value - others[k])
                costs[k] += gap * gap if squared else gap
        for lane in range(LANES if band >= 0 and shortest < width else 0):
            for j in range(first, min(stop, i - band - max(0, n - lengths[lane]))):
                costs[j * LANES + lane] = FAR
            for j in range(max(first, i + band + max(0, lengths[lane] - n) + 1), stop):
                costs[j * LANES + lane] = FAR
        for k in range(low, high):
            row[k + step] = costs[k] + min(row[k], min(above[k], above[k + step]))
        above, row = row, above
        if limit < FAR and i % 4 == 3 and _give_up(above, first, stop, limit):
            break
    return above


@njit(cache=True, fastmath=set(FAST))
def _give_up(row: Floats, first: int, stop: int, limit: float) -> bool:
    """Make the row FAR if none of its columns from `first` to `stop` is within `limit`."""
    within = 0
    for k in range(uint64((first + 1) * LANES), uint64((stop + 1) * LANES)):
        within += row[k] <= limit
    if not within:
        row[:] = FAR
    return not within


@njit(cache=True, nogil=True)
def fill_columns(
    queries: Floats,
    query_starts: Ints,
    references: Floats,
    starts: Ints,
    members: Ints,
    band: int,
    squared: bool,
    result: Floats,
) -> None:
    """Fill the columns of up to `LANES` references for every query."""
    block, lengths, room = _interleave(references, starts, members)
    for q in range(len(query_starts) - 1):
        query = queries[query_starts[q] : query_starts[q + 1]]
        last = _warp(query, block, lengths, room, band, squared, FAR)
        for lane in range(len(members)):
            result[q, members[lane]] = last[lengths[lane] * LANES + lane]


@njit(cache=True, nogil=True)
def find_nearest(
    query: Floats,
    references: Floats,
    starts: Ints,
    by_length: Ints,
    bounds: Floats,
    seeds: Ints,
    band: int,
    squared: bool,
    k: int,
) -> Floats:
    """The query's distances, FAR for references that cannot be among the k nearest.

    The `seeds` go first, to set a limit; the rest go by length, so that a block wastes no lanes.
    """
    result, best = np.full(len(bounds), FAR), np.full(k, FAR)
    waiting = np.ones(len(bounds), np.bool_)
    members, count = np.empty(LANES, np.int64), 0
    total = len(seeds) + len(by_length)
    for at in range(total):
        index = seeds[at] if at < len(seeds) else by_length[at - len(seeds)]
        if waiting[index] and bounds[index] <= best[-1]:
            waiting[index], members[count] = False, index
            count += 1
        if count == LANES or (count and at == total - 1):
            block, lengths, room = _interleave(references, starts, members[:count])
            last = _warp(query, block, lengths, room, band, squared, best[-1])
            for lane in range(count):
                result[members[lane]] = distance = last[lengths[lane] * LANES + lane]
                place = k
                while place and distance < best[place - 1]:
                    place -= 1
                    if place + 1 < k:
                        best[place + 1] = best[place]
                    best[place] = distance
            count = 0
    return result
