"""Find the labels that the rest of the data contradicts most."""

import io
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from scribblescope.core.arrays import Floats, Ints
from scribblescope.evaluation.comparison.html import Sheet, write_page
from scribblescope.evaluation.comparison.plots import png_address
from scribblescope.evaluation.comparison.trials import Trial
from scribblescope.evaluation.datasets.dataset import Dataset
from scribblescope.ink.dots import sizes_in_dots
from scribblescope.ink.geometry import Paths, extent, to_path
from scribblescope.ink.model import Drawing

_COLUMNS = ("rank", "sample", "label", "label_probability", "suggestion", "suggestion_probability")
_MOST_SHOWN = 300
_SIDE = 180


def rank_suspects(probabilities: Floats, places: Ints) -> Ints:
    """Samples by how many times likelier another class is than their own, worst first."""
    rows = np.arange(len(places))
    others = probabilities.copy()
    others[rows, places] = 0
    return np.argsort(probabilities[rows, places] / (others.max(axis=1) + 1e-12), kind="stable")


def write_audit(folder: Path, data: Dataset, trial: Trial) -> Path:
    """Write audit.csv with every sample, and audit.html with the contradicted ones."""
    classes, names, chances = data.classes, data.class_names, trial.probabilities
    places, best = np.searchsorted(classes, data.labels), chances.argmax(axis=1)
    order = rank_suspects(chances, places).tolist()
    rows = [
        (
            *(rank, data.examples[at].name),
            *(names[classes[places[at]]], round(float(chances[at, places[at]]), 4)),
            *(names[classes[best[at]]], round(float(chances[at].max()), 4)),
        )
        for rank, at in enumerate(order, 1)
    ]
    Sheet("audit", _COLUMNS, rows).save(folder)
    suspects = [(row, at) for row, at in zip(rows, order, strict=True) if best[at] != places[at]]
    cards = [
        dict(zip(_COLUMNS, row, strict=True), picture=_thumbnail(data.examples[at].sample))
        for row, at in suspects[:_MOST_SHOWN]
    ]
    return write_page(
        folder / "audit.html",
        data,
        uses_shipped=bool(trial.first and trial.first.name == "default"),
        trial=trial,
        cards=cards,
        contradicted=len(suspects),
    )


def _thumbnail(sample: Any) -> str:
    if isinstance(sample, Drawing):
        path, side = to_path(sample.strokes[0]), 3 * _SIDE
        middle = complex(path.real.max() + path.real.min(), path.imag.max() + path.imag.min()) / 2
        is_dot = sizes_in_dots([sample], Paths.of([path]))[0] < 1
        path = (path - middle) * (0 if is_dot else 0.88 * side / extent(path)) + side * (0.5 + 0.5j)
        image = Image.new("L", (side, side), "white")
        pen = ImageDraw.Draw(image)
        pen.line(list(zip(path.real, path.imag, strict=True)), width=5, fill=0)
        pen.circle((path[0].real, path[0].imag), 8, fill=0)
    else:
        image = Image.fromarray(sample.picture)
    image.thumbnail((_SIDE, _SIDE))
    stream = io.BytesIO()
    image.save(stream, "PNG")
    return png_address(stream.getvalue())
