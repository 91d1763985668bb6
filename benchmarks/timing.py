"""Clocks and tables for the benchmarks."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from scribblescope.core.parallel import count_cores


class Run(NamedTuple):
    seconds: float
    peak_mb: float


def best_time(work: Callable[[], object], repeats: int = 3) -> float:
    """The shortest of several runs, in seconds: other programs can only add to a time."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def run_command(*arguments: object) -> Run:
    """Time a whole `scribblescope` process, and take its peak memory. For Linux and macOS."""
    # A child's peak starts from its parent's size, so a small process stands between.
    script = (
        "import resource, subprocess, sys, time; start = time.perf_counter(); "
        "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True); "
        "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    line = [sys.executable, "-c", script, sys.executable, "-m", "scribblescope"]
    seconds, peak = subprocess.check_output([*line, *map(str, arguments)]).split()
    return Run(float(seconds), int(peak) / (1e6 if sys.platform == "darwin" else 1e3))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print Markdown, each row as soon as it is measured."""
    print(f"\n| {' | '.join(header)} |\n{'|---' * len(header)}|", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


CORES = count_cores()
