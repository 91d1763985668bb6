"""How the time and memory of the ink commands grow with their input."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.strokes import get_strokes, make_parser, write_archive
from benchmarks.timing import print_table, run_command
from scribblescope import Stroke

_COMMANDS = (["classify"], ["measure"], ["classify", "--segments"])


def measure(strokes: list[Stroke], sizes: list[int], folder: Path) -> Iterator[list[str]]:
    for command in _COMMANDS:
        for count in sizes[:2] if "--segments" in command else sizes:
            file = write_archive(folder / "ink.ndjson", strokes, count)
            run = run_command(*command, file, "-o", folder / "out.csv")
            numbers = (count, run.seconds, count / run.seconds, run.peak_mb)
            yield [f"`{' '.join(command)}`", *(f"{number:,.0f}" for number in numbers)]


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[20_000, 200_000, 5_000_000])
    options = parser.parse_args()
    strokes = get_strokes(options.data, 20_000)
    with tempfile.TemporaryDirectory() as folder:
        rows = measure(strokes, options.sizes, Path(folder))
        print_table(("Command", "Strokes", "Seconds", "Strokes/s", "Peak MB"), rows)


if __name__ == "__main__":
    main()
