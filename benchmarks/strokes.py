"""Strokes to time: real ones from a data folder if one is named, else generated ones."""

import argparse
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import orjson

from scribblescope import Stroke
from scribblescope.evaluation.datasets.stroke_data import read_records
from scribblescope.ink.geometry import Paths
from scribblescope.scribbles.shapes import outline
from scribblescope.scribbles.synthesis.generator import generate_stroke

PER_DRAWING = 8


def make_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, nargs="?", help="the folder with strokes/")
    return parser


def get_strokes(data: Path | None, count: int) -> list[Stroke]:
    if data is None:
        rng = np.random.default_rng(0)
        own = [generate_stroke(number % 21, rng) for number in range(min(count, 5000))]
    else:
        records = read_records(data / "strokes" / "unlabelled.jsonl.gz")
        own = [Stroke(record["x"], record["y"], t=record.get("t")) for record in records]
        np.random.default_rng(0).shuffle(own)
    return list(islice(cycle(own), count))


def write_archive(path: Path, strokes: list[Stroke], count: int) -> Path:
    """Write `count` strokes as Quick, Draw! ndjson, going round `strokes` as often as needed."""
    lines = (
        orjson.dumps({"drawing": list(map(_channels, strokes[at : at + PER_DRAWING]))}) + b"\n"
        for at in range(0, len(strokes), PER_DRAWING)
    )
    with path.open("wb") as stream:
        stream.writelines(islice(cycle(lines), count // PER_DRAWING))
    return path


def _channels(stroke: Stroke) -> list[list[float]]:
    channels = (stroke.x, stroke.y, stroke.t)
    return [values.round(2).tolist() for values in channels if values is not None]


def as_series(strokes: list[Stroke]) -> np.ndarray:
    """MiniRocket's input: x, y and direction at 64 points."""
    points = outline(Paths.of_strokes(strokes))[:, ::2]
    heading = np.exp(1j * np.angle(np.diff(points)))
    return np.stack([points.real[:, 1:], points.imag[:, 1:], heading.real, heading.imag], axis=1)
