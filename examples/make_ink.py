"""Generate the files in examples/ink. A program drew them; no child did.

Run it from the project's folder: python examples/make_ink.py
"""

import csv
import json
from pathlib import Path

import numpy as np

from scribblescope import Drawing, Stroke, write_inkml
from scribblescope.ink.geometry import arc_length, to_path
from scribblescope.scribbles.synthesis.generator import generate_stroke

FOLDER = Path(__file__).parent / "ink"
RATE_HZ = 60
PIXELS_PER_S = 450


def draw(class_id: int, centre: tuple[int, int], start_ms: float, rng) -> Stroke:
    """Trace a generated shape as a hand would: from rest to rest, and slower in the bends."""
    shape = generate_stroke(class_id, rng, size=180, centre=centre)
    path = to_path(shape)
    if class_id != 1:
        along = arc_length(path)
        even = np.interp(np.linspace(0, along[-1], 1000), along, path)
        turns = np.abs(np.gradient(np.unwrap(np.angle(np.gradient(even))))) * 1000 / along[-1]
        window = np.hanning(41)
        effort = np.cumsum(np.convolve(turns + 0.002, window, "same") ** (1 / 3))
        u = np.linspace(0, 1, round(RATE_HZ * (0.4 + along[-1] / PIXELS_PER_S)))
        done = np.cumsum(np.sin(np.pi / 2 * np.clip(np.minimum(u, 1 - u) * len(u) / 15, 0, 1)) ** 2)
        path = np.interp(done / done[-1] * effort[-1], effort, even)
    u = np.linspace(0, 1, len(path))
    return Stroke(
        path.real.round(2),
        path.imag.round(2),
        t=np.round(start_ms + np.arange(len(path)) * 1000 / RATE_HZ),
        pressure=np.round(0.25 + 0.4 * np.sqrt(np.sin(np.pi * u).clip(0)), 2),
    )


def draw_page(class_ids: list[int], seed: int) -> list[Stroke]:
    rng, strokes, now = np.random.default_rng(seed), [], 0.0
    for place, class_id in enumerate(class_ids):
        strokes.append(
            draw(class_id, (130 + 230 * (place % 3), 130 + 230 * (place // 3)), now, rng)
        )
        now = strokes[-1].t[-1] + rng.integers(300, 900)
    return strokes


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    pages = {"lines": [2, 3, 5, 7, 12, 1], "loops": [13, 14, 15, 17, 18, 20]}
    with (FOLDER / "scribbles.ndjson").open("w", newline="\n") as stream:
        for seed, (name, class_ids) in enumerate(pages.items()):
            page = draw_page(class_ids, seed)
            drawing = [[s.x.tolist(), s.y.tolist(), s.t.astype(int).tolist()] for s in page]
            print(json.dumps({"key_id": name, "drawing": drawing}, separators=",:"), file=stream)
    with (FOLDER / "tablet.csv").open("w", newline="") as stream:
        writer = csv.writer(stream, lineterminator="\n")
        writer.writerow(["stroke", "x (px)", "y (px)", "time (ms)", "pressure"])
        for number, s in enumerate(draw_page([4, 12, 20], seed=2), 1):
            points = zip(s.x, s.y, s.t.astype(int), s.pressure, strict=True)
            writer.writerows([number, *point] for point in points)
    strokes = [
        Stroke((s.x / 4).round(2), (s.y / 4).round(2), t=s.t, pressure=s.pressure)
        for s in draw_page([15, 6], seed=3)
    ]
    text = write_inkml(Drawing(strokes, units="mm", canvas=(210, 148)))
    (FOLDER / "pen.inkml").write_text(f"{text}\n", newline="\n")


if __name__ == "__main__":
    main()
