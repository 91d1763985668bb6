"""Staging many pages: the `stage` call, and the job that it and the command run."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from scribblescope.batch.page_job import PageJob
from scribblescope.figures.inputs import Source
from scribblescope.pages.model import Page
from scribblescope.stages.result import DrawingStage, DrawingStages
from scribblescope.stages.stager import load_stager, name_version


def stage(
    images: Source | Iterable[Source], *, backbone: str | os.PathLike[str] | None = None
) -> DrawingStages:
    """Give each drawing's stage by Kellogg, its kinds of scribble and where its marks lie.

    A stage describes a drawing, never the child who made it.

    Args:
        images: One or several files, folders, Pillow images, recorded drawings, or arrays of
            (rows, columns) or (rows, columns, 3 or 4).
        backbone: A folder with the backbone's weights. Without one, the first use downloads them.

    Returns:
        A `DrawingStage` for each page, in order. An input that cannot be read raises `InputError`.

    Example:
        >>> stage("examples/figures").to_pandas()[["file", "page", "stage_name", "confidence"]]
    """
    job = StageJob(backbone=None if backbone is None else Path(backbone))
    return DrawingStages(job.run(images))


@dataclass(frozen=True, kw_only=True)
class StageJob(PageJob):
    columns = DrawingStage.columns

    def version(self) -> str:
        return name_version()

    def load(self) -> Callable[[Page], DrawingStage]:
        return load_stager(self.backbone).stage_page
