"""A drawing beside the speed at which each of its strokes was drawn."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from scribblescope.ink.geometry import to_path
from scribblescope.ink.model import Drawing
from scribblescope.ink.motion import compute_motion, runs_forward


def plot_movement(drawing: Drawing, title: str, path: Path) -> None:
    figure = Figure(figsize=(12, 5), dpi=110, layout="constrained")
    page, speeds = figure.subplots(1, 2, width_ratios=(2, 3))
    origin = None
    for stroke in drawing.strokes:
        (line,) = page.plot(stroke.x, stroke.y, marker="o", markersize=3, markevery=[0])
        t = stroke.t
        if t is not None and runs_forward(t) and (motion := compute_motion(to_path(stroke), t)):
            origin = t[0] if origin is None else origin
            seconds = (t[0] - origin) / 1000 + motion.step * np.arange(len(motion.velocity))
            speeds.plot(seconds, np.abs(motion.velocity), color=line.get_color())
    page.set_aspect("equal", adjustable="datalim")
    page.invert_yaxis()
    page.set_axis_off()
    speeds.set(xlabel="Time (s)", ylabel=f"Speed ({drawing.units or 'units'} per s)", ylim=0)
    speeds.spines[["top", "right"]].set_visible(False)
    if origin is None:
        speeds.set_axis_off()
        speeds.text(0.5, 0.5, "No speed: the points have no times, or too few.", ha="center")
    figure.suptitle(title, parse_math=False)
    figure.savefig(path)
