"""Writing a report's files."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from scribblescope.core.files import replacing
from scribblescope.evaluation.datasets.dataset import Dataset
from scribblescope.tables.writing import Row, save_csv

SEEN_NOTE = (
    "The shipped model learned from these very drawings, so the figures for default are inflated. "
    "Its fair figures are in its model card."
)
_SPLIT_NOTES = {
    "child": "Each child's samples stay on one side of every split.",
    "drawing": "Each drawing stays on one side of every split. No children are named, so one "
    "child's drawings may be on both sides, which flatters every method.",
    "sample": "No children are named and some class has only one drawing, so the split is by "
    "sample. This flatters every method, perhaps a lot.",
}


@dataclass(frozen=True)
class Sheet:
    """A table that goes into the page and, under `name`, into a CSV file."""

    name: str
    columns: Sequence[str]
    rows: Sequence[Row]

    def save(self, folder: Path) -> None:
        save_csv(folder / f"{self.name}.csv", self.columns, self.rows)


def write_page(path: Path, data: Dataset, *, uses_shipped: bool, **values: Any) -> Path:
    """Fill the template of the same name as `path`."""
    loader = PackageLoader("scribblescope.evaluation.comparison")
    pages = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    notes = [_SPLIT_NOTES[data.groups()[1]], *data.notes]
    warning = SEEN_NOTE if uses_shipped and data.trained_shipped else None
    html = pages.get_template(path.name).render(
        data=data, notes=notes, warning=warning, version=version("scribblescope"), **values
    )
    with replacing(path) as scratch:
        scratch.write_text(html, encoding="utf-8")
    return path
