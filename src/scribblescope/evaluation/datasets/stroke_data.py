"""Labelled strokes, from wherever the user keeps them."""

import gzip
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any

from scribblescope.core.errors import InputError
from scribblescope.evaluation.datasets.dataset import Example
from scribblescope.evaluation.datasets.listings import Entry, Listing, read_listed
from scribblescope.evaluation.datasets.seen import fingerprint_stroke, was_seen
from scribblescope.ink.dots import split_strokes
from scribblescope.ink.formats.quickdraw import MAX_LINE_BYTES, parse_json
from scribblescope.ink.model import Drawing, Stroke
from scribblescope.ink.options import ReadOptions
from scribblescope.ink.reading import read_ink
from scribblescope.scribbles.kellogg import CLASSES
from scribblescope.tables.reading import column_key

CLASS_NAMES = {entry.id: f"{entry.id} {entry.name}" for entry in CLASSES}
MAX_UNPACKED_BYTES = 500_000_000

_BY_NAME = {column_key(entry.name): entry.id for entry in CLASSES} | {"none": 0}


def read_class(text: str) -> int:
    """Read '15', 'Spiral line', 'class_15' or '15 Spiral line'."""
    found = re.fullmatch(r"(?i)(?:class)?[\W_]?(\d{1,3})(?:[.,]0+)?(?:[\W_]*([^\W\d_].*))?", text)
    number = int(found[1]) if found and text[0] != "-" else None
    name = column_key((found[2] or "") if found else text)
    named = _BY_NAME.get(name, _BY_NAME.get(f"{name}line"))
    if number is not None and named is not None and number != named:
        raise InputError(f"{text!r} has the number of one class and the name of class {named}")
    label = named if number is None else number
    if label is None or label >= len(CLASSES):
        raise InputError(f"{text!r} is not a number from 0 to 20 or a class's name, like 'Dot'")
    return label


LABEL_COLUMNS = dict.fromkeys(["label", "classid", "class", "classname", "scribble"], read_class)


def from_listing(listing: Listing, options: ReadOptions) -> list[Example]:
    """The listed strokes, which are numbered as `classify` numbers them."""

    def read(file: Path, entries: list[Entry]) -> list[list[Example]]:
        pages = [_Page(drawing, str(file.resolve())) for drawing in read_ink(file, options)]
        named: dict[str | None, list[_Page]] = {None: pages}
        for page in pages:
            named.setdefault(page.drawing.name, []).append(page)
        alone = len(pages) == len(pages[0].drawing.strokes) == 1
        return [list(_pick(e, named.get(e.drawing, []), alone, listing.notes)) for e in entries]

    return read_listed(listing, read, "stroke")


@dataclass
class _Page:
    drawing: Drawing
    file: str

    @cached_property
    def singles(self) -> list[tuple[int, Drawing]]:
        """Each stroke's number, and a drawing of it alone."""
        return list(zip(self.drawing.numbers, split_strokes(self.drawing), strict=True))

    @cached_property
    def places(self) -> dict[int, list[int]]:
        """Where in `singles` each number is."""
        found: dict[int, list[int]] = {}
        for place, number in enumerate(self.drawing.numbers):
            found.setdefault(number, []).append(place)
        return found


def _pick(entry: Entry, pages: list[_Page], alone: bool, notes: list[str]) -> Iterator[Example]:
    """`pages` are the drawings that the entry names, and `alone` says its file has one stroke."""
    where = f"{entry.row}: {entry.name}"
    if not pages:
        raise InputError(f"{where} has no drawing {entry.drawing!r}")
    if entry.part is not None and len(pages) > 1:
        raise InputError(f"{where} holds several drawings, so its row needs a drawing")
    for page in pages:
        singles, drawing = page.singles, page.drawing
        if entry.part is not None:
            if not (places := page.places.get(entry.part)):
                span = f"{len(singles)} strokes go from {min(page.places)} to {max(page.places)}"
                raise InputError(f"{where} has no stroke {entry.part}; its {span}")
            if places != [entry.part - 1]:
                notes.append("Stroke numbers were taken as the ink files' own, not counted from 1.")
            singles = [singles[place] for place in places]
        child, key = entry.child or drawing.child, f"{page.file}\0{drawing.name}"
        for number, single in singles:
            name = entry.name if alone else f"{entry.name}, drawing {drawing.name}, stroke {number}"
            yield _example(single, entry.label, name, key, child, entry.fold)


def _example(
    single: Drawing, label: int, name: str, page: str, child: str | None, fold: str | None = None
) -> Example:
    seen = was_seen(fingerprint_stroke(single.strokes[0]))
    return Example(single, label, name, page, child, fold, seen)


def read_records(path: Path) -> Iterator[dict[str, Any]]:
    """The records of a gzipped JSON Lines file, as the training data comes."""
    size = number = 0
    try:
        with gzip.open(path) as stream:
            while line := stream.readline(MAX_LINE_BYTES):
                size, number = size + len(line), number + 1
                if size > MAX_UNPACKED_BYTES:
                    raise InputError(f"it unpacks to over {MAX_UNPACKED_BYTES // 10**6} MB")
                yield parse_json(line)
    except InputError as error:
        raise InputError(error.cause, str(path), number) from None
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"the compressed file is damaged ({error})", str(path)) from None


def from_records(path: Path) -> Iterator[Example]:
    for line, record in enumerate(read_records(path), 1):
        try:
            drawing = Drawing([Stroke(record["x"], record["y"])], units="px")
            name, fold = str(record.get("id", line)), record.get("fold")
            group = str(record.get("group", name))
            label = read_class(str(record["label"]))
            yield _example(drawing, label, name, group, group, None if fold is None else str(fold))
        except InputError as error:
            raise error.at(str(path), line) from None
        except (KeyError, TypeError):
            raise InputError("a record needs x, y and label", str(path), line) from None


def from_study(path: Path) -> Iterator[Example]:
    """The strokes that people labelled or drew to a prompt; a model's labels teach nothing."""
    from scribblescope.study.records.drawings import get_drawing
    from scribblescope.study.records.labels import list_examples
    from scribblescope.study.records.strokes import counted_ink, list_strokes
    from scribblescope.study.store.database import Study

    with Study(path) as study:
        rows = sorted(list_examples(study), key=lambda row: row["drawing_id"])
        for drawing_id, own in groupby(rows, key=lambda row: row["drawing_id"]):
            page, strokes = get_drawing(study, drawing_id), list_strokes(study, drawing_id)
            numbers = [stroke["number"] for stroke in strokes if not stroke["left_out"]]
            singles = dict(zip(numbers, split_strokes(counted_ink(page, strokes)), strict=True))
            for row in own:
                name = f"{page['code']}, drawing {drawing_id}, stroke {row['number']}"
                yield _example(
                    singles[row["number"]], row["class_id"], name, str(drawing_id), page["code"]
                )
