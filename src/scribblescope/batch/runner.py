"""The one runner of long jobs: sources cut into tasks, run in order here or on a cluster."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from concurrent.futures import CancelledError
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import Any, Protocol, TypeVar
from uuid import uuid4

from scribblescope.core.errors import InputError, ScribblescopeError, require_extra
from scribblescope.core.files import find_files
from scribblescope.core.parallel import map_in_threads
from scribblescope.core.progress import Meter
from scribblescope.tables.results import Column, Row

T = TypeVar("T")

Position = tuple[int, int]
"""A source's place in the batch, and how many of its pieces come before."""


@dataclass(frozen=True)
class Piece:
    """Part of a source, in a form that can be sent to another computer."""

    content: Any
    weight: float = 1
    """Pieces share a task until their weights reach 1."""

    share: float = 1
    """How much of the source has been read once this piece has."""

    file: str | None = None
    """Its own name, if the source is an archive."""


@dataclass
class Outcome:
    """What one task gave: its `results` or, where only they were asked for, their `rows`."""

    end: Position
    sources_read: float
    results: list[Any] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    refusals: list[InputError] = field(default_factory=list)
    notes: dict[str, str] = field(default_factory=dict)
    """What a reader assumed, with the first file that it fits."""

    def refuse(self, error: InputError, file: str | None) -> None:
        self.refusals.append(InputError(error.cause, file, error.line))


class Job(Protocol):
    """Its fields are the batch's settings, and are sent along with every task."""

    @property
    def columns(self) -> tuple[Column, ...]: ...

    def version(self) -> str:
        """Load what the work needs, and name it."""

    def split(self, source: Any) -> Iterable[Piece]:
        """Cut up a file's Path, or whatever else the job takes."""

    def work(self, contents: Sequence[tuple[str | None, Any]], outcome: Outcome) -> None:
        """Add the results for (file name, content) pairs."""


class Listener:
    """Hears what a batch has to say. This one stops it at the first refusal."""

    def refused(self, error: InputError) -> None:
        raise error

    def noted(self, note: str, file: str) -> None:
        """A reader assumed something about `file`. Each note comes once."""

    def resumed(self) -> None:
        """The batch goes on from where an earlier run stopped."""


@dataclass
class Batch:
    """A job, and the files or other sources to run it on."""

    job: Job
    sources: Iterable[Any]
    listener: Listener = field(default_factory=Listener)
    scheduler: str | None = None
    """The address of a Dask cluster, to use in place of this computer's cores."""

    _noted: set[str] = field(default_factory=set, init=False)

    def run(self, start: Position = (0, 0), *, rows_only: bool = False) -> Iterator[Outcome]:
        """Yield each task's outcome in order, holding only a few at a time."""
        tasks, run = self._make_tasks(start), partial(_run_task, self.job, rows_only)
        spread = self.scheduler and _map_on_cluster(run, tasks, self.scheduler)
        with Meter("Working") as meter:
            for outcome in spread or map_in_threads(run, tasks):
                for refusal in outcome.refusals:
                    self.listener.refused(refusal)
                for note, file in outcome.notes.items():
                    self.note(note, file)
                yield outcome
                if isinstance(self.sources, Sized):
                    meter.update(outcome.sources_read / len(self.sources))

    def note(self, note: str, file: str) -> None:
        if note not in self._noted:
            self._noted.add(note)
            self.listener.noted(note, file)

    def _make_tasks(self, start: Position) -> Iterator["_Task"]:
        contents: list[tuple[str | None, Any]] = []
        weight, index = 0.0, 0
        for index, source in islice(enumerate(self.sources), start[0], None):
            is_file = isinstance(source, Path)
            name = name_of(source) if is_file else None
            skipped = start[1] if index == start[0] else 0
            for count, piece in islice(enumerate(_split(self.job, source), 1), skipped, None):
                contents.append((piece.file or name, piece.content))
                weight += piece.weight
                if weight >= 1:
                    yield _Task(contents, (index, count), index + piece.share)
                    contents, weight = [], 0
        if contents:
            yield _Task(contents, (index + 1, 0), index + 1)


def expand_folders(sources: Iterable[Any]) -> Iterator[Any]:
    """Put each folder's files in its place. An empty one stays, for the batch to refuse."""
    for source in sources:
        if isinstance(source, str | os.PathLike):
            yield from list(find_files(Path(source))) or [Path(source)]
        else:
            yield source


def name_of(file: Path) -> str:
    """A path as text that any output can hold."""
    return str(file).encode(errors="replace").decode()


def load_once(load: Callable[[Path], T], file: Path) -> T:
    """Open a model file once for each worker, and again if it has been trained anew."""
    loaded: T = _load(load, file, file.stat().st_mtime_ns if file.exists() else None)
    return loaded


@lru_cache(maxsize=4)
def _load(load: Callable[[Path], Any], file: Path, _changed: int | None) -> Any:
    return load(file)


@dataclass(frozen=True)
class _Task:
    contents: list[tuple[str | None, Any]]
    end: Position
    sources_read: float


def _run_task(job: Job, rows_only: bool, task: _Task) -> Outcome:
    outcome, sound = Outcome(task.end, task.sources_read), []
    for file, content in task.contents:
        if isinstance(content, InputError):
            outcome.refuse(content, file)
        else:
            sound.append((file, content))
    job.work(sound, outcome)
    if rows_only:  # results hold their drawings, which need not travel back from a cluster
        outcome.rows = [row for result in outcome.results for row in result.rows()]
        outcome.results = []
    return outcome


def _split(job: Job, source: Any) -> Iterator[Piece]:
    try:
        if isinstance(source, Path) and source.is_dir():
            raise InputError("the folder has no files")
        yield from job.split(source)
    except InputError as error:
        yield Piece(error, weight=0.01)
    except OSError as error:
        yield Piece(InputError(error.strerror or str(error)), weight=0.01)


def _map_on_cluster(
    run: Callable[[_Task], Outcome], tasks: Iterable[_Task], address: str
) -> Iterator[Outcome]:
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
