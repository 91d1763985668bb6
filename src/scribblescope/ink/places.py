"""Results about ink, whose rows say which file, drawing and stroke they are about."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import PurePath
from typing import TYPE_CHECKING, Self, TypeVar

from scribblescope.ink.model import Drawing
from scribblescope.tables.results import Cell, Cells, Column, Plotted, ResultList

if TYPE_CHECKING:
    from scribblescope.core.plots import Plot

T = TypeVar("T")

DRAWING_PLACE = (
    Column("file", str, "The file that the drawing was read from."),
    Column("drawing", str, "The drawing's name or number within that file."),
)
STROKE_PLACE = (*DRAWING_PLACE, Column("stroke", int, "The file's own number, or else from 1."))
WHOSE = (
    Column("child", str, "The child, where the file says."),
    Column("visit", str, "The visit, where the file says."),
)


def place_drawing(drawing: Drawing) -> dict[str, Cell]:
    """The cells of `DRAWING_PLACE` and `WHOSE`."""
    return {
        "file": drawing.file,
        "drawing": drawing.name,
        "child": drawing.child,
        "visit": drawing.visit,
    }


def title_drawing(drawing: Drawing) -> str:
    name = f"drawing {drawing.name}"
    return f"{PurePath(drawing.file).name}, {name}" if drawing.file else name.capitalize()


class StrokeResults(Plotted, ResultList[T]):
    """A list with an item for each stroke of some drawings.

    Sorted or sliced, it still knows which stroke each item is about.
    """

    def __init__(self, items: Iterable[T], drawings: Sequence[Drawing]) -> None:
        super().__init__(items)
        self.drawings = tuple(drawings)
        self._by_stroke = tuple(self)

    def records(self) -> Iterator[Cells]:
        for drawing, number, item in self._placed():
            for cells in self._cells(item):
                yield {**place_drawing(drawing), "stroke": number, **cells}

    def by_drawing(self) -> Iterator[Self]:
        """The same results, as a list of their own for each drawing."""
        items = iter(self._by_stroke)
        for drawing in self.drawings:
            own = type(self)(islice(items, len(drawing.strokes)), [drawing])
            vars(own).update(vars(self) | vars(own))
            yield own

    def plot(self, index: int = 0) -> "Plot":
        """A Matplotlib figure of the drawing at `index` in `drawings`, with all its strokes."""
        own, count = list(self.by_drawing())[index], len(self.drawings)
        among = f" ({index % count + 1} of {count})" if count > 1 else ""
        return own._draw(title_drawing(own.drawings[0]) + among)

    def _placed(self) -> Iterator[tuple[Drawing, int, T]]:
        """Each item after its drawing and its stroke's number."""
        places = [(drawing, number) for drawing in self.drawings for number in drawing.numbers]
        known = dict(zip(map(id, self._by_stroke), places, strict=True))
        for item in self:
            if (place := known.get(id(item))) is None:
                raise ValueError(
                    "this list holds another call's results; join their tables instead"
                )
            yield place[0], place[1], item

    def _cells(self, item: T) -> Iterable[Cells]:
        """An item's rows, without their place."""
        raise NotImplementedError

    def _draw(self, title: str) -> "Plot":
        """Plot the only drawing."""
        raise NotImplementedError
