"""A stored drawing as a picture: the whole page, as a person framed it, or its figure alone."""

import io
from typing import Any, TypedDict

import numpy as np
import orjson
from PIL import Image

from scribblescope.figures.scorer import clean_picture
from scribblescope.ink.formats.svg.writing import write_svg
from scribblescope.pages.framing import crop_pixels, rotate
from scribblescope.pages.marks import Area, wipe_marks
from scribblescope.pages.model import Box, Page, Pixels
from scribblescope.pages.rendering import render_drawing
from scribblescope.study.records.drawings import get_drawing, mark_changed
from scribblescope.study.records.images import encode, make_thumbnail
from scribblescope.study.records.strokes import counted_ink, list_strokes
from scribblescope.study.store.database import Study
from scribblescope.study.store.rows import (
    DrawingRow,
)


class Framing(TypedDict):
    """A person's turn in degrees clockwise, and their crop in fractions of the page."""

    rotation: int | None
    crop: Box | None


def stored_image(study: Study, drawing_id: int) -> bytes:
    image: bytes = study.row("SELECT image FROM pictures WHERE drawing_id = ?", drawing_id)["image"]
    return image


def load_page(study: Study, drawing: DrawingRow, *, with_marks: bool = False) -> Page:
    """Give the picture that is scored: the stored page less its mark, or the counted ink."""
    if drawing["kind"] != "picture":
        return render_drawing(counted_ink(drawing, list_strokes(study, drawing["id"])))
    with Image.open(io.BytesIO(stored_image(study, drawing["id"]))) as image:
        pixels = wipe_marks(np.asarray(image), [] if with_marks else mark_areas(study, drawing))
    return Page(1, pixels, recorded=not drawing["on_paper"])


def mark_areas(study: Study, drawing: DrawingRow) -> list[Area]:
    found = study.value("SELECT marks FROM pictures WHERE drawing_id = ?", drawing["id"])
    return list(orjson.loads(found or "[]"))


def framing(drawing: DrawingRow) -> Framing:
    """Give a person's rotation and crop, as the scorer takes them."""
    crop = tuple(orjson.loads(drawing["crop"])) if drawing["crop"] else None
    return {"rotation": drawing["rotation"], "crop": crop}


def frame_picture(study: Study, drawing_id: int, rotation: int | None, crop: Box | None) -> None:
    """Turn or crop a page, and have the model score it again.

    A new crop may show another figure, so it retires people's ticks too. A turn shows the same.
    """
    with study.transaction():
        stored_image(study, drawing_id)
        cropped = crop != framing(get_drawing(study, drawing_id))["crop"]
        encoded = crop and orjson.dumps(crop).decode()
        study.update("drawings", drawing_id, rotation=rotation, crop=encoded)
        mark_changed(study, drawing_id, keep_reviews=not cropped)
        renew_thumbnail(study, drawing_id)


def rotation_of(study: Study, drawing: DrawingRow) -> int:
    """Give the turn that a person chose, or else the one that the model found."""
    if drawing["rotation"] is not None:
        return drawing["rotation"]
    if drawing["model_staging_id"]:
        return int(_staged(study, drawing, "rotation"))
    found = "SELECT json_extract(details, '$.rotation') FROM evidence WHERE score_id = ?"
    return study.value(found, drawing["model_score_id"]) or 0


def framed_page(study: Study, drawing: DrawingRow, *, with_marks: bool = True) -> Pixels:
    pixels, box = load_page(study, drawing, with_marks=with_marks).pixels, framing(drawing)["crop"]
    return rotate(crop_pixels(pixels, box) if box else pixels, rotation_of(study, drawing))


def renew_thumbnail(study: Study, drawing_id: int) -> None:
    thumbnail = make_thumbnail(framed_page(study, get_drawing(study, drawing_id)))
    study.run("UPDATE pictures SET thumbnail = ? WHERE drawing_id = ?", thumbnail, drawing_id)


def scored_figure(study: Study, score_id: int) -> bytes:
    """Give the figure that the model saw."""
    return bytes(study.row("SELECT figure FROM evidence WHERE score_id = ?", score_id)["figure"])


def preview(study: Study, drawing: DrawingRow) -> bytes:
    """Give a small picture of any drawing: a JPEG of a page, or an SVG of the counted ink."""
    if drawing["kind"] != "picture":
        return write_svg(counted_ink(drawing, list_strokes(study, drawing["id"]))).encode()
    found = study.row("SELECT thumbnail FROM pictures WHERE drawing_id = ?", drawing["id"])
    return bytes(found["thumbnail"])


def figure_alone(study: Study, drawing: DrawingRow) -> bytes:
    """Give the crop around a page's figure, or around all of a free drawing.

    It may still show a name, written or printed.
    """
    if drawing["model_staging_id"]:
        return bytes(_staged(study, drawing, "picture"))
    if drawing["staging"]:
        return encode(framed_page(study, drawing, with_marks=False))
    if drawing["model_score_id"]:
        return scored_figure(study, drawing["model_score_id"])
    return encode(clean_picture(load_page(study, drawing), **framing(drawing)))


def report_picture(study: Study, drawing: DrawingRow) -> bytes:
    """Give the child's own drawing for a report: cropped and brightened, or as SVG if it is ink."""
    if drawing["kind"] != "picture":
        return preview(study, drawing)
    with Image.open(io.BytesIO(figure_alone(study, drawing))) as image:
        if image.mode == "RGB" or drawing["staging"]:
            return make_thumbnail(np.asarray(image))
    # What the first release's model saw is black and white, and has lost the colouring-in.
    return make_thumbnail(clean_picture(framed_page(study, drawing, with_marks=False)))


def _staged(study: Study, drawing: DrawingRow, column: str) -> Any:
    return study.value(f"SELECT {column} FROM staged_pictures WHERE drawing_id = ?", drawing["id"])
