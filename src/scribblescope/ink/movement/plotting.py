"""A drawing beside the speed at which each of its strokes was drawn."""

import numpy as np
from matplotlib.axes import Axes

from scribblescope.core.plots import Plot
from scribblescope.ink.dots import sizes_in_dots
from scribblescope.ink.geometry import Paths
from scribblescope.ink.model import Drawing
from scribblescope.ink.movement.motion import compute_motions

_MAX_NUMBERED = 30


def plot_movement(drawing: Drawing, title: str) -> Plot:
    figure = Plot(figsize=(12, 5), dpi=110, layout="constrained")
    page, speeds = figure.subplots(1, 2, width_ratios=(2, 3))
    numbered = 1 < len(drawing.strokes) <= _MAX_NUMBERED
    for index, stroke in enumerate(drawing.strokes):
        page.plot(stroke.x, stroke.y, f"C{index}", marker="o", markersize=4, markevery=[0])
        if numbered:
            _number(page, index, stroke.x[0], stroke.y[0])
    page.set_aspect("equal", adjustable="datalim")
    page.invert_yaxis()
    page.set_axis_off()
    page.set_title("Each stroke starts at its dot", fontsize=10)
    _plot_speeds(speeds, drawing, numbered=numbered)
    figure.suptitle(title, parse_math=False)
    return figure


def _plot_speeds(axes: Axes, drawing: Drawing, *, numbered: bool) -> None:
    lines = np.flatnonzero(sizes_in_dots([drawing], Paths.of_strokes(drawing.strokes)) >= 1)
    starts = np.array([np.nan if s.t is None else s.t[0] for s in drawing.strokes])
    for motions in compute_motions([drawing.strokes[index] for index in lines.tolist()]):
        speeds = motions.series.split(np.abs(motions.velocity))
        for index, step, speed in zip(lines[motions.strokes], motions.steps, speeds, strict=True):
            seconds = (starts[index] - np.nanmin(starts)) / 1000 + step * np.arange(len(speed))
            axes.plot(seconds, speed, f"C{index}")
            if numbered:
                _number(axes, index, seconds[speed.argmax()], speed.max())
    if not axes.lines:
        axes.set_axis_off()
        axes.text(0.5, 0.5, "No speed: the points have no times, or too few.", ha="center")
        return
    axes.set(xlabel="Time (s)", ylabel=f"Speed ({drawing.units or 'units'} per s)", ylim=0)
    axes.spines[["top", "right"]].set_visible(False)


def _number(axes: Axes, index: int, x: float, y: float) -> None:
    axes.annotate(str(index + 1), (x, y), (3, 3), textcoords="offset points", color=f"C{index}")
