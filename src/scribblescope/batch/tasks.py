"""A long job over many files, cut into tasks that run in order here or on a cluster."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, Protocol
from uuid import uuid4

from scribblescope.core.errors import InputError, ScribblescopeError, require_extra
from scribblescope.core.parallel import map_in_threads

Position = tuple[int, int]
"""A file's place in the batch, and how many of its pieces come before."""


@dataclass(frozen=True)
class Piece:
    """Part of a file, in a form that can be sent to another computer."""

    content: Any
    weight: float = 1
    """Pieces share a task until their weights reach 1."""

    share: float = 1
    """How much of the file has been read once this piece has."""


@dataclass
class Outcome:
    items: list[Any] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)
    notes: dict[str, str] = field(default_factory=dict)
    """What a reader assumed, with the first file that it fits."""


class Job(Protocol):
    """Its fields are the batch's settings, and are sent along with every task."""

    def version(self) -> str:
        """Load what the work needs, and name it."""

    def split(self, path: Path) -> Iterable[Piece]: ...

    def work(self, contents: Sequence[tuple[str, Any]], outcome: Outcome) -> None:
        """Add the results for (file name, content) pairs. A content may be an InputError."""


@dataclass(frozen=True)
class Task:
    contents: list[tuple[str, Any]]
    end: Position
    share: float


def run_job(
    job: Job, files: Sequence[Path], start: Position = (0, 0), scheduler: str | None = None
) -> Iterator[tuple[Outcome, Position, float]]:
    """Yield each task's outcome in order, with where it ends and the share of the files read."""
    tasks, run = _make_tasks(job, files, start), partial(_run_task, job)
    return _map_on_cluster(run, tasks, scheduler) if scheduler else map_in_threads(run, tasks)


def _run_task(job: Job, task: Task) -> tuple[Outcome, Position, float]:
    outcome = Outcome()
    job.work(task.contents, outcome)
    return outcome, task.end, task.share


def _make_tasks(job: Job, files: Sequence[Path], start: Position) -> Iterator[Task]:
    contents: list[tuple[str, Any]] = []
    weight = 0.0
    for index, path in islice(enumerate(files), start[0], None):
        name = str(path).encode(errors="replace").decode()
        skipped = start[1] if index == start[0] else 0
        for count, piece in islice(enumerate(_split(job, path), 1), skipped, None):
            contents.append((name, piece.content))
            weight += piece.weight
            if weight >= 1:
                yield Task(contents, (index, count), (index + piece.share) / len(files))
                contents, weight = [], 0
    if contents:
        yield Task(contents, (len(files), 0), 1)


def _split(job: Job, path: Path) -> Iterator[Piece]:
    try:
        yield from job.split(path)
    except InputError as error:
        yield Piece(error, weight=0.01)
    except OSError as error:
        yield Piece(InputError(error.strerror or str(error)), weight=0.01)


def _map_on_cluster(
    run: Callable[[Task], Any], tasks: Iterable[Task], address: str
) -> Iterator[Any]:
    """Dask runs a lost worker's tasks again elsewhere, so the results are the same."""
    require_extra("cluster", "--scheduler", "distributed")
    from distributed import Client, KilledWorker

    try:
        client: Any = Client(address, set_as_default=False, timeout=15)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise ScribblescopeError(f"no Dask scheduler answers at {address} ({error})") from None
    with client:
        pending: deque[Any] = deque()
        window = 4 * max(sum(client.nthreads().values()), 2)
        try:
            for task in tasks:
                pending.append(client.submit(partial(run, task), key=f"scribblescope-{uuid4()}"))
                if len(pending) > window:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        except (KilledWorker, CancelledError) as error:
            raise ScribblescopeError(f"the cluster gave up on a task ({error})") from None
