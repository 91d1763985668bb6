"""Labelled strokes, from wherever the user keeps them."""

import gzip
import re
import zlib
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any

from scribblescope.core.errors import InputError
from scribblescope.evaluation.datasets.dataset import Example
from scribblescope.evaluation.datasets.listings import Entry, Listing, check_whole_files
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

    @lru_cache(maxsize=16)
    def read(file: Path) -> list[tuple[Drawing, list[Drawing]]]:
        return [(drawing, split_strokes(drawing)) for drawing in read_ink(file, options)]

    found = [list(_pick(entry, read(entry.file), listing.notes)) for entry in listing.entries]
    check_whole_files(listing.entries, [len(own) for own in found], "stroke")
    return [example for own in found for example in own]


def _pick(
    entry: Entry, drawings: list[tuple[Drawing, list[Drawing]]], notes: list[str]
) -> Iterator[Example]:
    """`drawings` are those of the entry's file, each with a drawing for each of its strokes."""
    named = [pair for pair in drawings if entry.drawing in (None, pair[0].name)]
    if not named:
        raise InputError(f"{entry.row}: {entry.name} has no drawing {entry.drawing!r}")
    if entry.part is not None and len(named) > 1:
        raise InputError(f"{entry.row}: {entry.name} holds several drawings, so name one")
    for drawing, singles in named:
        numbers = drawing.numbers
        if entry.part is not None and entry.part not in numbers:
            span = f"{len(numbers)} strokes are numbered from {numbers[0]} to {numbers[-1]}"
            raise InputError(f"{entry.row}: {entry.name} has no stroke {entry.part}; its {span}")
        if entry.part is not None and numbers.index(entry.part) + 1 != entry.part:
            notes.append("Stroke numbers were taken as the ink files' own, not counted from 1.")
        page = f"{entry.file.resolve()}\0{drawing.name}"
        for number, single in zip(numbers, singles, strict=True):
            if entry.part in (None, number):
                alone = len(drawings) == len(singles) == 1
                name = f"{entry.name}, drawing {drawing.name}, stroke {number}"
                child = entry.child or drawing.child
                yield _example(
                    single, entry.label, entry.name if alone else name, page, child, entry.fold
                )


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
