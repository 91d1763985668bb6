"""Long tables: sorted by the column that the address names, and shown a page at a time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from fastapi import Request

from scribblescope.core.alphabet import alphabetical

PAGE_ROWS = 100

Row = Mapping[str, Any]


@dataclass(frozen=True)
class Listing:
    rows: list[Row]
    total: int
    page: int
    pages: int
    sort: str
    descending: bool
    request: Request

    def link(self, **changes: object) -> str:
        return f"?{self.request.url.include_query_params(**changes).query}"


def list_rows(request: Request, rows: Sequence[Row], sort: str, size: int = PAGE_ROWS) -> Listing:
    """Sort and cut the rows. Empty cells come last in either direction."""
    query = request.query_params
    if rows and query.get("sort") in rows[0]:
        sort = query["sort"]
    descending = query.get("descending") == "1"
    filled = [row for row in rows if row[sort] is not None]
    filled.sort(key=lambda row: _order(row[sort]), reverse=descending)
    rows = filled + [row for row in rows if row[sort] is None]
    pages = max(1, -(-len(rows) // size))
    wanted = query.get("page", "1")[:9]
    page = min(max(int(wanted), 1), pages) if wanted.isdecimal() else 1
    shown = rows[(page - 1) * size : page * size]
    return Listing(shown, len(rows), page, pages, sort, descending, request)


def _order(cell: object) -> Any:
    return cell if isinstance(cell, int | float) else alphabetical(str(cell))
