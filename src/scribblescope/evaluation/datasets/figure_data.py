"""Labelled figures, from wherever the user keeps them. Labels are years until they are merged."""

import re
from collections.abc import Iterator
from pathlib import Path

from scribblescope.core.errors import InputError
from scribblescope.core.parallel import map_in_threads
from scribblescope.core.progress import track
from scribblescope.evaluation.datasets.dataset import Example
from scribblescope.evaluation.datasets.listings import (
    Entry,
    LabelReader,
    Listing,
    check_whole_files,
)
from scribblescope.evaluation.datasets.seen import fingerprint_file, was_seen
from scribblescope.figures.goodenough import MAX_SCORE
from scribblescope.figures.inputs import read_file
from scribblescope.figures.methods.age_classes import YEARS, year_of_score
from scribblescope.figures.methods.base import FigureSample
from scribblescope.figures.scorer import clean_picture
from scribblescope.ink.options import ReadOptions


def label_readers(classes: int) -> dict[str, LabelReader]:
    def read_year(text: str) -> int:
        found = re.fullmatch(r"(?i)[a-z_ ]*(\d\d?)(?:[.,]0+)?(?:[\W_]+(\d\d?))?[a-z_ ]*", text)
        first, last = (int(found[1]), int(found[2] or found[1])) if found else (0, 0)
        pair = first % 2 == 0 and last == first + 1
        if first not in YEARS or not (first == last or pair) or re.search(r"\d[.,][1-9]", text):
            raise InputError(f"{text!r} is not a year from 4 to 11, nor 4-5, 6-7, 8-9 or 10-11")
        if pair and classes == len(YEARS):
            raise InputError(f"{text!r} is two years, which the task with 8 classes keeps apart")
        return first

    def read_score(text: str) -> int:
        if not re.fullmatch(r"\d\d?([.,]\d+)?", text) or float(text.replace(",", ".")) > MAX_SCORE:
            raise InputError(f"{text!r} is not a score from 0 to {MAX_SCORE}")
        return year_of_score(float(text.replace(",", ".")))

    scores = dict.fromkeys(["score", "total", "totalscore"], read_score)
    return scores | dict.fromkeys(["ageclass", "class", "label", "mentalage"], read_year)


def from_listing(listing: Listing, options: ReadOptions) -> list[Example]:
    def read(entry: Entry) -> list[Example]:
        found = [
            (page.number, FigureSample(clean_picture(page)))
            for page in read_file(entry.file, options)
            if entry.part in (None, page.number)
        ]
        if not found:
            raise InputError(f"it has no page {entry.part}", entry.name)
        seen = was_seen(fingerprint_file(entry.file))
        paged = entry.part or len(found) > 1
        names = [f"{entry.name}, page {number}" if paged else entry.name for number, _ in found]
        return [
            Example(sample, entry.label, name, name, entry.child, entry.fold, seen)
            for name, (_, sample) in zip(names, found, strict=True)
        ]

    entries = listing.entries
    found = list(track(map_in_threads(read, entries), "Reading", len(entries)))
    check_whole_files(entries, [len(own) for own in found], "page")
    return [example for own in found for example in own]


def from_study(path: Path) -> Iterator[Example]:
    """The drawings whose score a person has reviewed."""
    from scribblescope.study.records.pictures import framing, load_page
    from scribblescope.study.records.scores import list_reviewed
    from scribblescope.study.store.database import Study

    with Study(path) as study:
        rows = list_reviewed(study)
        for row in track(rows, "Reading", len(rows)):
            sample = FigureSample(clean_picture(load_page(study, row), **framing(row)))
            name = f"{row['code'] or 'unmatched'}, drawing {row['id']}"
            yield Example(
                sample, year_of_score(row["reviewed_score"] or 0), name, name, row["code"]
            )
