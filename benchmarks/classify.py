"""`classify` through the command and Python, beside aeon's MiniRocket."""

import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from aeon.classification.convolution_based import MiniRocketClassifier

from benchmarks.strokes import as_series, get_strokes, make_parser, write_archive
from benchmarks.timing import CORES, best_time, print_table, run_command
from scribblescope import Stroke, classify
from scribblescope.scribbles.synthesis.generator import generate_stroke

COUNT = 100_000


def time_peer(strokes: list[Stroke]) -> float:
    rng, labels = np.random.default_rng(0), np.arange(630) % 21
    known = as_series([generate_stroke(label, rng) for label in labels.tolist()])
    peer, series = MiniRocketClassifier(n_jobs=CORES).fit(known, labels), as_series(strokes)
    return len(strokes) / best_time(lambda: peer.predict(series))


def measure(strokes: list[Stroke], folder: Path, quick: bool) -> Iterator[list[str]]:
    peer = time_peer(strokes[: 2000 if quick else 5000])
    yield ["MiniRocket's bare `predict`", f"{peer:,.0f} strokes/s", "1"]
    large = write_archive(folder / "large.ndjson", strokes, COUNT)

    def time_command(*options: str) -> float:
        line = ("classify", large, *options, "-o", folder / "o.csv")
        return min(run_command(*line).seconds for _ in range(1 if quick else 2))

    whole, split = time_command(), time_command("--segments")
    for name, rate in (
        (f"Command, {COUNT:,} strokes, file to CSV, start-up included", COUNT / whole),
        (f"Python, {COUNT:,} strokes in one call", COUNT / best_time(lambda: classify(strokes), 1)),
    ):
        yield [name, f"{rate:,.0f} strokes/s", f"{rate / peer:.1f}"]
    yield ["The command with `--segments`", f"{split / whole:.1f} times as long", ""]
    times = [best_time(lambda one=one: classify(one), 1) * 1000 for one in strokes[:2000]]
    spread = "{:.2f} ms, 95th percentile {:.2f} ms".format(*np.percentile(times, [50, 95]))
    yield ["Python, one stroke, warm", spread, ""]
    small = write_archive(folder / "small.ndjson", strokes[:40], 40)
    for name, line in (("Command, 40 strokes", ["classify", small]), ("`--help`", ["--help"])):
        yield [name, f"{np.median([run_command(*line).seconds for _ in range(5)]):.2f} s", ""]


def main() -> None:
    warnings.filterwarnings("ignore", module="aeon")  # it remarks on every straight line
    parser = make_parser(__doc__)
    parser.add_argument("--quick", action="store_true", help="run each long job only once")
    options = parser.parse_args()
    strokes = get_strokes(options.data, COUNT)
    with tempfile.TemporaryDirectory() as folder:
        rows = measure(strokes, Path(folder), options.quick)
        print_table(("Job", "Measured", "Times the peer"), rows)


if __name__ == "__main__":
    main()
