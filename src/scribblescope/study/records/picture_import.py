"""Photos and scans, brought into a study.

Each page is stored alone, as pixels. The uploaded file is not kept: a class's PDF could not give
up one deleted child, and a photo's own metadata can say where it was taken.
"""

import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import PurePosixPath

import orjson
from PIL import ExifTags, Image

from scribblescope.core.errors import InputError
from scribblescope.core.signatures import is_pdf
from scribblescope.core.wording import text
from scribblescope.pages.covering import is_covered
from scribblescope.pages.framing import trim_margins
from scribblescope.pages.marks import Mark, find_marks
from scribblescope.pages.quality import shows_paper
from scribblescope.pages.reading import count_pages, decoding, read_page_bytes
from scribblescope.study.records.drawings import name_task, queue_for
from scribblescope.study.records.fields import short_line
from scribblescope.study.records.images import encode, make_thumbnail
from scribblescope.study.records.imports import Imported
from scribblescope.study.records.visits import Visit, open_visit
from scribblescope.study.store.database import Record, Study
from scribblescope.study.store.rows import (
    ChildRow,
)
from scribblescope.tables.children import fold_name

MAX_PAGES = 500


@dataclass(frozen=True)
class Picture:
    """A page that is ready to store. `page` is its number, if its file has several."""

    page: str | None
    digest: str
    marks: list[Mark]
    shows_paper: bool
    stored: Record


def add_pictures(
    study: Study,
    data: bytes,
    name: str,
    visit: Visit,
    *,
    child_id: int | None = None,
    on_paper: bool | None = None,
    free: bool = False,
    stored: Callable[[], None] = lambda: None,
) -> Imported:
    """Store a file's pages, and queue them to be scored, or if `free` staged.

    Each is saved as it is read, and `stored` is then called, so that the first can be reviewed
    meanwhile. Those before a damaged page stay, and the answer gives the `fault`.

    A page on a printed sheet goes to the child whose mark it bears, and a file of one page to the
    child that it is named after. A file for one `child_id` that has another's sheet is refused
    whole. Unless `on_paper` says, a page counts as paper only if paper or such a mark shows in it.
    """
    visit = visit.model_copy(update={"task": name_task(visit.task, free)})
    pictures: Iterable[Picture] = read_pictures(data, name)
    if child_id is not None:
        for picture in (pictures := list(pictures)):
            if (owner := _owner(study, picture.marks)) and owner["id"] != child_id:
                raise InputError(text("sheets.someone_elses", code=owner["code"]), name)
    ids, repeats, matched, paperless, fault = [], 0, 0, 0, None
    try:
        for picture in pictures:
            with study.transaction():
                # A class's PDF may hold two identical blank pages.
                held = study.value("SELECT min(id) FROM drawings WHERE digest = ?", picture.digest)
                if held and held not in ids:
                    repeats += 1
                    continue
                owner = _owner(study, picture.marks)
                if child_id is None and not picture.page and (named := _named(study, name)):
                    owner = named if owner in (None, named) else None  # they disagree: she decides
                visit_id = open_visit(study, owner["id"] if owner else child_id, visit, free=free)
                ids.append(store_picture(study, visit_id, picture, name, on_paper, free=free))
            stored()
            matched += bool(owner)
            paperless += on_paper is None and not (free or picture.shows_paper)
    except InputError as error:
        if not ids:
            raise
        fault = text("upload.stopped", page=len(ids) + repeats + 1, cause=error.cause)
    return Imported(ids, repeats, matched=matched, paperless=paperless, fault=fault)


def read_pictures(data: bytes, name: str) -> Iterator[Picture]:
    """Make a file's pages ready to store, one by one. This is the slow part, and needs no study."""
    if (pages := count_pages(data, name)) > MAX_PAGES:
        raise InputError(text("error.too_many_pages", limit=MAX_PAGES), name)
    metadata = _read_metadata(data)
    for page in read_page_bytes(data, name):
        image = encode(page.pixels)
        marks = [  # one that is another sheet's is wiped all the same
            replace(mark, token=None) if is_covered(page.pixels, mark.area) else mark
            for mark in find_marks(page.pixels)
        ]
        stored = {"image": image, "thumbnail": make_thumbnail(page.pixels), **metadata}
        paper = bool(marks) or shows_paper(trim_margins(page.pixels))
        number = str(page.number) if pages > 1 else None
        yield Picture(number, sha256(image).hexdigest(), marks, paper, stored)


def store_picture(
    study: Study,
    visit_id: int,
    picture: Picture,
    name: str,
    on_paper: bool | None = None,
    *,
    free: bool = False,
) -> int:
    """Add a page of the file `name`, queue it for its model, and give its drawing's id."""
    with study.transaction():
        drawing_id = study.insert(
            "drawings",
            visit_id=visit_id,
            kind="picture",
            on_paper=picture.shows_paper if on_paper is None else on_paper,
            source_name=short_line(name),
            source_part=picture.page,
            digest=picture.digest,
            **queue_for(free),
        )
        areas = orjson.dumps([mark.area for mark in picture.marks]).decode()
        study.insert("pictures", drawing_id=drawing_id, marks=areas, **picture.stored)
    return drawing_id


def _owner(study: Study, marks: list[Mark]) -> ChildRow | None:
    """A photo that shows the marks of two sheets could be of either."""
    tokens = {mark.token for mark in marks}
    marked = "SELECT * FROM children WHERE mark = ?"
    found = len(tokens) == 1 and study.select(ChildRow, marked, *tokens)
    return found[0] if found else None


def _named(study: Study, name: str) -> ChildRow | None:
    """Find the one child whose code or name is the file's. A bare number may only count scans."""
    stem = fold_name(PurePosixPath(name).stem)
    named = "SELECT * FROM children WHERE ? IN (fold(code), fold(ifnull(name, code)))"
    found = [] if stem.isdigit() else study.select(ChildRow, named, stem)
    return found[0] if len(found) == 1 else None


def _read_metadata(data: bytes) -> Record:
    """Keep when and with what a photo was taken, and nothing else."""
    if not is_pdf(data):
        with suppress(InputError), decoding(), Image.open(io.BytesIO(data)) as image:
            exif = image.getexif()
            taken = exif.get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.DateTimeOriginal)
            found = {"taken": taken, "camera": exif.get(ExifTags.Base.Model)}
            return {key: short_line(str(value)) for key, value in found.items() if value}
    return {}
