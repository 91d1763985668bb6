"""Scoring imported pictures where no studio is open to do it."""

from contextlib import suppress

from scribblescope.core.errors import InputError
from scribblescope.core.parallel import map_in_threads
from scribblescope.core.progress import track
from scribblescope.core.wording import spell_labelled, text
from scribblescope.figures.result import FigureScore
from scribblescope.figures.scorer import load_scorer
from scribblescope.pages.download import backbone_is_present
from scribblescope.study.models import figure_model
from scribblescope.study.records.drawings import get_drawing
from scribblescope.study.records.scores import read_figure, save_failure, save_model_score
from scribblescope.study.store.database import NotFoundError, Study
from scribblescope.study.store.rows import DrawingRow

_WAITING = "SELECT id FROM drawings WHERE scoring = 'waiting' AND import_id NOT NULL ORDER BY id"


def score_imported(study: Study) -> list[str]:
    """Score, on all cores, the pictures that any import left waiting. Say which of them failed."""
    waiting = [row["id"] for row in study.rows(_WAITING)]
    if not waiting:
        return []
    if not backbone_is_present():
        load_scorer()  # which downloads it, and says so
    scorer, failures = figure_model(study), []

    def read(drawing_id: int) -> tuple[DrawingRow, FigureScore | InputError] | None:
        with suppress(NotFoundError):  # an open studio may delete it, or score it first
            if (drawing := get_drawing(study, drawing_id))["scoring"] == "waiting":
                try:
                    return drawing, read_figure(study, scorer, drawing)
                except InputError as error:
                    return drawing, error
        return None

    answers = track(map_in_threads(read, waiting), text("importing.scoring"), len(waiting))
    for drawing, answer in filter(None, answers):
        if isinstance(answer, InputError):
            save_failure(study, drawing, answer.cause)
            failures.append(spell_labelled(drawing["source_name"] or "", answer.cause))
        else:
            save_model_score(study, drawing, answer)
    return failures
