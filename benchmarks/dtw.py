"""`dtw_matrix` beside dtaidistance's parallel C matrix, and at the thesis's size."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from dtaidistance import dtw

from benchmarks.strokes import get_strokes, make_parser
from benchmarks.timing import CORES, best_time, print_table
from scribblescope import dtw_matrix, dtw_neighbours
from scribblescope.ink.geometry import to_path
from scribblescope.scribbles.methods.thesis import LENGTH, angle_vector

_OPERATIONS_PER_CELL = 5  # subtract, absolute value, two minimums, add


def count_cells(queries: list, references: list) -> int:
    return sum(map(len, queries)) * sum(map(len, references))


def compare(name: str, queries: list, references: list, peak: float, quick: bool) -> list[str]:
    block = ((0, len(queries)), (len(queries), len(queries) + len(references)))

    def peer() -> object:
        options = {"inner_dist": "euclidean", "use_pruning": False, "compact": True}
        return dtw.distance_matrix_fast([*queries, *references], block=block, **options)

    cells, answers = count_cells(queries, references) / 1e9, []
    ours = cells / best_time(lambda: dtw_matrix(queries, references), 5)
    theirs = cells / best_time(lambda: answers.append(peer()), 1 if quick else 3)
    assert np.allclose(dtw_matrix(queries, references).ravel(), answers[0])
    share = f"{ours * _OPERATIONS_PER_CELL / peak:.0%}"
    return [name, f"{ours:.2f}", f"{theirs:.2f}", f"{ours / theirs:.1f}", share]


def time_large(angles: list) -> Iterator[list[str]]:
    rng = np.random.default_rng(1)
    longer = [rng.uniform(-1, 1, size) for size in rng.integers(20, 201, 10_000)]
    for name, own in (("Strokes' angle vectors", angles), ("20 to 200 points", longer)):
        pair = own[:3300], own[3300:]
        seconds = best_time(lambda pair=pair: dtw_matrix(*pair), 1)
        yield [f"{name}, 3,300 x 6,700", f"{count_cells(*pair) / 1e9:,.0f}", f"{seconds:.1f}"]
    dtw_neighbours(angles[:2], angles[:2])  # compile
    seconds = best_time(lambda: dtw_neighbours(angles[:3300], angles[3300:]), 1)
    yield ["Strokes' angle vectors, nearest neighbours only", "", f"{seconds:.1f}"]


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--ghz", type=float, help="the clock rate; Linux's own figure by default")
    parser.add_argument(
        "--lanes", type=int, default=4, help="doubles in a vector: 4 for AVX2, 8 for 512"
    )
    parser.add_argument(
        "--pipes", type=int, default=4, help="vector operations a core starts a cycle"
    )
    parser.add_argument("--large", action="store_true", help="add the thesis's size: minutes")
    parser.add_argument("--quick", action="store_true", help="run the peer only once")
    options = parser.parse_args()
    ghz = (
        options.ghz
        or float(Path("/proc/cpuinfo").read_text().split("cpu MHz")[1].split()[1]) / 1000
    )
    peak, rng = CORES * ghz * options.lanes * options.pipes, np.random.default_rng(0)
    strokes = get_strokes(options.data, 10_000)
    angles = [angle_vector(to_path(stroke))[:LENGTH] for stroke in strokes]
    mixed = [rng.normal(size=size) for size in rng.integers(20, LENGTH + 1, 300)]
    equal = list(rng.normal(size=(450, 128)))
    cases = {
        "Strokes' angle vectors, 400 x 800": (angles[:400], angles[400:1200]),
        "20 to 500 points, 100 x 200": (mixed[:100], mixed[100:]),
        "20 to 500 points, 20 x 30": (mixed[:20], mixed[20:50]),
        "128 points, 150 x 300": (equal[:150], equal[150:]),
    }
    dtw_matrix(mixed[:2], mixed[:2])  # compile
    print_table(
        ("Sequences", "Billion cells/s", "dtaidistance", "Ratio", "Share of vector peak"),
        (compare(name, *pair, peak, options.quick) for name, pair in cases.items()),
    )
    if options.large:
        print_table(("Sequences", "Billion cells", "Seconds"), time_large(angles))


if __name__ == "__main__":
    main()
