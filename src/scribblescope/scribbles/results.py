"""What `classify` and `segment` give."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeVar

from scribblescope.core.arrays import Floats
from scribblescope.core.wording import sayable
from scribblescope.ink.places import STROKE_PLACE, WHOSE, StrokeResults
from scribblescope.scribbles.kellogg import CLASSES
from scribblescope.tables.results import Cell, Cells, Column, Row, names_of

if TYPE_CHECKING:
    from scribblescope.core.plots import Plot

T = TypeVar("T")

UNSURE_BELOW = 0.7
TODDLER_NOTE = sayable(
    "The model was not validated on toddlers: check a sample of its answers by eye."
)
OWN_MODEL_NOTE = (
    "These are your own model's answers: measure it with compare before you rely on it."
)

CLASS_COLUMNS = (
    Column("class_id", int, "Kellogg's class, 1 to 20, or 0 for none of them."),
    Column("class_name", str, "The class's name."),
    Column("confidence", float, "The model's probability for the class."),
    Column("second_class_id", int, "The model's second choice."),
    Column("second_confidence", float, "Its probability."),
)
UNSURE_COLUMN = Column(
    "unsure", int, "1 if the confidence is under 0.7, as for a tiny or coarse stroke."
)
_ANSWER_NAMES = names_of((*CLASS_COLUMNS, UNSURE_COLUMN))
SEGMENT_COLUMNS = (
    Column("segment", int, "The part's number within its stroke, from 1."),
    Column("start", int, "The part's first point, counting from 1."),
    Column("end", int, "The part's last point."),
)


@dataclass(frozen=True, slots=True)
class Prediction:
    """The likeliest class of a stroke and the runner-up. `probabilities[n]` is class n's."""

    class_id: int
    confidence: float
    second_class_id: int
    second_confidence: float
    probabilities: Floats = field(repr=False, compare=False)

    @property
    def class_name(self) -> str:
        return CLASSES[self.class_id].name

    @property
    def unsure(self) -> bool:
        return self.confidence < UNSURE_BELOW

    def cells(self) -> dict[str, Cell]:
        """The cells of `CLASS_COLUMNS` and `UNSURE_COLUMN`."""
        return dict(zip(_ANSWER_NAMES, self.values(), strict=True))

    def values(self) -> tuple[Cell, ...]:
        """The values of `cells`, in the columns' order."""
        return (
            self.class_id,
            self.class_name,
            round(self.confidence, 3),
            self.second_class_id,
            round(self.second_confidence, 3),
            int(self.unsure),
        )

    def __repr__(self) -> str:
        doubt = ", unsure" if self.unsure else ""
        return f"<{self.class_id} {self.class_name}, {min(self.confidence, 0.99):.0%}{doubt}>"


@dataclass(frozen=True, slots=True)
class Segment:
    """A part of a stroke, from its point `start` to its point `end`, both counted from 0."""

    start: int
    end: int
    prediction: Prediction

    def cells(self, number: int) -> dict[str, Cell]:
        """Its prediction's cells and those of `SEGMENT_COLUMNS`, where points count from 1."""
        place = {"segment": number, "start": self.start + 1, "end": self.end + 1}
        return {**self.prediction.cells(), **place}


class _Classified(StrokeResults[T]):
    caveat = TODDLER_NOTE
    """What to keep in mind about the model that answered."""

    def _parts(self) -> Sequence[Sequence[Segment]]:
        raise NotImplementedError

    def _draw(self, title: str) -> "Plot":
        from scribblescope.scribbles.plotting import plot_drawing

        return plot_drawing(self.drawings[0], self._parts(), title, self.caveat)


class Predictions(_Classified[Prediction]):
    """A `Prediction` for each stroke."""

    columns = (*STROKE_PLACE, *CLASS_COLUMNS, UNSURE_COLUMN, *WHOSE)

    def rows(self) -> Iterator[Row]:
        """As `records` has them, without the cost of a dict for each of an archive's strokes."""
        for drawing, number, item in self._placed():
            yield drawing.file, drawing.name, number, *item.values(), drawing.child, drawing.visit

    def _parts(self) -> list[list[Segment]]:
        strokes = (stroke for drawing in self.drawings for stroke in drawing.strokes)
        return [[Segment(0, len(s) - 1, answer)] for s, answer in zip(strokes, self, strict=True)]

    def as_segments(self) -> "Segments":
        """Each stroke as its one part."""
        wholes = Segments(self._parts(), self.drawings)
        wholes.caveat = self.caveat
        return wholes

    def _cells(self, item: Prediction) -> Iterable[Cells]:
        return [item.cells()]

    def _brief(self, item: Prediction) -> str:
        return repr(item)[1:-1]


class Segments(_Classified[list[Segment]]):
    """For each stroke, the list of its parts."""

    columns = (*STROKE_PLACE, *CLASS_COLUMNS, *SEGMENT_COLUMNS, UNSURE_COLUMN, *WHOSE)

    def _parts(self) -> Sequence[Sequence[Segment]]:
        return self

    def _cells(self, item: list[Segment]) -> Iterable[Cells]:
        return (part.cells(number) for number, part in enumerate(item, 1))

    def _brief(self, item: list[Segment]) -> str:
        return repr(item[0].prediction)[1:-1] if len(item) == 1 else f"{len(item)} parts"
