"""The study's pinned models at work on its queued drawings, for the studio and an import alike."""

from collections.abc import Callable
from functools import partial

from scribblescope.core.tasks import RatedTask
from scribblescope.figures.result import FigureScore
from scribblescope.stages.result import DrawingStage
from scribblescope.study.models import figure_model, stage_model
from scribblescope.study.records.scores import read_figure, save_model_score
from scribblescope.study.records.stagings import read_stage, save_model_stage
from scribblescope.study.store.database import Study
from scribblescope.study.store.rows import DrawingRow

Reading = FigureScore | DrawingStage
Reader = Callable[[DrawingRow], Reading]


def open_reader(study: Study, task: RatedTask) -> Reader:
    """Give what scores a drawing, or stages it, from any thread. The first use pins its model."""
    if task == "stages":
        return partial(read_stage, study, stage_model(study))
    return partial(read_figure, study, figure_model(study))


def save_reading(study: Study, drawing: DrawingRow, reading: Reading) -> None:
    if isinstance(reading, DrawingStage):
        save_model_stage(study, drawing, reading)
    else:
        save_model_score(study, drawing, reading)
