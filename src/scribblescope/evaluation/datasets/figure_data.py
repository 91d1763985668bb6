"""Labelled figures, from wherever the user keeps them. Labels are years until they are merged."""

import re
from collections.abc import Iterator
from pathlib import Path

from scribblescope.core.errors import InputError
from scribblescope.core.progress import track
from scribblescope.evaluation.datasets.dataset import Example
from scribblescope.evaluation.datasets.listings import (
    Entry,
    LabelReader,
    Listing,
    read_listed,
)
from scribblescope.evaluation.datasets.seen import fingerprint_file, was_seen
from scribblescope.figures.goodenough import MAX_SCORE
from scribblescope.figures.inputs import read_file
from scribblescope.figures.methods.age_classes import YEARS, year_of_score
from scribblescope.figures.methods.base import FigureSample, as_sample
from scribblescope.figures.scorer import load_scorer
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
    def read(file: Path, entries: list[Entry]) -> list[list[Example]]:
        wanted, seen = {entry.part for entry in entries}, was_seen(fingerprint_file(file))
        samples = {}
        for page in read_file(file, options):
            if wanted & {None, page.number}:
                samples[page.number] = as_sample(page)
                listing.notes += page.notes
        return [list(_pick(entry, samples, seen)) for entry in entries]

    return read_listed(listing, read, "page")


def _pick(entry: Entry, samples: dict[int, FigureSample], seen: bool) -> Iterator[Example]:
    if entry.part is not None and entry.part not in samples:
        raise InputError(f"{entry.row}: {entry.name} has no page {entry.part}")
    for number in samples if entry.part is None else [entry.part]:
        name = f"{entry.name}, page {number}" if entry.part or len(samples) > 1 else entry.name
        yield Example(samples[number], entry.label, name, name, entry.child, entry.fold, seen)


def from_study(path: Path) -> Iterator[Example]:
    """The drawings whose score a person has reviewed."""
    from scribblescope.study.records.scores import list_reviewed, read_figure
    from scribblescope.study.store.database import Study

    with Study(path) as study:
        rows = list_reviewed(study)
        for row in track(rows, "Reading", len(rows)):
            sample = FigureSample.from_score(read_figure(study, load_scorer(None), row))
            name = f"{row['code'] or 'unmatched'}, drawing {row['id']}"
            yield Example(
                sample, year_of_score(row["reviewed_score"] or 0), name, name, row["code"]
            )
