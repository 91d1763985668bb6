"""The user's own columns, such as sex or site, as they go out."""

import re
import unicodedata
from collections.abc import Callable, Collection
from typing import Any

from scribblescope.core.alphabet import plain_letters
from scribblescope.core.wording import text
from scribblescope.study.records.own_columns import OwnValues
from scribblescope.tables.results import Cell, Column

_TYPES: dict[str, type[str | int | float]] = {"string": str, "integer": int, "number": float}
_SPSS_WORDS = "all and by eq ge gt le lt ne not or to with"
_R_WORDS = "if else repeat while function for in next break true false null inf nan na"
_LONGEST_NAME = 56  # bytes; SPSS takes 64

# Headings in the studio's four languages, without accents.
_PERSONAL_HEADING = re.compile(
    r"address|post_?code|latitude|longitude|surname|initials|birth_?da|(^|_)(dob|zip)(code)?($|_)"
    r"|^name$|(first|last|full|nick|parent|guardian|carer|mother|father|teacher).*name"
    r"|adresse|direccion|domicili|endereco|morada|postal|apellido|apelido|sobrenome|prenom"
)
_FAMILY = (
    "(mother|father|parent|guardian|carer|sibling|madre|padre|tutora?|acudiente|apoderado|mae|pai"
    "|responsavel|encarregado_de_educacao|mere|pere|tuteur|responsable)s?"
)
_PERSONAL_TEXT_HEADING = re.compile(
    rf"^{_FAMILY}(_{_FAMILY}|_legal|_?\d)*$|(^|_)(name|nombre|nome|nom)s?_(.*_)?{_FAMILY}($|_)"
    r"|(^|_)(not[ae]s?|remarks?|remarques?|comm?enta[a-z]*|comments?|obs|observa[ct][a-z]*)($|_)"
)
DATE = re.compile(r"\d{1,4}[-/. ]+(\d{1,2}|[^\W\d]{3,})[-/., ]+\d{2,4}|[^\W\d]{3,} \d\d?, \d{4}")
_CONTACT = re.compile(r"\S@\S|(\d[ ()-]?){7}")
_MOST_CATEGORIES = 12
_FEW_CATEGORIES = 3  # so many may all differ by chance


class OwnColumns:
    """Her columns, under names that R and SPSS take, and that are none of `taken`.

    With `mask`, for an export without identifying details, text goes through it, and `held_back`
    lists the headings of the columns that stay behind: dates, contact details, long numbers,
    remarks, and text that differs from child to child.
    """

    def __init__(
        self, values: OwnValues, taken: Collection[str], mask: Callable[[str], str] | None
    ) -> None:
        self._values, self._mask = values, mask
        self._known: dict[tuple[int | None, int | None], dict[str, Cell]] = {}
        self.by_heading: dict[str, Column] = {}
        self.held_back: list[str] = []
        used = {*taken, *_SPSS_WORDS.split(), *_R_WORDS.split()}
        for own in values.columns:
            used.add((name := _name_column(own.name, used)).casefold())
            cells = [row[own.name] for row in values.held.values() if own.name in row]
            if mask and _may_identify(plain_letters(name).removeprefix("own_"), cells):
                self.held_back.append(own.name)
            else:
                description = text("column.own", heading=own.name)
                self.by_heading[own.name] = Column(name, _TYPES[own.type], description)
        self.columns = tuple(self.by_heading.values())

    def of(self, child_id: int | None, round_id: int | None = None) -> dict[str, Cell]:
        """Give a cell for each column, for a child in a round."""
        if (key := (child_id, round_id)) not in self._known:
            found = self._values.of(*key)
            if self._mask:
                found |= {k: self._mask(v) for k, v in found.items() if isinstance(v, str)}
            self._known[key] = {c.name: found.get(k) for k, c in self.by_heading.items()}
        return self._known[key]


def _name_column(heading: str, used: Collection[str]) -> str:
    plain = re.sub(r"\W+", "_", unicodedata.normalize("NFKC", heading)).strip("_")
    name = plain.encode()[:_LONGEST_NAME].decode(errors="ignore").rstrip("_") or "column"
    if not name[0].isalpha() or name.casefold() in used:
        name = f"own_{name}"
    numbered = (f"{name}_{number}" for number in range(2, len(used) + 3))
    return next(each for each in (name, *numbered) if each.casefold() not in used)


def _may_identify(name: str, cells: list[Any]) -> bool:
    written = {str(cell) for cell in cells if not isinstance(cell, float)}
    free_text = isinstance(cells[0], str) and (
        len(written) > max(_MOST_CATEGORIES, len(cells) / 2)
        or len(written) > max(_FEW_CATEGORIES, len(cells) * 0.75)  # a small class, or few cells
        or bool(_PERSONAL_TEXT_HEADING.search(name))
    )
    telling = any(DATE.search(cell) or _CONTACT.search(cell) for cell in written)
    return free_text or telling or bool(_PERSONAL_HEADING.search(name))
