"""Text for a terminal."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence


def printable(text: str) -> str:
    """Show control characters in users' text, so that a terminal does not obey them."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda found: repr(found[0])[1:-1], text)


def tell(message: str) -> None:
    """Write a message to standard error; standard output is for results."""
    print("\n".join(map(printable, message.split("\n"))), file=sys.stderr)


def align(rows: Sequence[Sequence[str]], right: Iterable[int] = ()) -> Iterator[str]:
    """Lay rows of text out in columns; those numbered in `right` are flush right."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    flush_right = set(right)
    for row in cells:
        yield "  ".join(
            cell.rjust(width) if index in flush_right else cell.ljust(width)
            for index, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
