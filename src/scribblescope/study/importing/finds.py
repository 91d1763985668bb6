"""Reading an import's files: the drawings in each, and the tables that lie among them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from scribblescope.core.errors import InputError
from scribblescope.core.signatures import picture_type
from scribblescope.ink.options import ReadOptions
from scribblescope.ink.reading import is_ink
from scribblescope.study.importing.labels import Labels, find_fields, read_labels, stem_of
from scribblescope.study.importing.sources import Parts, Route, Source
from scribblescope.study.records.arrivals import Arrival, read_arrivals
from scribblescope.study.records.fields import read_date
from scribblescope.study.records.picture_import import Picture, read_pictures
from scribblescope.study.roster.headings import read_heading
from scribblescope.study.roster.reading import MAX_ROSTER_BYTES
from scribblescope.tables.children import VAGUE_HEADINGS
from scribblescope.tables.reading import column_key

_PICTURE = re.compile(r"\.(jpe?g|png|tiff?|hei[cf]|avif|webp|gif|bmp|pdf|zip)")  # a ZIP if broken
_TEXT_TABLES, _WORKBOOKS = (".csv", ".tsv", ".txt"), (".xlsx", ".xls", ".ods")
_NOTES = re.compile(r"(?i)read_?me|licen[cs]e|changes|notes?|dataset_description|participants")
_AXIS = re.compile(r"(?i)(^|[\W_]|pos|pen)[xy]($|[\W_]|pos)|^\W*strokes\W*$")
_ROWS_SEEN = 20
_TABLE_NAMES = {
    "manifest": re.compile(r"(?i).*manifest.*|index|files|metadata"),
    "children": re.compile(
        r"(?i)children|participante?s|roster|subjects|pupils|students|ages|demographics|niños"
        r"|alumnos|crianças|alunos|enfants|élèves"
    ),
}


@dataclass(frozen=True)
class Find:
    """One drawing or page. `part` tells it from others in its file.

    `loose` says that the column which names its child may mean something else, as "name" may.
    `shapes` are a studio recording's, and `marks` the tokens of the printed marks on a page.
    """

    part: str | None
    digest: str
    labels: Labels = field(default_factory=Labels)
    strokes: int | None = None
    loose: bool = False
    shapes: tuple[int, ...] = ()
    marks: frozenset[str] = frozenset()
    content: Arrival | Picture | None = None


@dataclass(frozen=True)
class Opened:
    """A file's drawings, or its `fault`. With neither, it is no ink and no picture."""

    parts: Parts
    above: Parts
    finds: list[Find] = field(default_factory=list)
    fault: str | None = None
    notes: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return "/".join(self.parts)

    def lighten(self) -> "Opened":
        """Give all that a preview needs, without the drawings themselves."""
        return replace(self, finds=[replace(find, content=None) for find in self.finds])


@dataclass(frozen=True)
class Survey:
    """The files' paths, and by name the tables among them that are no ink."""

    paths: list[Route]
    manifests: dict[str, bytes]
    children: dict[str, bytes]


def survey(sources: Iterable[Source]) -> Survey:
    """Look through the files once, for what has to be known before any is placed."""
    found = Survey([], {}, {})
    for source in sources:
        kinds, data = set(), b""
        if _suffix(source) in (*_TEXT_TABLES, *_WORKBOOKS):
            with suppress(InputError):
                kinds = _tell_table(source, data := source.read())
        if "manifest" in kinds:
            found.manifests[source.name] = data
        if "children" in kinds:
            found.children[source.name] = data
        if not kinds:
            found.paths.append((source.parts, source.above))
    return found


def open_source(source: Source, options: ReadOptions) -> Opened:
    """Read all of a file's drawings, or none."""
    opened = Opened(source.parts, source.above)
    suffix = _suffix(source)
    if suffix and not _PICTURE.fullmatch(suffix) and not is_ink(source.name, b""):
        return opened
    try:
        data = source.read()
        if picture_type(data[:64]) or _PICTURE.fullmatch(suffix):
            return replace(opened, finds=[*map(_describe_page, read_pictures(data, source.name))])
        arrivals = read_arrivals(data, source.name, options) if suffix else []
    except InputError as error:
        if _NOTES.fullmatch(stem_of(source.parts[-1])):
            return opened
        return replace(opened, fault=str(InputError(error.cause, line=error.line)))
    notes = dict.fromkeys(note for arrival in arrivals for note in arrival.ink.notes)
    return replace(opened, finds=[*map(_describe_ink, arrivals)], notes=tuple(notes))


def _suffix(source: Source) -> str:
    return PurePosixPath(source.parts[-1]).suffix.lower()


def _tell_table(source: Source, data: bytes) -> set[str]:
    """Go by a text table's first lines, or else by the file's name. It may be of both kinds."""
    if len(data) > MAX_ROSTER_BYTES:
        return set()
    stem = stem_of(source.parts[-1])
    named = {kind for kind, names in _TABLE_NAMES.items() if names.fullmatch(stem)}
    if _suffix(source) not in _TEXT_TABLES:
        return named
    lines = data[:20_000].replace(b"\0", b"").decode(errors="ignore").splitlines()[:_ROWS_SEEN]
    headings, *rows = (re.split(r"[,;\t|]", line) for line in lines or [""])
    if any(_AXIS.search(heading) for heading in headings):
        return set()
    fields = find_fields(tuple(headings))
    meanings = {found[1] for heading in headings if (found := read_heading(heading))}
    # Samples under unusual headings may have such columns too, but repeat them row after row.
    key = headings.index(fields.get("file") or fields.get("child") or headings[0])
    if len(lines) == _ROWS_SEEN and len({tuple(row[key : key + 1]) for row in rows}) < 3:
        return named
    aged = "child" in fields and meanings & {"birth_date", "age", "age_years", "age_months"}
    told = {"manifest": "file" in fields and len(fields) > 1, "children": aged}
    return {kind for kind, holds in told.items() if holds} or named


def _describe_page(picture: Picture) -> Find:
    marks = frozenset(mark.token for mark in picture.marks if mark.token)
    return Find(picture.page, picture.digest, marks=marks, content=picture)


def _describe_ink(arrival: Arrival) -> Find:
    ink = arrival.ink
    # A session's id is new each time, and so says nothing of the round.
    unique = [value for key, value in ink.about.items() if column_key(key) == "sessionid"]
    about = {k: v for k, v in ink.about.items() if v not in unique or len(v) < 8}
    labels, visit = read_labels(about), None if ink.visit in unique else ink.visit
    if labels.round and read_date(labels.round):
        labels = replace(labels, round=None, date=labels.date or labels.round)
    if visit and not (labels.round or labels.date):
        labels |= Labels(date=visit) if read_date(visit) else Labels(round=visit)
    heading = find_fields(tuple(about)).get("child", "")
    return Find(
        ink.name,
        arrival.digest,
        Labels(child=ink.child) | labels | Labels(task=about.get("word")),
        len(arrival.counted.strokes),
        loose=column_key(heading) in VAGUE_HEADINGS,
        shapes=tuple(arrival.shapes) if arrival.is_recording else (),
        content=arrival,
    )
