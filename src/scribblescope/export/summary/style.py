"""What a summary's figures share: a journal's sizes, and colours for colour-blind readers."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator

from scribblescope.core.plots import Plot
from scribblescope.core.wording import spell_number

PAGE_WIDTH = 7.0  # inches: two columns of a journal
SMALL, LARGE = 7, 8  # points
MOST_PARTS = 8

# Okabe and Ito's colours, each with a shape of its own for print in grey.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999")
MARKERS = "os^DvPX*"


def add_axes(plot: Plot, left: float, top: float, width: float, height: float) -> Axes:
    """Place axes by inches from the top left, which is much quicker than a layout engine."""
    across, down = plot.get_size_inches()
    box = (left / across, 1 - (top + height) / down, width / across, height / down)
    axes = plot.add_axes(box)
    axes.spines[["top", "right"]].set_visible(False)
    axes.tick_params(labelsize=SMALL, length=2.5, pad=2)
    return axes


def write(plot: Plot, left: float, top: float, words: str, **style: Any) -> None:
    """Write at so many inches from the top left. A dollar sign stays one."""
    across, down = plot.get_size_inches()
    usual: dict[str, Any] = {"size": SMALL, "va": "top", "parse_math": False}
    plot.text(left / across, 1 - top / down, words, **usual | style)


def number_axis(axis: Any, *, percent: bool = False) -> None:
    axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    scale = 100 if percent else 1
    axis.set_major_formatter(FuncFormatter(lambda v, _: spell_number(round(v * scale, 9), ".7g")))
