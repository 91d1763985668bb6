"""Generate examples/labelled: five pages of strokes, and a label table with one planted mistake."""

import json
from pathlib import Path

import numpy as np

from scribblescope.ink.geometry import respace, to_path
from scribblescope.scribbles.synthesis.generator import generate_stroke

CLASSES = (2, 5, 7, 12, 15, 20) * 2

folder, rng = Path(__file__).parent / "labelled", np.random.default_rng(0)
folder.mkdir(exist_ok=True)
rows = ["file,stroke,label,child"]
for page in range(1, 6):
    strokes = []
    for at, number in enumerate(CLASSES):
        centre = (120 + 200 * (at % 4), 120 + 200 * (at // 4))
        stroke = generate_stroke(number, rng, size=150, centre=centre)
        (path,) = respace(to_path(stroke)[None], min(len(stroke), 80))
        strokes.append([values.round().astype(int).tolist() for values in (path.real, path.imag)])
        label = 12 if (page, at) == (3, 4) else number
        rows.append(f"page{page}.ndjson,{at + 1},{label},generated-{page}")
    line = json.dumps({"drawing": strokes}, separators=(",", ":"))
    (folder / f"page{page}.ndjson").write_text(f"{line}\n", "utf-8")
(folder / "labels.csv").write_text("\n".join([*rows, ""]), "utf-8")
