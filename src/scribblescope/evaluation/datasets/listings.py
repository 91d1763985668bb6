"""Which file has which label: from a folder per class, or from a label table."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from scribblescope.core.errors import InputError
from scribblescope.core.files import find_files
from scribblescope.ink.reading import MAX_FILE_BYTES
from scribblescope.tables.reading import Line, column_key, find_header, read_tables

LabelReader = Callable[[str], int]

_COLUMNS = {
    "file": "file filename path filepath image picture photo",
    "child": "child childid childcode code participant participantid subject subjectid",
    "drawing": "drawing",
    "part": "stroke page",
    "fold": "fold",
}


@dataclass(frozen=True)
class Entry:
    """A labelled file, or one `part` (stroke or page, from 1) of one of its drawings."""

    file: Path
    name: str
    label: int
    child: str | None = None
    drawing: str | None = None
    part: int | None = None
    fold: str | None = None


def list_folders(root: Path, read_label: LabelReader) -> Iterator[Entry]:
    """CLASS/FILE, or CLASS/CHILD/FILE. Files beside the class folders are passed over."""
    for file in find_files(root):
        folder, *rest = file.relative_to(root).parts
        if rest:
            try:
                label = read_label(folder)
            except InputError as error:
                raise InputError(
                    f"unknown class folder: {error.cause}", str(root / folder)
                ) from None
            child = rest[0] if len(rest) > 1 else None
            yield Entry(file, file.relative_to(root).as_posix(), label, child)


def list_table(path: Path, label_columns: Mapping[str, LabelReader]) -> list[Entry]:
    """Read a table with a file column and the first of `label_columns` that it has."""
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"the table is over {MAX_FILE_BYTES // 10**6} MB", str(path))
    usual = {role: names.split() for role, names in _COLUMNS.items()} | {"label": [*label_columns]}

    def find_columns(cells: list[str]) -> dict[str, int]:
        keys = [column_key(cell) for cell in cells]
        found = {role: [keys.index(n) for n in names if n in keys] for role, names in usual.items()}
        return {role: places[0] for role, places in found.items() if places}

    try:
        for table in read_tables(path.read_bytes()):
            header, rows = find_header(table, lambda row: {"file", "label"} <= {*find_columns(row)})
            if header:
                columns = find_columns(header[1])
                read_label = label_columns[column_key(header[1][columns["label"]])]
                own = [row for row in rows if row[1] != header[1]]
                return _without_repeats(
                    {row[0]: _read_row(row, columns, read_label, path) for row in own}
                )
        raise InputError(
            f"a label table needs a file column and one of: {', '.join(label_columns)}"
        )
    except InputError as error:
        raise error.at(str(path)) from None


def _read_row(row: Line, columns: dict[str, int], read_label: LabelReader, table: Path) -> Entry:
    line, cells = row
    cell = {role: cells[at] if at < len(cells) else "" for role, at in columns.items()}
    name, part = cell["file"].replace("\\", "/"), cell.get("part", "").removesuffix(".0")
    try:
        if not name:
            raise InputError("this row names no file")
        # A table that `classify` wrote names its files from where the command was run.
        file = next((f for f in (table.parent / name, Path(name)) if f.is_file()), None)
        if file is None:
            raise InputError(f"there is no file {name!r}; name it from the table's folder")
        if part and not (part.isdecimal() and 0 < len(part.lstrip("0")) < 10):
            raise InputError(f"{part!r} is not a stroke or page number; they count from 1")
        child, drawing, fold = (cell.get(role) or None for role in ("child", "drawing", "fold"))
        child = child and child.casefold()
        return Entry(
            file, name, read_label(cell["label"]), child, drawing, int(part or 0) or None, fold
        )
    except InputError as error:
        raise error.at(line=line) from None


def _without_repeats(entries: dict[int, Entry]) -> list[Entry]:
    """A sample that is listed twice could end up on both sides of a split."""
    first: dict[object, int] = {}
    for line, entry in entries.items():
        earlier = first.setdefault((entry.file.resolve(), entry.drawing, entry.part), line)
        if earlier != line:
            raise InputError(f"{entry.name} is already labelled on line {earlier}", line=line)
    return list(entries.values())
