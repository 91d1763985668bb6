"""What staging one page gives."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from scribblescope.figures.evidence import Point
from scribblescope.figures.page_results import PAGE_PLACE, PageResult, PageResults
from scribblescope.stages.definitions import KIND_NAMES, KINDS, STAGES
from scribblescope.stages.placement import PLACEMENT_COLUMNS, Placement
from scribblescope.tables.results import Cells, Column, names_of

if TYPE_CHECKING:
    from scribblescope.core.plots import Plot

Status = Literal["staged", "review", "blank"]

STAGE_COLUMNS = (
    Column("status", str, "staged, review or blank."),
    Column("stage", int, "Kellogg's stage of this drawing, not of the child: 1 to 4."),
    Column("stage_name", str, "scribble, shape, design or picture."),
    Column("confidence", float, "The probability that the stage is right."),
)
KIND_COLUMNS = tuple(
    Column(kind.name, float, f"The probability that this kind shows. {kind.description}")
    for kind in KINDS
)
REASON_COLUMN = Column("reason", str, "Why a person should look at the page.")


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class DrawingStage(PageResult):
    """One page's stage. A blank page, or a picture that is no drawing, has none.

    `probabilities` are those of stages 1 to 4, and `kinds` maps each kind of scribble to the
    probability that it shows. `evidence` gives, for each kind that is `shown`, the (x, y) at which
    it was seen, in fractions of `source`. `placement` is None unless the whole sheet shows.
    """

    columns = (*PAGE_PLACE, *STAGE_COLUMNS, *KIND_COLUMNS, REASON_COLUMN, *PLACEMENT_COLUMNS)

    status: Status
    probabilities: tuple[float, ...] = ()
    kinds: Mapping[str, float] = field(default_factory=dict)
    evidence: Mapping[str, tuple[Point, ...]] = field(default_factory=dict)
    placement: Placement | None = None

    @property
    def confidence(self) -> float | None:
        """The probability of `stage`."""
        return max(self.probabilities, default=None)

    @property
    def stage(self) -> int | None:
        """The likeliest stage, 1 to 4."""
        return None if self.confidence is None else self.probabilities.index(self.confidence) + 1

    @property
    def stage_name(self) -> str | None:
        return None if self.stage is None else STAGES[self.stage - 1].name

    @property
    def shown(self) -> tuple[str, ...]:
        """The kinds that are more likely there than not."""
        return tuple(name for name, chance in self.kinds.items() if chance >= 0.5)

    def records(self) -> Iterator[Cells]:
        own = names_of((*PAGE_PLACE, *STAGE_COLUMNS, REASON_COLUMN))
        place = self.placement.cells() if self.placement else {}
        yield (
            {name: getattr(self, name) for name in own}
            | {name: self.kinds.get(name) for name in KIND_NAMES}
            | {name: place.get(name) for name in names_of(PLACEMENT_COLUMNS)}
        )

    def plot(self, title: str | None = None) -> "Plot":
        """A Matplotlib figure of the drawing, with its stage and where each kind was seen."""
        from scribblescope.stages.plotting import plot_stage

        return plot_stage(self, title or self.title)

    def __repr__(self) -> str:
        stage = "" if self.confidence is None else f" {self.stage_name} ({self.confidence:.2f})"
        return f"<{self.title}: {self.status}{stage}>"


class DrawingStages(PageResults[DrawingStage]):
    """A `DrawingStage` for each page."""

    columns = DrawingStage.columns
