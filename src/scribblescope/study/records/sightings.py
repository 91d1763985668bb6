"""Where in a free drawing the model saw each kind of scribble, ready to be drawn over it."""

import io
from dataclasses import dataclass
from math import sqrt

import numpy as np
import orjson
from PIL import Image

from scribblescope.stages.network import AREA
from scribblescope.study.store.database import Study
from scribblescope.study.store.rows import DrawingRow


@dataclass(frozen=True)
class Sightings:
    """In the pixels of the picture that the model read. `reach` is a patch's side.

    `places` has each kind's (x, y), from the one nearest their middle outwards.
    """

    width: int
    height: int
    reach: float
    places: dict[str, list[list[int]]]


def find_sightings(study: Study, drawing: DrawingRow) -> Sightings | None:
    """Give None unless the model has read the drawing as it now is, and saw some kind in it."""
    stored = "SELECT picture, places FROM staged_pictures WHERE drawing_id = ?"
    rows = study.rows(stored, drawing["id"]) if drawing["model_staging_id"] else []
    if not rows or not (shares := orjson.loads(rows[0]["places"])):
        return None
    with Image.open(io.BytesIO(rows[0]["picture"])) as image:
        width, height = image.size
    places = {}
    for kind, points in shares.items():
        pixels = np.rint(np.multiply(points, (width, height))).astype(int)
        outwards = np.linalg.norm(pixels - np.median(pixels, axis=0), axis=1).argsort()
        places[kind] = pixels[outwards].tolist()
    return Sightings(width, height, sqrt(width * height / AREA), places)
