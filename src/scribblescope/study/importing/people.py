"""Finding children by what a file calls them."""

import re
from collections import defaultdict
from collections.abc import Iterable

from scribblescope.core.alphabet import plain_letters
from scribblescope.study.records.children import Child
from scribblescope.study.roster.codes import name_key
from scribblescope.tables.children import fold_name


class People:
    """The children that files may belong to, whether they are in the study yet or not."""

    def __init__(self, children: Iterable[Child] = ()) -> None:
        self.by_code: dict[str, Child] = {}
        self._indexes: list[dict[str, list[str]]] = [defaultdict(list) for _ in _KEYS]
        for child in children:
            self.add(child)

    def add(self, child: Child) -> None:
        self.by_code[child.code] = child
        written = (child.code, child.code, child.name or "")
        for index, key, words in zip(self._indexes, _KEYS, written, strict=True):
            index[key(words)].append(child.code)

    def find(self, written: str) -> list[str]:
        """Give the codes of those who fit best: by code, by code spelt loosely, or by whole name.

        >>> People([Child(code="N07"), Child(code="N70")]).find("sub-n7")
        ['N07']
        """
        for index, key in zip(self._indexes, _KEYS, strict=True):
            if (own := key(written)) and (found := index.get(own)):
                return found
        return []


def _loose_code(code: str) -> str:
    """Spreadsheets drop the zeros of 007, and BIDS puts "sub-" before it."""
    pieces = re.findall(r"\d+|[^\W\d_]+", re.sub(r"^sub[-_]", "", plain_letters(code)))
    return " ".join(piece.lstrip("0") or "0" for piece in pieces)


_KEYS = (fold_name, _loose_code, name_key)
