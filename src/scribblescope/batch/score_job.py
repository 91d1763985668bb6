"""Scoring many pages: the `score` call, and the job that it and the command run."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any

from scribblescope.batch.page_job import PageJob
from scribblescope.batch.runner import load_once
from scribblescope.figures.inputs import Source
from scribblescope.figures.result import FigureScore, FigureScores
from scribblescope.figures.scorer import load_scorer, name_version
from scribblescope.pages.model import Page

if TYPE_CHECKING:
    from scribblescope.figures.methods.trained import FigureModel


def score(
    images: Source | Iterable[Source],
    *,
    model: Any = None,
    backbone: str | os.PathLike[str] | None = None,
    paper: bool = False,
) -> FigureScores:
    """Score Draw-a-Person pages on Goodenough's 51 items, on all cores.

    Args:
        images: One or several files, folders, ZIPs, Pillow images, recorded drawings, or arrays
            of (rows, columns) or (rows, columns, 3 or 4).
        model: Your own model, whose score and range replace the shipped ones: a fitted
            classifier of age classes, a model file's path, or what `load_figure_model` gave.
        backbone: A folder with the backbone's weights. Without one, the first use downloads them.
        paper: Says that the pictures are of paper. Without it, only those in which paper shows get
            an age equivalent, and a scan that was bleached white does not.

    Returns:
        A `FigureScore` for each page, in order. An input that cannot be read raises `InputError`.

    Example:
        >>> score("examples/figures").to_pandas()[["file", "page", "status", "score"]]
    """
    if model is not None:
        from scribblescope.figures.methods.trained import as_figure_model

        model = as_figure_model(model)
    job = ScoreJob(model=model, backbone=None if backbone is None else Path(backbone), paper=paper)
    return FigureScores(job.run(images))


@dataclass(frozen=True, kw_only=True)
class ScoreJob(PageJob):
    model: "Path | FigureModel | None" = None
    """A file is opened by each worker for itself."""

    paper: bool = False

    columns = FigureScore.columns

    def version(self) -> str:
        if not isinstance(self.model, Path):
            return name_version()
        self._own_model()
        return name_version() + sha256(self.model.read_bytes()).hexdigest()

    def load(self) -> Callable[[Page], FigureScore]:
        score_page = partial(load_scorer(self.backbone).score_page, paper=self.paper)
        own = self._own_model()
        return (lambda page: own.rescore(score_page(page))) if own else score_page

    def _own_model(self) -> "FigureModel | None":
        if not isinstance(self.model, Path):
            return self.model
        from scribblescope.figures.methods.trained import load_figure_model

        return load_once(load_figure_model, self.model)
