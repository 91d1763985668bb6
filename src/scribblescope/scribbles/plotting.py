"""A drawing with its strokes coloured and named by class."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke

from scribblescope.core.plots import Plot
from scribblescope.ink.model import Drawing
from scribblescope.scribbles.kellogg import CLASSES, DOT
from scribblescope.scribbles.results import Segment

# Class 0 is grey, and classes that shade into each other are far apart in hue.
_COLOURS = [
    "#8a8f98",
    "#111111",
    "#1f66c1",
    "#e07b00",
    "#1c9150",
    "#c5283d",
    "#6a3fb5",
    "#00969e",
    "#96591f",
    "#d6489b",
    "#7c8a00",
    "#243b80",
    "#f0512e",
    "#009be0",
    "#8c1d5b",
    "#3f6b1f",
    "#b8860b",
    "#b04ee0",
    "#146062",
    "#e0405f",
    "#5560f0",
]
_MOST_TAGS = 80


def plot_drawing(
    drawing: Drawing, parts: Sequence[Sequence[Segment]], title: str, caveat: str
) -> Plot:
    """A picture of a drawing, given the classified parts of each of its strokes."""
    figure = Plot(figsize=(10, 6.4), dpi=110, layout="constrained")
    axes = figure.subplots()
    pieces = [
        (np.column_stack([stroke.x, stroke.y])[part.start : part.end + 1], part.prediction)
        for stroke, own in zip(drawing.strokes, parts, strict=True)
        for part in own
    ]
    lines = LineCollection(
        [points for points, _ in pieces],
        colors=[_COLOURS[found.class_id] for _, found in pieces],
        linestyles=[(0, (2.5, 1.5)) if found.unsure else "solid" for _, found in pieces],
        linewidths=1.8,
    )
    axes.add_collection(lines)
    if dots := [points[0] for points, found in pieces if found.class_id == DOT]:
        x, y = np.transpose(dots)
        axes.scatter(x, y, s=16, color=_COLOURS[DOT])
    for points, found in pieces if len(pieces) <= _MOST_TAGS else ():
        axes.annotate(
            f"{found.class_id}{'?' * found.unsure}",
            points[0],
            xytext=(-3, 4),
            textcoords="offset points",
            ha="right",
            color=_COLOURS[found.class_id],
            weight="bold",
            path_effects=[withStroke(linewidth=3, foreground="white")],
        )
    counts = Counter(found.class_id for _, found in pieces)
    keys = [
        Line2D([], [], color=_COLOURS[n], lw=3, label=f"{n}  {CLASSES[n].name} ({counts[n]})")
        for n in sorted(counts)
    ]
    if any(found.unsure for _, found in pieces):
        keys.append(Line2D([], [], color="black", ls="--", label="Dashed, or with ?: unsure"))
    figure.legend(handles=keys, loc="outside right center", frameon=False, fontsize=9)
    axes.margins(0.06)
    axes.set_aspect("equal", adjustable="datalim")
    axes.invert_yaxis()
    axes.set_axis_off()
    axes.set_title(title, parse_math=False, loc="left")
    figure.supxlabel(caveat, fontsize=9, color="#555555")
    return figure
