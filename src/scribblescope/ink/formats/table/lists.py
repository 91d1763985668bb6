"""Tables with a row for each trial or stroke, and a list of samples in a cell, as PsychoPy's."""

import re
from collections.abc import Iterator, Mapping
from itertools import repeat

from scribblescope.core.errors import InputError
from scribblescope.core.wording import say
from scribblescope.ink.formats.table.columns import UNUSED, Column
from scribblescope.ink.model import MAX_POINTS
from scribblescope.tables.reading import Line


def has_lists(rows: list[Line], x: Column) -> bool:
    return any(_is_list(cells[x.index]) for _, cells in rows if x.index < len(cells))


def spread_lists(rows: Iterator[Line], width: int, columns: Mapping[str, Column]) -> Iterator[Line]:
    """Yield a row for each sample, with one more cell that says which row it came from."""
    used = {column.index: column for key, column in columns.items() if not key.startswith(UNUSED)}
    for line, cells in rows:
        cells = (cells + [""] * width)[:width]
        if (x := cells[columns["x"].index]) in ("", "NA", "null", "None"):
            continue  # a trial with no drawing
        if x.count(",") >= MAX_POINTS:
            raise InputError(say("a list has over {limit:,} values", limit=MAX_POINTS), line=line)
        count = len(_items(x)) if _is_list(x) else 1
        spread: list[Iterator[str]] = []
        for at, cell in enumerate(cells):
            items = _items(cell) if _is_list(cell) else None
            if items is not None and len(items) == count:
                spread.append(iter(items))
            elif items and at in used and count:
                cause = say(
                    "{title} lists {found:,} values, but x lists {wanted:,}",
                    title=used[at].title,
                    found=len(items),
                    wanted=count,
                )
                raise InputError(cause, line=line)
            else:
                spread.append(repeat(cell if items is None else "", count))
        for sample in zip(*spread, repeat(str(line)), strict=False):
            yield line, list(sample)


def _is_list(cell: str) -> bool:
    return cell.startswith("[") and cell.endswith("]")


def _items(cell: str) -> list[str]:
    """The values of a list as Python, JSON or NumPy prints one."""
    text = re.sub(r"np\.[a-z]{1,9}\d{0,2}\(|[)'\"]", "", cell[1:-1]).strip()
    return [item.strip() for item in text.split(",")] if "," in text else text.split()
