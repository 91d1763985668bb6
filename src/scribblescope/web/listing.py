"""Long tables: sorted by the column that the address names, and shown a page at a time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from fastapi import Request

from scribblescope.core.alphabet import alphabetical

PAGE_ROWS = 100
REPORT_ROWS = 300  # on the screen; a report is printed whole

Row = Mapping[str, Any]


@dataclass(frozen=True)
class Listing:
    rows: list[Row]
    total: int
    page: int
    pages: int
    request: Request
    sort: str = ""
    descending: bool = False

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
    return replace(cut_page(request, rows, size), sort=sort, descending=descending)


def cut_page(request: Request, rows: Sequence[Any], size: int) -> Listing:
    """Give the page of rows that the address names, or with `page=all` every row."""
    wanted = request.query_params.get("page", "1")[:9]
    size = max(len(rows), 1) if wanted == "all" else size
    pages = max(1, -(-len(rows) // size))
    page = min(max(int(wanted), 1), pages) if wanted.isdecimal() else 1
    return Listing(list(rows[(page - 1) * size : page * size]), len(rows), page, pages, request)


def _order(cell: object) -> Any:
    return cell if isinstance(cell, int | float) else alphabetical(str(cell))
