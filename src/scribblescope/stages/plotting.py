"""A picture of one stage: the drawing, where each kind was seen, and where the marks lie."""

import textwrap
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Ellipse, Rectangle

from scribblescope.core.plots import Plot
from scribblescope.stages.definitions import KIND_NAMES, ONLY_THE_DRAWING, STAGES
from scribblescope.stages.placement import EDGE, Placement
from scribblescope.stages.result import DrawingStage

_FAINT, _FIRM = "#b4b8bf", "#27364a"
# Each kind has a shape of its own as well as a colour, for readers who confuse colours.
_COLOURS = ("#cc79a7", "#0072b2", "#d55e00", "#009e73", "#e69f00", "#56b4e9", "#8c564b", "#7b3fc4")
_STYLES = dict(zip(KIND_NAMES, zip(_COLOURS, "os^DvPXh", strict=True), strict=True))


def plot_stage(result: DrawingStage, title: str) -> Plot:
    figure = Plot(figsize=(10, 7), dpi=100)
    figure.text(0.025, 0.96, title, size=11, color="#444444", parse_math=False)
    figure.text(0.025, 0.912, _headline(result), size=16, weight="bold")
    reason = result.reason[:1].upper() + result.reason[1:]
    figure.text(0.025, 0.895, textwrap.fill(reason, 120), size=11, va="top")
    _show_drawing(figure.add_axes((0.025, 0.07, 0.6, 0.76)), result)
    if result.stage:
        names = [stage.name for stage in STAGES]
        colours = [_FIRM if name == result.stage_name else _FAINT for name in names]
        _draw_bars(
            figure, 0.7, "Stage", dict(zip(names, result.probabilities, strict=True)), colours
        )
        colours = [_STYLES[name][0] if name in result.shown else _FAINT for name in result.kinds]
        _draw_bars(figure, 0.36, "Kinds of scribble", dict(result.kinds), colours)
        figure.text(0.66, 0.3, "Where the marks lie", size=11, weight="bold")
        if result.placement:
            _show_placement(figure, result.placement)
        else:
            figure.text(
                0.66,
                0.265,
                "Not measured: it needs a clear\nview of the whole sheet.",
                size=10,
                va="center",
            )
    figure.text(0.025, 0.02, ONLY_THE_DRAWING, size=9, color="#555555")
    figure.text(0.98, 0.02, f"Model {result.model_version}", size=8, color="#555555", ha="right")
    return figure


def _headline(result: DrawingStage) -> str:
    if result.confidence is None:
        return "Blank page" if result.status == "blank" else "Needs review"
    opening = "Needs review: perhaps stage" if result.status == "review" else "Stage"
    return f"{opening} {result.stage}, {result.stage_name} ({_percent(result.confidence)} sure)"


def _percent(chance: float) -> str:
    return f"{min(chance, 0.99):.0%}"


def _show_drawing(axes: Axes, result: DrawingStage) -> None:
    picture = result.picture if result.stage else result.source
    height, width = picture.shape[:2]
    axes.imshow(picture, "gray", vmin=0, vmax=255, extent=(0, 1, 1, 0), aspect=height / width)
    for number, (name, points) in enumerate(result.evidence.items()):
        colour, marker = _STYLES[name]
        x, y = np.reshape(points, (-1, 2)).T
        size = 13 - number  # so that two kinds in one place both show
        axes.plot(x, y, marker, ms=size, color=colour, alpha=0.55, mec="white", label=name)
    if result.evidence:
        axes.legend(
            loc="lower center", bbox_to_anchor=(0.5, 1), ncols=4, frameon=False, borderpad=0
        )
    axes.set(xticks=[], yticks=[], xlim=(0, 1), ylim=(1, 0))
    axes.spines[:].set_color(_FAINT)


def _draw_bars(
    figure: Figure, bottom: float, heading: str, chances: dict[str, float], colours: Sequence[str]
) -> None:
    height = 0.033 * len(chances)
    figure.text(0.66, bottom + height + 0.012, heading, size=11, weight="bold")
    axes = figure.add_axes((0.74, bottom, 0.23, height))
    bars = axes.barh(list(chances), list(chances.values()), 0.7, color=colours)
    axes.bar_label(bars, list(map(_percent, chances.values())), padding=3, size=9)
    axes.set(xlim=(0, 1.18), ylim=(len(chances) - 0.5, -0.5), xticks=[])
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def _show_placement(figure: Figure, place: Placement) -> None:
    """The sheet as a square, with the marks' centre and two standard deviations around it."""
    axes = figure.add_axes((0.66, 0.1, 0.126, 0.18), xticks=[], yticks=[], xlim=(0, 1), ylim=(1, 0))
    centre = place.centre_x, place.centre_y
    axes.add_patch(
        Rectangle((EDGE, EDGE), 1 - 2 * EDGE, 1 - 2 * EDGE, fill=False, color=_FAINT, ls=":")
    )
    axes.add_patch(Ellipse(centre, 4 * place.spread_x, 4 * place.spread_y, color=_FIRM, alpha=0.25))
    axes.plot(*centre, "+", color=_FIRM)
    lines = (
        f"{place.covered:.0%} of the sheet",
        f"{place.left_half:.0%} left, {place.right_half:.0%} right",
        f"{place.top_half:.0%} top, {place.bottom_half:.0%} bottom",
        f"{place.near_edges:.0%} near an edge",
        "no main slant" if place.slant is None else f"slant {place.slant:.0f}°",
    )
    figure.text(0.8, 0.19, "\n".join(lines), size=10, va="center", linespacing=1.6)
