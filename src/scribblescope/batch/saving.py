"""A batch's output: a file of rows that a stopped run can resume, and a folder of pictures."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from hashlib import file_digest, sha256
from importlib.metadata import version
from pathlib import Path

from scribblescope.batch.journal import open_journal
from scribblescope.batch.runner import Batch
from scribblescope.core.files import replacing, safe_filename
from scribblescope.core.outputs import is_our_plot
from scribblescope.tables.results import Plotted, Row


@contextmanager
def resumable_rows(batch: Batch, output: Path) -> Iterator[Iterator[Row]]:
    """Finish a batch of files, keeping its progress beside `output`, and yield all its rows.

    The progress is forgotten once the block succeeds.
    """
    with open_journal(output, _fingerprint(batch)) as journal:
        if any(start := journal.position()):
            batch.listener.resumed()
        for refusal in journal.refusals():
            batch.listener.refused(refusal)
        for note, file in journal.notes():
            batch.note(note, file)
        for outcome in batch.run(start, rows_only=True):
            journal.add(outcome)
        yield journal.rows()


def _fingerprint(batch: Batch) -> str:
    """Of all that decides the rows. An edit can leave a file's size and time as they were."""
    job = batch.job
    digest = sha256(ascii((version("scribblescope"), job, job.version(), job.columns)).encode())
    for file in batch.sources:
        digest.update(ascii((str(file), _content(file))).encode())
    return digest.hexdigest()


def _content(file: Path) -> bytes | None:
    if not file.is_file():
        return None
    try:
        with file.open("rb") as stream:
            return file_digest(stream, sha256).digest()
    except OSError:  # the run itself refuses the file, by name
        return None


class PlotFolder:
    """Saves pictures named after their file and its page or drawing.

    An earlier run's picture is replaced. Where any other file has the name, a number is added.
    """

    def __init__(self, folder: Path, inputs: Iterable[Path]) -> None:
        self._folder, self._named = folder, set[str]()
        self._inputs = {file.resolve() for file in inputs}

    def save(self, result: Plotted) -> None:
        file, part, *_ = next(result.rows())
        name = stem = f"{safe_filename(Path(str(file)).stem)}-{safe_filename(str(part))}"
        copy = 1
        while name.casefold() in self._named or self._is_taken(self._folder / f"{name}.png"):
            copy += 1
            name = f"{stem}-{copy}"
        self._named.add(name.casefold())
        with replacing(self._folder / f"{name}.png") as scratch:
            scratch.write_bytes(result.plot().to_png())

    def _is_taken(self, path: Path) -> bool:
        return path.exists() and (path.resolve() in self._inputs or not is_our_plot(path))
