"""What scoring one page gives."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from scribblescope.figures.evidence import Point
from scribblescope.figures.goodenough import UNREVIEWED_NORMS, describe_age
from scribblescope.figures.reasons import Reason, describe_reasons
from scribblescope.pages.model import Pixels

Status = Literal["scored", "review", "not_a_person", "blank"]


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class FigureScore:
    """One page's score. A blank page has no score, range or items.

    `items` maps each code to the probability that it passes; they add up to a person's `score`.
    `needs_eye` are the items that the model had too few examples to learn. `picture` is the
    cleaned figure, black on white, after a clockwise turn of `rotation` degrees, and `evidence`
    gives an (x, y) in fractions of it for each item whose part of the body was found.
    """

    status: Status
    reasons: tuple[Reason, ...] = ()
    score: int | None = None
    score_low: int | None = None
    score_high: int | None = None
    age_equivalent_months: int | None = None
    items: Mapping[str, float] = field(default_factory=dict, repr=False)
    needs_eye: tuple[str, ...] = field(default=(), repr=False)
    picture: Pixels = field(repr=False)
    evidence: Mapping[str, Point | None] = field(default_factory=dict, repr=False)
    rotation: int = 0
    page: int = 1
    file: str | None = None
    model_version: str

    @property
    def reason(self) -> str:
        """The `reasons` in words, or "" for an ordinary page."""
        return describe_reasons(self.reasons)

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
