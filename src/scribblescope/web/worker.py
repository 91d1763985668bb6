"""Work in the background. The queues are in the study, so they survive a restart."""

import logging
import threading
import time
from contextvars import copy_context
from dataclasses import dataclass
from operator import itemgetter

from scribblescope.core.errors import InputError, ScribblescopeError
from scribblescope.core.languages import ENGLISH, speaking
from scribblescope.core.tasks import RatedTask, Task
from scribblescope.core.wording import text
from scribblescope.evaluation.validation.tuning import choose_tests, fine_tune
from scribblescope.pages.download import BACKBONE_BYTES, backbone_is_present, download_backbone
from scribblescope.study.backups import keep_dated_backup
from scribblescope.study.models import DriftError
from scribblescope.study.readers import Reader, open_reader, save_reading
from scribblescope.study.records.drawings import leave_queue
from scribblescope.study.records.labels import reclassify_next
from scribblescope.study.records.measured import store_measures
from scribblescope.study.records.scores import next_waiting
from scribblescope.study.store.answers import OF_DRAWINGS
from scribblescope.study.store.database import NotFoundError, StorageError, Study
from scribblescope.study.store.rows import (
    DrawingRow,
)

_RETRY_SECONDS = 10
_MEASURED_AT_ONCE = 20  # drawings
_BACKUP_RETRY_SECONDS = 600  # each try copies the whole study


@dataclass(frozen=True)
class ModelState:
    """`share` is how much has been downloaded, while a download runs.

    `outdated` is set when the study's model is one that this release cannot use.
    """

    ready: bool
    share: float | None
    error: str | None
    outdated: bool
    megabytes: int = round(BACKBONE_BYTES / 1e6)


class Worker:
    """`done` counts the drawings read since the queue was last empty.

    What goes wrong is worded in `language`, that of the computer's latest request.
    """

    def __init__(self, study: Study) -> None:
        self.done = 0
        self.language = ENGLISH
        self.stroke_error: str | None = None
        self.backup_error: str | None = None
        self._next_backup = 0.0
        self._study = study
        self._wanted = threading.Event()
        self._stopping = False
        self._awaited = 0
        self._share: float | None = None
        self._faults: dict[RatedTask, tuple[str, bool]] = {}  # what, and whether it is drift
        self._thread = threading.Thread(target=self._run, name="scoring", daemon=True)

    def model(self, task: RatedTask = "figures") -> ModelState:
        fault = self._faults.get(task, (None, False))
        return ModelState(backbone_is_present(), self._share, *fault)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping = True
        self.wake()
        self._thread.join(timeout=10)

    def wake(self) -> None:
        self._wanted.set()

    def hurry(self, drawing: DrawingRow) -> bool:
        """Read a drawing that someone has opened next, and then those that they will come to.

        Gives whether its answer is on the way.
        """
        if "waiting" not in (drawing["scoring"], drawing["staging"]):
            return False
        self._awaited = drawing["id"]
        self.wake()
        model = self.model(_task_of(drawing))
        return model.ready and not model.error

    def download(self) -> None:
        """Fetch the backbone. This is the studio's only outside request, and a user asks for it."""
        self._share, self._faults = self._share or 0, {}
        self.wake()

    def score_waiting(self) -> None:
        """Score or stage all that is queued, or note why that cannot be done."""
        try:
            self._fetch()
        except Exception as error:
            self._faults = dict.fromkeys(OF_DRAWINGS, (_explain(error), False))
        tasks = list(OF_DRAWINGS)
        while not self._stopping and tasks and backbone_is_present():
            trying = tasks
            try:
                if not (drawing := self._choose(tasks)):
                    break
                trying = [task := _task_of(drawing)]
                self._read(open_reader(self._study, task), drawing)
                self._faults.pop(task, None)
                self.done += 1
            except Exception as error:  # the pages stay queued, and people can answer by hand
                fault = _explain(error), isinstance(error, DriftError)
                self._faults |= dict.fromkeys(trying, fault)
                tasks = [other for other in tasks if other not in trying]
        self.done = 0

    def _run(self) -> None:
        while not self._stopping:
            self._wanted.clear()
            with speaking(self.language):
                self._reclassify()
                self.score_waiting()
                self._back_up()
            self._measure()
            self._wanted.wait(_RETRY_SECONDS)

    def _reclassify(self) -> None:
        try:
            while not self._stopping and reclassify_next(self._study):
                time.sleep(0.002)  # lets a waiting recorder have the study
            self.stroke_error = None
        except Exception as error:
            self.stroke_error = _explain(error)

    def _measure(self) -> None:
        """Store what exports will need, a little at a time and only while nothing else waits."""
        try:
            while not self._wanted.is_set() and store_measures(self._study, most=_MEASURED_AT_ONCE):
                time.sleep(0.002)
        except Exception as error:  # an export measures for itself whatever is lacking
            _explain(error)

    def _back_up(self) -> None:
        if self._stopping or time.monotonic() < self._next_backup:
            return
        try:
            keep_dated_backup(self._study)
            self.backup_error = None
        except Exception as error:
            self.backup_error = _explain(error)
            self._next_backup = time.monotonic() + _BACKUP_RETRY_SECONDS

    def _fetch(self) -> None:
        if self._share is not None:
            try:
                download_backbone(self._progress)
            finally:
                self._share = None

    def _choose(self, tasks: list[RatedTask]) -> DrawingRow | None:
        """Go on from the drawing that was last awaited, and round to the start."""
        for start in (self._awaited, 0):
            firsts = (next_waiting(self._study, task, start) for task in tasks)
            if found := min(filter(None, firsts), key=itemgetter("id"), default=None):
                return found
        return None

    def _progress(self, done: int, total: int) -> None:
        if self._stopping:
            raise InterruptedError
        self._share = done / total

    def _read(self, reader: Reader, drawing: DrawingRow) -> None:
        try:
            save_reading(self._study, drawing, reader(drawing))
        except NotFoundError:
            pass  # deleted meanwhile
        except StorageError:
            raise
        except Exception as error:  # one odd page must not hold up the class
            leave_queue(self._study, drawing, _explain(error))


class Tuner:
    """Fine-tunes one model at a time. `task` is the one being tuned."""

    def __init__(self, study: Study) -> None:
        self.task: Task | None = None
        self.errors: dict[Task, str] = {}
        self._study = study
        self._lock = threading.Lock()

    def start(self, task: Task) -> None:
        with self._lock:
            if self.task:
                raise InputError(text("tuning.running"))
            choose_tests(self._study, task)
            self.task = task
        self.errors.pop(task, None)
        in_context = copy_context().run  # which holds the language
        threading.Thread(
            target=in_context, args=(self._run, task), name="tuning", daemon=True
        ).start()

    def _run(self, task: Task) -> None:
        try:
            fine_tune(self._study, task)
        except Exception as error:
            self.errors[task] = _explain(error)
        finally:
            self.task = None


def _task_of(drawing: DrawingRow) -> RatedTask:
    return "stages" if drawing["staging"] else "figures"


def _explain(error: Exception) -> str:
    if isinstance(error, ScribblescopeError | OSError):
        return str(error)
    logging.getLogger(__name__).error("Work in the background failed", exc_info=error)
    return text("error.unexpected")
