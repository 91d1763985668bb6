"""Photos and scans in a study.

Each page is stored alone, as pixels. The uploaded file is not kept: a class's PDF could not give
up one deleted child, and a photo's own metadata can say where it was taken.
"""

import io
from contextlib import suppress
from hashlib import sha256

import numpy as np
import orjson
from PIL import ExifTags, Image

from scribblescope.core.errors import InputError
from scribblescope.core.wording import text
from scribblescope.ink.formats.svg_writing import write_svg
from scribblescope.pages.cleaning import clean_page, crop_pixels, rotate
from scribblescope.pages.marks import Area, Mark, find_marks, wipe_marks
from scribblescope.pages.model import Box, Page, Pixels
from scribblescope.pages.reading import decoding, read_page_bytes
from scribblescope.pages.rendering import render_drawing
from scribblescope.study.records.drawings import get_drawing, mark_changed
from scribblescope.study.records.fields import MAX_TEXT, one_line
from scribblescope.study.records.imports import Imported
from scribblescope.study.records.strokes import counted_ink, list_strokes
from scribblescope.study.records.visits import Visit, open_visit
from scribblescope.study.store.database import Record, Study

MAX_PAGES = 500
_THUMBNAIL = 640
_LOSSLESS_BELOW = 900  # pixels a side; JPEG would blur a small picture's lines


def add_pictures(
    study: Study,
    data: bytes,
    name: str,
    visit: Visit,
    *,
    child_id: int | None = None,
    on_paper: bool = True,
) -> Imported:
    """Store all of a file's pages, or none, and queue them to be scored.

    A page on a printed sheet goes to the child whose mark it bears.
    """
    pages = []
    for page in read_page_bytes(data, name):
        if page.number > MAX_PAGES:
            raise InputError(text("error.too_many_pages", limit=MAX_PAGES), name)
        stored = {"image": encode(page.pixels), "thumbnail": _thumbnail(page.pixels)}
        pages.append((page.number, stored, find_marks(page.pixels)))
    metadata = _read_metadata(data)
    ids, matched = [], 0
    with study.transaction():
        for number, stored, marks in pages:
            digest = sha256(stored["image"]).hexdigest()
            # A class's PDF may hold two identical blank pages.
            held = study.value("SELECT min(id) FROM drawings WHERE digest = ?", digest)
            if held and held not in ids:
                continue
            owner = _owner(study, marks)
            if owner and child_id not in (None, owner["id"]):
                raise InputError(text("sheets.someone_elses", code=owner["code"]), name)
            drawing_id = study.insert(
                "drawings",
                visit_id=open_visit(study, owner["id"] if owner else child_id, visit),
                kind="picture",
                on_paper=on_paper,
                source_name=one_line(name)[:MAX_TEXT],
                source_part=str(number) if len(pages) > 1 else None,
                digest=digest,
                scoring="waiting",
            )
            areas = orjson.dumps([mark.area for mark in marks]).decode()
            study.insert("pictures", drawing_id=drawing_id, marks=areas, **stored, **metadata)
            ids.append(drawing_id)
            matched += bool(owner)
    return Imported(ids, len(pages) - len(ids), matched=matched)


def stored_image(study: Study, drawing_id: int) -> bytes:
    image: bytes = study.row("SELECT image FROM pictures WHERE drawing_id = ?", drawing_id)["image"]
    return image


def load_page(study: Study, drawing: Record, *, with_marks: bool = False) -> Page:
    """Give the picture that is scored: the stored page less its mark, or the counted ink."""
    if drawing["kind"] != "picture":
        return render_drawing(counted_ink(drawing, list_strokes(study, drawing["id"])))
    with Image.open(io.BytesIO(stored_image(study, drawing["id"]))) as image:
        pixels = wipe_marks(np.asarray(image), [] if with_marks else mark_areas(study, drawing))
    return Page(1, pixels, recorded=not drawing["on_paper"])


def mark_areas(study: Study, drawing: Record) -> list[Area]:
    found = study.value("SELECT marks FROM pictures WHERE drawing_id = ?", drawing["id"])
    return list(orjson.loads(found or "[]"))


def framing(drawing: Record) -> Record:
    """Give a person's rotation and crop, as the page cleaner and the scorer take them."""
    crop = drawing["crop"] and tuple(orjson.loads(drawing["crop"]))
    return {"rotation": drawing["rotation"], "crop": crop}


def frame_picture(study: Study, drawing_id: int, rotation: int | None, crop: Box | None) -> None:
    """Turn or crop a page, and have the model score it again. People's answers stand."""
    with study.transaction():
        stored_image(study, drawing_id)
        encoded = crop and orjson.dumps(crop).decode()
        study.update("drawings", drawing_id, rotation=rotation, crop=encoded)
        mark_changed(study, drawing_id, keep_reviews=True)
        renew_thumbnail(study, drawing_id)


def rotation_of(study: Study, drawing: Record) -> int:
    """Give the turn that a person chose, or else the one that the model found."""
    found = "SELECT json_extract(details, '$.rotation') FROM evidence WHERE score_id = ?"
    chosen: int | None = drawing["rotation"]
    return (study.value(found, drawing["model_score_id"]) or 0) if chosen is None else chosen


def framed_page(study: Study, drawing: Record, *, with_marks: bool = True) -> Pixels:
    pixels, box = load_page(study, drawing, with_marks=with_marks).pixels, framing(drawing)["crop"]
    return rotate(crop_pixels(pixels, box) if box else pixels, rotation_of(study, drawing))


def renew_thumbnail(study: Study, drawing_id: int) -> None:
    thumbnail = _thumbnail(framed_page(study, get_drawing(study, drawing_id)))
    study.run("UPDATE pictures SET thumbnail = ? WHERE drawing_id = ?", thumbnail, drawing_id)


def scored_figure(study: Study, score_id: int) -> bytes:
    """Give the cleaned figure that the model saw."""
    return bytes(study.row("SELECT figure FROM evidence WHERE score_id = ?", score_id)["figure"])


def preview(study: Study, drawing: Record) -> bytes:
    """Give a small picture of any drawing: a JPEG of a page, or an SVG of the counted ink."""
    if drawing["kind"] != "picture":
        return write_svg(counted_ink(drawing, list_strokes(study, drawing["id"]))).encode()
    found = study.row("SELECT thumbnail FROM pictures WHERE drawing_id = ?", drawing["id"])
    return bytes(found["thumbnail"])


def figure_alone(study: Study, drawing: Record) -> bytes:
    """Give a page's cleaned figure, without the table, the hands or a name written beside it."""
    if drawing["model_score_id"]:
        return scored_figure(study, drawing["model_score_id"])
    return encode(clean_page(load_page(study, drawing), **framing(drawing)).picture)


def encode(pixels: Pixels) -> bytes:
    stream = io.BytesIO()
    form = "PNG" if max(pixels.shape) < _LOSSLESS_BELOW else "JPEG"
    Image.fromarray(pixels).save(stream, form, quality=95)
    return stream.getvalue()


def media_type(picture: bytes) -> str:
    """Tell apart the three kinds of picture that this module gives."""
    return {b"\x89": "image/png", b"\xff": "image/jpeg", b"<": "image/svg+xml"}[picture[:1]]


def _owner(study: Study, marks: list[Mark]) -> Record | None:
    """A photo that shows the marks of two sheets could be of either."""
    tokens = {mark.token for mark in marks}
    found = len(tokens) == 1 and study.rows("SELECT * FROM children WHERE mark = ?", *tokens)
    return found[0] if found else None


def _thumbnail(pixels: Pixels) -> bytes:
    image, stream = Image.fromarray(pixels), io.BytesIO()
    image.thumbnail((_THUMBNAIL, _THUMBNAIL))
    image.save(stream, "JPEG", quality=80)
    return stream.getvalue()


def _read_metadata(data: bytes) -> Record:
    """Keep when and with what a photo was taken, and nothing else."""
    if b"%PDF-" not in data[:1024]:
        with suppress(InputError), decoding(), Image.open(io.BytesIO(data)) as image:
            exif = image.getexif()
            taken = exif.get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.DateTimeOriginal)
            found = {"taken": taken, "camera": exif.get(ExifTags.Base.Model)}
            return {key: one_line(str(value))[:MAX_TEXT] for key, value in found.items() if value}
    return {}
