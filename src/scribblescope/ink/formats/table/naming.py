"""Which rows make up each drawing, and whose it is."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scribblescope.core.arrays import Bools
from scribblescope.core.errors import InputError
from scribblescope.core.wording import say
from scribblescope.ink.formats.samples import fill_down, find_changes, find_runs
from scribblescope.ink.formats.table.cells import Samples
from scribblescope.ink.formats.table.columns import NAMING, UNUSED, Column
from scribblescope.tables.children import fold_name


@dataclass(frozen=True)
class Page:
    rows: slice
    name: str
    child: str | None
    visit: str | None
    about: dict[str, str]


class Namer:
    """Follows the columns of child, session and drawing through all of a table's blocks."""

    def __init__(self, columns: Mapping[str, Column]) -> None:
        self._columns = columns
        self._keys = [key for role in NAMING for key in columns if key.partition("+")[0] == role]
        self._named = [key for key in self._keys if key in NAMING]
        self._spellings: dict[str, dict[str, str]] = {key: {} for key in self._keys}
        self._above: dict[str, str] = {}
        self._count = 0

    def mark_pages(self, block: Samples) -> Bools:
        """Where a drawing starts. The block's labels are filled in and spelled one way."""
        pages = np.zeros(len(block["line"]), dtype=bool)
        for key in self._keys:
            above = np.array([self._above.get(key, "")], dtype=object)
            labels = self._respell(key, np.append(above, block[key]))
            labels = fill_down(labels, labels != "")  # as a merged cell repeats the one above
            pages |= find_changes(labels)[1:]
            block[key], self._above[key] = labels[1:], labels[-1]
        return pages

    def name(self, samples: Samples) -> Iterator[Page]:
        """The drawings of a chunk, whose `page` marks their first rows."""
        runs = find_runs(samples["page"])
        labels = {key: samples[key][samples["page"]].tolist() for key in self._keys}

        def count(keys: list[str]) -> int:
            return len(set(zip(*(labels[key] for key in keys), strict=True))) or 1

        for key in self._keys:
            if count([*self._named, key]) > count(self._named):
                self._named = [own for own in self._keys if own in (*self._named, key)]
        seen = set()
        for at, rows in enumerate(runs):
            self._count += 1
            child, visit, drawing = (
                " ".join(filter(None, (labels[k][at] for k in self._named if k.startswith(role))))
                for role in NAMING
            )
            name = "/".join(filter(None, (child, visit, drawing))) or str(self._count)
            if name in seen:
                raise self._resumed(name, int(samples["line"][rows.start]))
            seen.add(name)
            about = {self._columns[k].name: labels[k][at] for k in self._keys if labels[k][at]}
            yield Page(rows, name, child or None, visit or None, about)

    def _respell(self, key: str, labels: NDArray[Any]) -> NDArray[Any]:
        changes, spellings = find_changes(labels), self._spellings[key]
        first = [spellings.setdefault(fold_name(label), label) for label in labels[changes]]
        respelled: NDArray[Any] = np.array(first, dtype=object)[np.cumsum(changes) - 1]
        return respelled

    def _resumed(self, name: str, line: int) -> InputError:
        columns = [self._columns[key] for key in self._named]
        return InputError(
            say(
                "drawing {name!r} resumes after another one, going by {columns}; keep each "
                "drawing's rows together, name a further column with --columns session=NAME, or "
                "leave one out with --columns {handle}={unused}",
                name=name[:40],
                columns=" and ".join(column.title for column in columns),
                handle=columns[-1].handle,
                unused=UNUSED,
            ),
            line=line,
        )
