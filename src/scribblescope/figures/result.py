"""What scoring one page gives."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from scribblescope.figures.evidence import Point
from scribblescope.figures.goodenough import CODES, ITEMS, UNREVIEWED_NORMS, describe_age
from scribblescope.figures.page_results import PAGE_PLACE, PageResult, PageResults
from scribblescope.tables.results import Cells, Column

if TYPE_CHECKING:
    from scribblescope.core.plots import Plot

Status = Literal["scored", "review", "not_a_person", "blank"]

SCORE_COLUMNS = (
    Column("status", str, "scored, review, not_a_person or blank."),
    Column("reason", str, "Why the model gave that status."),
    Column("score", int, "The Goodenough score, 0 to 51, unreviewed.", "points"),
    Column("score_low", int, "The low end of the model's 90% range.", "points"),
    Column("score_high", int, "The high end of the model's 90% range.", "points"),
    Column(
        "age_equivalent_months",
        int,
        "The age at which the score was usual in 1926. Not a mental age.",
        "months",
    ),
)
ITEM_COLUMNS = tuple(
    Column(f"item_{item.code}", float, f"{item.name}: the probability that it passes.")
    for item in ITEMS
)
CHECK_COLUMN = Column(
    "items_to_check", str, "The items for a person to look at, most doubtful first, with spaces."
)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class FigureScore(PageResult):
    """One page's score. A blank page has no score, range or items.

    `items` maps each code to the probability that it passes; they add up to a person's `score`.
    `items_to_check` are those that a person should look at, most doubtful first, and `needs_eye`
    those that the model had too few examples to learn. `source` is the figure as it was taken,
    cropped and turned clockwise by `rotation` degrees, and `evidence` gives an (x, y) in fractions
    of it for each item whose part of the body was found.
    """

    columns = (*PAGE_PLACE, *SCORE_COLUMNS, *ITEM_COLUMNS, CHECK_COLUMN)

    status: Status
    score: int | None = None
    score_low: int | None = None
    score_high: int | None = None
    age_equivalent_months: int | None = None
    items: Mapping[str, float] = field(default_factory=dict)
    items_to_check: tuple[str, ...] = ()
    needs_eye: tuple[str, ...] = ()
    evidence: Mapping[str, Point | None] = field(default_factory=dict)

    @property
    def passed(self) -> tuple[str, ...]:
        """The items more likely passed than not."""
        return tuple(code for code, chance in self.items.items() if chance >= 0.5)

    @property
    def doubtful(self) -> tuple[str, ...]:
        """The items that could go either way, the least certain first."""
        margins = {code: abs(chance - 0.5) for code, chance in self.items.items()}
        return tuple(
            sorted((code for code in margins if margins[code] < 0.3), key=margins.__getitem__)
        )

    def describe_age(self) -> str:
        """The age equivalent with its range and its caveat, or "" where there is none."""
        if self.age_equivalent_months is None:
            return ""
        age, low, high = (
            describe_age(n or 0) for n in (self.score, self.score_low, self.score_high)
        )
        return f"{age} ({low} to {high}; {UNREVIEWED_NORMS})"

    def records(self) -> Iterator[Cells]:
        own = {column.name: getattr(self, column.name) for column in (*PAGE_PLACE, *SCORE_COLUMNS)}
        items = {f"item_{code}": self.items.get(code) for code in CODES}
        yield own | items | {CHECK_COLUMN.name: " ".join(self.items_to_check)}

    def plot(self, title: str | None = None) -> "Plot":
        """A Matplotlib figure of the drawing, with its items and where each was seen."""
        from scribblescope.figures.plotting import plot_score

        return plot_score(self, title or self.title)

    def __repr__(self) -> str:
        reach = f" {self.score} ({self.score_low} to {self.score_high})"
        return f"<{self.title}: {self.status}{'' if self.score is None else reach}>"


class FigureScores(PageResults[FigureScore]):
    """A `FigureScore` for each page."""

    columns = FigureScore.columns
