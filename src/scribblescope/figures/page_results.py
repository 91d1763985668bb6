"""What the results of every model of pages have in common."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath
from typing import TYPE_CHECKING, TypeVar

from scribblescope.figures.reasons import Reason, describe_reasons
from scribblescope.pages.model import Pixels
from scribblescope.tables.results import Cells, Column, Plotted, ResultList

if TYPE_CHECKING:
    from scribblescope.core.plots import Plot

R = TypeVar("R", bound="PageResult")

PAGE_PLACE = (
    Column("file", str, "The file that the page was read from."),
    Column("page", int, "The page or drawing within that file, from 1."),
)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class PageResult(Plotted):
    """`source` is the drawing as it was taken, cropped and turned clockwise by `rotation`."""

    reasons: tuple[Reason, ...] = ()
    source: Pixels
    rotation: int = 0
    page: int = 1
    file: str | None = None
    model_version: str

    @cached_property
    def picture(self) -> Pixels:
        """The child's own drawing (rows, columns, RGB): `source`, brightened and on white."""
        from scribblescope.pages.tones import brighten

        return brighten(self.source)

    @property
    def reason(self) -> str:
        """The `reasons` in words, or "" for an ordinary page."""
        return describe_reasons(self.reasons)

    @property
    def title(self) -> str:
        """The file's name and the page."""
        return f"{PurePath(self.file).name}, page {self.page}" if self.file else f"page {self.page}"

    def plot(self, title: str | None = None) -> "Plot":
        raise NotImplementedError


class PageResults(Plotted, ResultList[R]):
    """A result for each page."""

    def records(self) -> Iterator[Cells]:
        return (cells for page in self for cells in page.records())

    def plot(self, index: int = 0) -> "Plot":
        """A Matplotlib figure of the page at `index`."""
        page: R = self[index]
        return page.plot(f"{page.title} ({index % len(self) + 1} of {len(self)})")

    def _brief(self, item: R) -> str:
        return repr(item)[1:-1]
