"""Scores the waiting drawings in the background. The queue is in the study, so it survives."""

import logging
import threading
from dataclasses import dataclass

from scribblescope.core.errors import ScribblescopeError
from scribblescope.figures.download import BACKBONE_BYTES, backbone_is_present, download_backbone
from scribblescope.figures.scorer import Scorer, load_scorer
from scribblescope.study.pictures import framing, load_page
from scribblescope.study.scores import next_waiting, save_failure, save_model_score
from scribblescope.study.store import NotFoundError, Record, StorageError, Study
from scribblescope.study.wording import text

_RETRY_SECONDS = 10


@dataclass(frozen=True)
class ModelState:
    """`share` is how much has been downloaded, while a download runs."""

    ready: bool
    share: float | None
    error: str | None
    megabytes: int = round(BACKBONE_BYTES / 1e6)


class Worker:
    """`done` counts the drawings scored since the queue was last empty."""

    def __init__(self, study: Study) -> None:
        self.done = 0
        self._study = study
        self._wanted = threading.Event()
        self._stopping = False
        self._share: float | None = None
        self._error: str | None = None
        self._thread = threading.Thread(target=self._run, name="scoring", daemon=True)

    @property
    def model(self) -> ModelState:
        return ModelState(backbone_is_present(), self._share, self._error)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping = True
        self.wake()
        self._thread.join(timeout=10)

    def wake(self) -> None:
        self._wanted.set()

    def download(self) -> None:
        """Fetch the backbone. This is the studio's only outside request, and a user asks for it."""
        self._share, self._error = self._share or 0, None
        self.wake()

    def _run(self) -> None:
        while not self._stopping:
            self._wanted.clear()
            try:
                self._work()
            except Exception as error:  # the pages stay queued, and people can score by hand
                self._error = _explain(error)
            self._wanted.wait(_RETRY_SECONDS)

    def _work(self) -> None:
        if self._share is not None:
            try:
                download_backbone(self._progress)
            finally:
                self._share = None
        while not self._stopping and (drawing := next_waiting(self._study)):
            if not backbone_is_present():
                return
            self._score(load_scorer(), drawing)
            self._error = None
            self.done += 1
        self.done = 0

    def _progress(self, done: int, total: int) -> None:
        if self._stopping:
            raise InterruptedError
        self._share = done / total

    def _score(self, scorer: Scorer, drawing: Record) -> None:
        try:
            result = scorer.score_page(load_page(self._study, drawing), **framing(drawing))
            save_model_score(self._study, drawing, result)
        except NotFoundError:
            pass  # deleted meanwhile
        except StorageError:
            raise
        except Exception as error:  # one odd page must not hold up the class
            save_failure(self._study, drawing, _explain(error))


def _explain(error: Exception) -> str:
    if isinstance(error, ScribblescopeError | OSError):
        return str(error)
    logging.getLogger(__name__).error("Scoring failed", exc_info=error)
    return text("error.unexpected")
