"""Telling the drawings that a study already has from the new ones."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from scribblescope.core.wording import text
from scribblescope.study.importing.finds import Find
from scribblescope.study.importing.results import Placement
from scribblescope.study.records.children import find_child
from scribblescope.study.records.fields import short_line
from scribblescope.study.records.imports import holds_shapes, index_strokes
from scribblescope.study.store.database import Study
from scribblescope.tables.children import fold_name

_HELD = """
SELECT d.id AS key, d.digest, d.source_name AS file, d.source_part AS part, c.code AS child,
       r.name AS round, v.task, v.date
FROM drawings d JOIN visits v ON v.id = d.visit_id LEFT JOIN children c ON c.id = v.child_id
LEFT JOIN rounds r ON r.id = v.round_id AND NOT r.automatic WHERE d.digest NOT NULL
"""


class _Held(NamedTuple):
    key: object
    digest: str
    file: str
    part: str | None
    child: str | None
    round: str | None
    task: str | None
    date: str | None

    def suits(self, placement: Placement) -> bool:
        """Whether nothing that both say of the child and the occasion differs."""
        names = ("child", "round", "task", "date")
        pairs = ((getattr(self, name), getattr(placement, name)) for name in names)
        return all(fold_name(a) == fold_name(b) for a, b in pairs if a and b)


class Holdings:
    """The study's drawings by their content, with those that this import has found new.

    `copies` are pairs of files that hold one drawing, though for different children or occasions.
    """

    def __init__(self, study: Study) -> None:
        self._study = study
        self._by_digest: dict[str, list[_Held]] = defaultdict(list)
        self._by_file: dict[str, list[_Held]] = defaultdict(list)
        self._shapes: tuple[str | None, dict[int, set[int]]] = None, {}
        self.copies: list[tuple[str, str]] = []
        for row in study.rows(_HELD):
            self._by_digest[row["digest"]].append(held := _Held(**row))
            self._by_file[held.file].append(held)

    def sort_out(self, finds: list[Find], placements: list[Placement]) -> list[Placement]:
        """Mark those of one file's drawings that are here already, or here in another state."""
        file = short_line(placements[0].file)
        used: set[object] = set()
        result = list(placements)
        # One that was filed elsewhere by hand since is known by its file, and is not added again.
        for by_file in (False, True):
            for at, (find, placement) in enumerate(zip(finds, result, strict=True)):
                if placement.status == "repeat" or not (by_file or placement.status == "new"):
                    continue
                for held in self._by_digest.get(find.digest, ()):
                    if held.key not in used and (
                        held.file == file if by_file else held.suits(placement)
                    ):
                        used.add(held.key)
                        where = (held.child, held.round, held.task, held.date)
                        result[at] = Placement(
                            placement.file, "repeat", find.part, *where, find.strokes
                        )
                        break
        present = {find.digest for find in finds}
        gone: dict[str | None, list[_Held]] = defaultdict(list)
        for held in self._by_file.get(file, ()):
            gone[held.part] += [] if held.digest in present else [held]
        for at, (find, placement) in enumerate(zip(finds, result, strict=True)):
            if placement.status != "new":
                continue
            if find.shapes and holds_shapes(self._index(placement.child), list(find.shapes)):
                result[at] = replace(placement, status="repeat")
            elif any(held.suits(placement) for held in gone[find.part and short_line(find.part)]):
                result[at] = replace(placement, status="refused", reason=text("refusal.changed"))
            else:
                self._note(find, placement)
        return result

    def _note(self, find: Find, new: Placement) -> None:
        file, alike = short_line(new.file), self._by_digest[find.digest]
        if alike and alike[0].file != file:
            self.copies.append((new.file, alike[0].file))
        where = (new.child, new.round, new.task, new.date)
        alike.append(_Held(object(), find.digest, file, find.part, *where))

    def _index(self, code: str | None) -> dict[int, set[int]]:
        if self._shapes[0] != code:
            child = find_child(self._study, code or "")
            self._shapes = code, index_strokes(self._study, child["id"]) if child else {}
        return self._shapes[1]
