"""Measure children's drawing development.

The public names load on first use, so importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from scribblescope.batch.score_job import score as score
    from scribblescope.batch.stage_job import stage as stage
    from scribblescope.core.errors import InputError as InputError
    from scribblescope.evaluation.comparison.audit import audit as audit
    from scribblescope.evaluation.comparison.choosing import make_method as make_method
    from scribblescope.evaluation.comparison.comparing import compare as compare
    from scribblescope.evaluation.datasets.loading import load_dataset as load_dataset
    from scribblescope.evaluation.features import PageFeatures as PageFeatures
    from scribblescope.evaluation.features import StrokeFeatures as StrokeFeatures
    from scribblescope.export.summary.result import summarise as summarise
    from scribblescope.export.tables import open_study as open_study
    from scribblescope.figures.methods.trained import load_figure_model as load_figure_model
    from scribblescope.ink.formats.inkml import write_inkml as write_inkml
    from scribblescope.ink.formats.svg.writing import write_svg as write_svg
    from scribblescope.ink.model import Drawing as Drawing
    from scribblescope.ink.model import Stroke as Stroke
    from scribblescope.ink.movement.kinematics import measure_drawing as measure_drawing
    from scribblescope.ink.movement.kinematics import measure_strokes as measure_strokes
    from scribblescope.ink.options import ReadOptions as ReadOptions
    from scribblescope.ink.reading import read_ink as read_ink
    from scribblescope.scribbles.classifier import classify as classify
    from scribblescope.scribbles.dtw.distances import dtw_matrix as dtw_matrix
    from scribblescope.scribbles.dtw.distances import dtw_neighbours as dtw_neighbours
    from scribblescope.scribbles.segmentation import segment as segment
    from scribblescope.scribbles.trained import load_stroke_model as load_stroke_model
    from scribblescope.study.importing.calls import import_drawings as import_drawings
    from scribblescope.study.importing.calls import undo_import as undo_import
    from scribblescope.study.roster.reading import RosterOptions as RosterOptions

_HOMES = {
    "compare": "evaluation.comparison.comparing",
    "audit": "evaluation.comparison.audit",
    "StrokeFeatures": "evaluation.features",
    "PageFeatures": "evaluation.features",
    "load_stroke_model": "scribbles.trained",
    "load_figure_model": "figures.methods.trained",
    "load_dataset": "evaluation.datasets.loading",
    "make_method": "evaluation.comparison.choosing",
    "Drawing": "ink.model",
    "InputError": "core.errors",
    "Stroke": "ink.model",
    "classify": "scribbles.classifier",
    "dtw_matrix": "scribbles.dtw.distances",
    "dtw_neighbours": "scribbles.dtw.distances",
    "measure_drawing": "ink.movement.kinematics",
    "measure_strokes": "ink.movement.kinematics",
    "ReadOptions": "ink.options",
    "segment": "scribbles.segmentation",
    "write_inkml": "ink.formats.inkml",
    "write_svg": "ink.formats.svg.writing",
    "open_study": "export.tables",
    "summarise": "export.summary.result",
    "read_ink": "ink.reading",
    "import_drawings": "study.importing.calls",
    "undo_import": "study.importing.calls",
    "RosterOptions": "study.roster.reading",
    "score": "batch.score_job",
    "stage": "batch.stage_job",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
