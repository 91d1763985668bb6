"""What `measure_strokes` and `measure_drawing` give."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from scribblescope.ink.model import Drawing
from scribblescope.ink.movement.measures import MEASURES
from scribblescope.ink.places import (
    DRAWING_PLACE,
    STROKE_PLACE,
    WHOSE,
    StrokeResults,
    place_drawing,
    title_drawing,
)
from scribblescope.tables.results import Cells, Column, Plotted

if TYPE_CHECKING:
    from scribblescope.core.plots import Plot

Measures = dict[str, Any]
"""A value for each of `measures.COLUMNS`, in that order."""

MOVEMENT_COLUMNS = tuple(Column(m.name, m.type, m.definition, m.unit) for m in MEASURES)


class StrokeMeasures(StrokeResults[Measures]):
    """A dict of measures for each stroke."""

    columns = (*STROKE_PLACE, *MOVEMENT_COLUMNS, *WHOSE)

    def _cells(self, item: Measures) -> Iterable[Cells]:
        return [_rounded(item)]

    def _brief(self, item: Measures) -> str:
        return _describe(item)

    def _draw(self, title: str) -> "Plot":
        return _plot(self.drawings[0], title)


class DrawingMeasures(Plotted, dict[str, Any]):
    """The dict of a whole drawing's measures."""

    columns = (
        *DRAWING_PLACE,
        Column("strokes", int, "The number of strokes."),
        *MOVEMENT_COLUMNS,
        *WHOSE,
    )

    def __init__(self, measures: Mapping[str, Any], drawing: Drawing) -> None:
        super().__init__(measures)
        self.drawing = drawing

    def records(self) -> Iterator[Cells]:
        yield {
            **place_drawing(self.drawing),
            "strokes": len(self.drawing.strokes),
            **_rounded(self),
        }

    def plot(self) -> "Plot":
        """A Matplotlib figure of the drawing, beside the speed of its strokes."""
        return _plot(self.drawing, title_drawing(self.drawing))

    def __repr__(self) -> str:
        return f"<DrawingMeasures of {len(self.drawing.strokes)} strokes: {_describe(self)}>"


def _rounded(measures: Measures) -> Cells:
    return {k: float(f"{v:.7g}") if isinstance(v, float) else v for k, v in measures.items()}


def _describe(measures: Measures) -> str:
    length = f"{measures['length_units'] or 0:.0f} {measures['units'] or 'units'}"
    return f"{length} in {time:.0f} ms" if (time := measures["duration_ms"]) else length


def _plot(drawing: Drawing, title: str) -> "Plot":
    from scribblescope.ink.movement.plotting import plot_movement

    return plot_movement(drawing, title)
