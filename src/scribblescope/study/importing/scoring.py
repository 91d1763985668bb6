"""Scoring and staging imported drawings where no studio is open to do it."""

from contextlib import suppress

from scribblescope.core.errors import InputError
from scribblescope.core.parallel import map_in_threads
from scribblescope.core.progress import track
from scribblescope.core.tasks import RatedTask
from scribblescope.core.wording import spell_labelled, text
from scribblescope.figures.scorer import load_scorer
from scribblescope.pages.download import backbone_is_present
from scribblescope.study.readers import Reading, open_reader, save_reading
from scribblescope.study.records.drawings import leave_queue
from scribblescope.study.store.answers import OF_DRAWINGS
from scribblescope.study.store.database import NotFoundError, Study
from scribblescope.study.store.rows import DrawingRow


def score_imported(study: Study) -> list[str]:
    """Read, on all cores, the drawings that any import left waiting. Say which of them failed."""
    return [failure for task in OF_DRAWINGS for failure in _read_queue(study, task)]


def _read_queue(study: Study, task: RatedTask) -> list[str]:
    queued = f"{OF_DRAWINGS[task].queue} = 'waiting'"
    imported = f"SELECT id FROM drawings WHERE {queued} AND import_id NOT NULL ORDER BY id"
    waiting = [row["id"] for row in study.rows(imported)]
    if not waiting:
        return []
    if not backbone_is_present():
        load_scorer()  # which downloads it, and says so
    reader, failures = open_reader(study, task), []

    def read(drawing_id: int) -> tuple[DrawingRow, Reading | InputError] | None:
        with suppress(NotFoundError):  # an open studio may delete it, or score it first
            still = f"SELECT * FROM drawing_details WHERE id = ? AND {queued}"
            for drawing in study.select(DrawingRow, still, drawing_id):
                try:
                    return drawing, reader(drawing)
                except InputError as error:
                    return drawing, error
        return None

    answers = track(map_in_threads(read, waiting), text("importing.scoring"), len(waiting))
    for drawing, answer in filter(None, answers):
        if isinstance(answer, InputError):
            leave_queue(study, drawing, answer.cause)
            failures.append(spell_labelled(drawing["source_name"] or "", answer.cause))
        else:
            save_reading(study, drawing, answer)
    return failures
