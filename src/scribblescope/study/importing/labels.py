"""What may be said of a drawing, and the ways in which a user says it: a manifest and a pattern."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from scribblescope.core.errors import InputError
from scribblescope.core.wording import text
from scribblescope.study.importing.sources import Parts, Route
from scribblescope.study.roster.cells import NA
from scribblescope.study.roster.headings import Meaning, read_heading
from scribblescope.study.roster.layout import lay_out
from scribblescope.tables.children import fold_name
from scribblescope.tables.reading import column_key, read_tables

FIELDS = ("child", "round", "task", "date", "device")

_FIELD_OF: dict[Meaning, str] = {"code": "child", "who": "child", "name": "child"}
_FIELD_OF |= {"round": "round", "task": "task", "date": "date", "device": "device", "file": "file"}
_PAGES = ("page", "página", "pagina")
_SUFFIX = re.compile(r"\.[A-Za-z][A-Za-z0-9]{1,5}$")
_PLACEHOLDER = re.compile(r"(\{[^{}]*\}|\*)")


@dataclass(frozen=True)
class Labels:
    """Each as it was written, or None."""

    child: str | None = None
    round: str | None = None
    task: str | None = None
    date: str | None = None
    device: str | None = None

    def __or__(self, other: "Labels") -> "Labels":
        """Fill the gaps from `other`."""
        return Labels(*(getattr(self, name) or getattr(other, name) for name in FIELDS))


def stem_of(name: str) -> str:
    return _SUFFIX.sub("", name)


@lru_cache(maxsize=256)
def find_fields(headings: tuple[str, ...]) -> dict[str, str]:
    """Give the heading that holds each of `FIELDS`, and `file`, if one does."""
    known = sorted((found, heading) for heading in headings if (found := read_heading(heading)))
    return {_FIELD_OF[meaning]: key for (_, meaning), key in known[::-1] if meaning in _FIELD_OF}


def read_labels(cells: Mapping[str, str]) -> Labels:
    """Take the labels from a row's cells, by their headings."""
    headings = find_fields(tuple(cells))
    return Labels(*(cells.get(headings.get(name, "")) for name in FIELDS))


class Pattern:
    """The end of a path, with fields in braces and * for anything within one name.

    >>> Pattern("{round}/*-{child}").read(("lab", "may", "scan-N07.png"))
    Labels(child='N07', round='may', task=None, date=None, device=None)
    """

    def __init__(self, pattern: str) -> None:
        pieces, seen = [], list[str]()
        for at, piece in enumerate(_PLACEHOLDER.split(pattern.replace("\\", "/").strip("/"))):
            field = piece[1:-1]
            if at % 2 == 0:
                pieces.append(re.escape(piece))
            elif piece == "*":
                pieces += [] if pieces[-2:] == ["[^/]*?", ""] else ["[^/]*?"]
            elif field in FIELDS:
                pieces.append(f"(?P={field})" if field in seen else f"(?P<{field}>[^/]+?)")
                seen.append(field)
            else:
                raise InputError(text("importing.bad_field", field=piece[:40]))
        if not seen or len(pieces) > 15:
            raise InputError(text("importing.bad_pattern"))
        self._regex = re.compile(f"(?:^|/){''.join(pieces)}$", re.IGNORECASE)

    def read(self, parts: Parts) -> Labels | None:
        """Give what a path says, if it fits with its suffix or without."""
        for name in (stem_of(parts[-1]), parts[-1]):
            if found := self._regex.search("/".join((*parts[:-1], name))):
                return Labels(**found.groupdict())
        return None


class Manifest:
    """A table with a row for each file, or for each page of one, that says whose it is.

    It speaks only of those `paths` that are in its own `folder`, or below it. A child of NA is
    none, unless `has_na` says that a child has that code.
    """

    def __init__(
        self, data: bytes, paths: Iterable[Route] = (), folder: Parts = (), *, has_na: bool = False
    ) -> None:
        layout = lay_out(read_tables(data, as_shown=True))
        headings = find_fields(tuple(layout.columns))
        if "file" not in headings or len(headings) < 2:
            raise InputError(text("importing.bad_manifest"))
        page = next((key for key in layout.columns if column_key(key) in _PAGES), "")
        self._rows: dict[Parts, list[tuple[str | None, Labels]]] = defaultdict(list)
        for row in layout.rows:
            names = re.split(r"[/\\]", fold_name(row.cells.get(headings["file"], "")))
            if listed := tuple(name for name in names if name not in ("", ".", "..")):
                coded = {key: NA for key in row.na if has_na and key == headings.get("child")}
                self._rows[listed].append((row.cells.get(page), read_labels(row.cells | coded)))
        self._listed = self._pair([p for p in paths if p[0][: len(folder)] == folder])

    def read(self, parts: Parts, page: str | None) -> list[Labels]:
        """Give the different things that it says of a page. A row for that page comes first."""
        rows = [row for listed in self._listed.get(parts, ()) for row in self._rows[listed]]
        own = [labels for on_page, labels in rows if on_page == (page or "1")]
        return list(dict.fromkeys(own or (labels for on_page, labels in rows if not on_page)))

    def list_unused(self) -> list[str]:
        """Give the files that it lists, for which there is no file, or several."""
        used = {listed for own in self._listed.values() for listed in own}
        return ["/".join(listed) for listed in self._rows if listed not in used]

    def _pair(self, paths: list[Route]) -> dict[Parts, list[Parts]]:
        """Give each file its rows. A row that fits files in two folders is for neither."""
        endings: dict[Parts, set[Parts]] = defaultdict(set)
        for parts, above in paths:
            *folders, name = map(fold_name, (*above, *parts))
            for start in range(len(folders) + 1):
                for last in (name, stem_of(name)):
                    endings[(*folders[start:], last)].add(parts)
        pairs = defaultdict(list)
        for listed in self._rows:
            # A whole path may begin on another computer, but its last folder must be right.
            cuts = [listed[start:] for start in range(max(len(listed) - 1, 1))]
            fitting = next((endings[cut] for cut in cuts if cut in endings), set[Parts]())
            if len({parts[:-1] for parts in fitting}) == 1:
                for parts in fitting:
                    pairs[parts].append(listed)
        return pairs
