"""Which file has which label: from a folder per class, or from a label table."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, product
from pathlib import Path
from typing import TypeVar

from scribblescope.core.errors import InputError
from scribblescope.core.files import find_files
from scribblescope.core.parallel import map_in_threads
from scribblescope.core.progress import track
from scribblescope.ink.reading import MAX_FILE_BYTES
from scribblescope.tables.children import CHILD_HEADINGS, VAGUE_HEADINGS, fold_name
from scribblescope.tables.reading import Line, Table, column_key, find_header, read_tables

T = TypeVar("T")

LabelReader = Callable[[str], int]


def _numbered(word: str) -> list[str]:
    ends = ("", "no", "nr", "num", "number", "id", "index", "idx")
    return [*(word + end for end in ends), *(f"{start}{word}" for start in ("no", "nr"))]


_MOST_NAMED = 8
_FILE = ["file", "filename", "path", "filepath", "image", "picture", "photo"]
# Whole numbers under these headings describe a sample, and cannot be its stroke or page.
_DESCRIPTIVE = (
    *("age", "month", "year", "sex", "gender", "group", "class", "grade", "school", "visit"),
    *("session", "wave", "round", "rater", "coder", "score", "item", "sure", "confiden", "label"),
)


@dataclass(frozen=True)
class Entry:
    """A labelled file, or one `part` (a stroke or page, by its number) of one of its drawings."""

    file: Path
    name: str
    label: int
    child: str | None = None
    drawing: str | None = None
    part: int | None = None
    fold: str | None = None
    row: str = ""
    """Where a table lists it."""

    unread: Mapping[str, str] = field(default_factory=dict)
    """Its cells under headings that were not understood."""


@dataclass
class Listing:
    entries: list[Entry]
    notes: list[str] = field(default_factory=list)
    """What was assumed or left out."""


def list_folders(root: Path, read_label: LabelReader) -> Listing:
    """CLASS/FILE, or CLASS/CHILD/FILE. Files beside the class folders are passed over."""
    entries = []
    for file in find_files(root):
        folder, *rest = file.relative_to(root).parts
        if rest:
            try:
                label = read_label(folder)
            except InputError as error:
                cause = f"unknown class folder: {error.cause}"
                raise InputError(cause, str(root / folder)) from None
            child = rest[0] if len(rest) > 1 else None
            entries.append(Entry(file, file.relative_to(root).as_posix(), label, child))
    return Listing(entries)


def list_table(path: Path, label_columns: Mapping[str, LabelReader], part: str) -> Listing:
    """Read every sheet that has a file column and one of `label_columns`, the first by preference.

    `part` is what a row may number within its file: "stroke" or "page".
    """
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"the table is over {MAX_FILE_BYTES // 10**6} MB", str(path))
    listing, tables = Listing([]), read_tables(path.read_bytes())
    for table in tables:
        sheet = _Sheet(path, table.sheet if len(tables) > 1 else None, label_columns, part)
        listing.entries += sheet.read(table)
        listing.notes += sheet.notes
    if not listing.entries:
        wanted = ", ".join(label_columns)
        raise InputError(f"a label table needs rows under a file column and one of: {wanted}")
    _refuse_repeats(listing.entries)
    return listing


def read_listed(
    listing: Listing, read: Callable[[Path, list[Entry]], list[list[T]]], part: str
) -> list[T]:
    """The samples in the listing's order. `read` gives those of each of one file's entries."""
    by_file = defaultdict(list)
    for entry in listing.entries:
        by_file[entry.file].append(entry)
    answers = track(
        map_in_threads(lambda own: read(*own), by_file.items()), "Reading", len(by_file)
    )
    waiting = dict(zip(by_file, map(iter, answers), strict=True))
    found = [next(waiting[entry.file]) for entry in listing.entries]
    _check_whole_files(listing.entries, [len(own) for own in found], part)
    return [sample for own in found for sample in own]


def _check_whole_files(entries: Sequence[Entry], counts: Sequence[int], part: str) -> None:
    """Refuse to spread a row's label over its file if an unread column may number a part of it.

    `counts` are how many strokes or pages each entry would label.
    """
    spread = [(e, count) for e, count in zip(entries, counts, strict=True) if e.part is None]
    if all(count == 1 for _, count in spread):
        return
    for heading in dict.fromkeys(heading for entry, _ in spread for heading in entry.unread):
        cells = [(e.unread[heading], count) for e, count in spread if e.unread.get(heading)]
        numbers = cells and all(0 <= _whole(cell) <= count for cell, count in cells)
        if numbers and not any(word in column_key(heading) for word in _DESCRIPTIVE):
            raise InputError(
                f"the column {heading!r} may hold {part} numbers. If it does, head it {part!r}; "
                f"if each label is for every {part} of its file, remove it"
            )


@dataclass
class _Sheet:
    path: Path
    name: str | None
    label_columns: Mapping[str, LabelReader]
    part: str
    notes: list[str] = field(default_factory=list)

    def read(self, table: Table) -> list[Entry]:
        header, rows = find_header(table, lambda row: {"file", "label"} <= {*self._roles(row)})
        if header is None:
            if next(rows, None):
                self.notes.append(
                    f"The sheet {self.name!r} has no file and label columns: left out."
                )
            return []
        headings, roles = header[1], self._roles(header[1])
        keys = [*map(column_key, headings)]
        for at in roles.values():
            if keys.count(keys[at]) > 1:
                raise self._error(f"two columns are headed {headings[at]!r}", header[0])
        read_label = self.label_columns[keys[roles["label"]]]
        entries = [
            self._read_row(row, headings, roles, read_label)
            for row in rows
            if [*map(column_key, row[1])] != keys
        ]
        entries = self._complete_children(self._find_children(entries))
        unread = [h for h in (entries[0].unread if entries else ()) if _varies(entries, h)]
        if unread:
            more = f" and {len(unread) - _MOST_NAMED} more" * (len(unread) > _MOST_NAMED)
            names = ", ".join(map(repr, unread[:_MOST_NAMED]))
            self.notes.append(f"These columns were not used: {names}{more}.")
        return entries

    def _roles(self, cells: list[str]) -> dict[str, int]:
        usual = {
            "file": _FILE,
            "label": self.label_columns,
            "child": [key for key in CHILD_HEADINGS if key == "code" or key not in VAGUE_HEADINGS],
            "drawing": [*_numbered("drawing"), "drawingname"],
            "part": _numbered(self.part),
            "fold": _numbered("fold"),
        }
        keys = [column_key(cell) for cell in cells]
        found = {role: [keys.index(n) for n in names if n in keys] for role, names in usual.items()}
        return {role: places[0] for role, places in found.items() if places}

    def _read_row(
        self, row: Line, headings: list[str], roles: dict[str, int], read_label: LabelReader
    ) -> Entry:
        line, cells = row[0], row[1] + [""] * (len(headings) - len(row[1]))
        cell = {role: cells[at] for role, at in roles.items()}
        name, part = cell["file"].replace("\\", "/"), cell.get("part", "")
        try:
            if not name:
                raise InputError("this row names no file")
            # A table that `classify` wrote names its files from where the command was run.
            file = next((f for f in (self.path.parent / name, Path(name)) if f.is_file()), None)
            if file is None:
                raise InputError(f"there is no file {name!r}; name it from the table's folder")
            if part and _whole(part) == -1:
                raise InputError(f"{part!r} is not a {self.part} number")
            label = read_label(cell["label"])
        except InputError as error:
            raise self._error(error.cause, line) from None
        return Entry(
            file,
            name,
            label,
            child=cell.get("child") or None,
            drawing=cell.get("drawing") or None,
            part=_whole(part) if part else None,
            fold=cell.get("fold") or None,
            row=f"line {line}" + (f" of the sheet {self.name!r}" if self.name else ""),
            unread={
                heading or f"column {at + 1}": cells[at]
                for at, heading in enumerate(headings)
                if at not in roles.values()
            },
        )

    def _find_children(self, entries: list[Entry]) -> list[Entry]:
        """A column headed 'name' or 'id' gives the children if it behaves as theirs would."""
        if not entries or any(entry.child for entry in entries):
            return entries
        for heading in (h for h in entries[0].unread if column_key(h) in VAGUE_HEADINGS):
            labels = defaultdict(set)
            for entry in entries:
                labels[fold_name(entry.unread[heading])].add(entry.label)
            # Neither a row's number nor a class's name goes with several labels.
            if any(len(own) > 1 for value, own in labels.items() if value):
                self.notes.append(f"The column {heading!r} was taken to name the children.")
                return [
                    replace(
                        entry,
                        child=entry.unread[heading] or None,
                        unread={h: cell for h, cell in entry.unread.items() if h != heading},
                    )
                    for entry in entries
                ]
        return entries

    def _complete_children(self, entries: list[Entry]) -> list[Entry]:
        """People often name a child only on the first of that child's rows, or merge the cells."""
        named = [fold_name(entry.child) for entry in entries if entry.child]
        if len(named) in (0, len(entries)):
            return entries
        drawn_by = {(e.file, e.drawing): e.child for e in entries if e.child}
        repeated = any(a.child and a.child == b.child for a, b in pairwise(entries))
        sparse = len(set(named)) == len(named) or 2 * len(named) <= len(entries)
        heads_rows = entries[0].child and sparse and not repeated
        if heads_rows:
            self.notes.append("A row that names no child was taken to be of the child above it.")
        completed: list[Entry] = []
        for entry in entries:
            above = completed[-1].child if heads_rows and completed else None
            child = entry.child or drawn_by.get((entry.file, entry.drawing)) or above
            completed.append(replace(entry, child=child))
        return completed

    def _error(self, cause: str, line: int) -> InputError:
        source = f"{self.path}, sheet {self.name!r}" if self.name else str(self.path)
        return InputError(cause, source, line)


def _whole(cell: str) -> int:
    """The whole number in a cell, as a spreadsheet may write it, or -1."""
    try:
        number = float(re.sub(r",0{1,2}$", "", cell))
    except ValueError:
        return -1
    return int(number) if number.is_integer() and number >= 0 else -1


def _varies(entries: list[Entry], heading: str) -> bool:
    return len({entry.unread[heading] for entry in entries}) > 1


def _refuse_repeats(entries: list[Entry]) -> None:
    """A sample that is listed twice could end up on both sides of a split."""
    earlier: dict[Path, dict[tuple[str | None, int | None], Entry]] = defaultdict(dict)
    # The widest rows come first, so that a row need only look for those that cover it.
    for entry in sorted(entries, key=lambda e: (e.drawing is not None) + (e.part is not None)):
        own = earlier[entry.file.resolve()]
        for key in product({None, entry.drawing}, {None, entry.part}):
            if key in own:
                unread = [h for h, cell in entry.unread.items() if own[key].unread.get(h) != cell]
                hint = f"; these rows differ in {unread[0]!r}, which is not read" if unread else ""
                raise InputError(
                    f"{entry.row}: {entry.name} is already labelled on {own[key].row}{hint}"
                )
        own[entry.drawing, entry.part] = entry
