"""A measure by age: the children as points, their rounds joined, and each band's mean."""

from collections.abc import Sequence
from itertools import groupby
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from scribblescope.core.arrays import Floats
from scribblescope.core.plots import Plot
from scribblescope.core.wording import text
from scribblescope.export.summary import spelling, style
from scribblescope.export.summary.ages import Series

_PANEL, _HEIGHT, _TOP, _LINE = style.PAGE_WIDTH / 2, 2.0, 0.26, 0.135  # inches
_COUNT = 0.1
_MOST_COUNTED = 16  # bands; the numbers of more would overlap
_SCATTER = 3  # months to either side, where only whole years are known


def plot_measures(series: Sequence[Series]) -> Plot:
    """Draw a panel for each measure among the series, with a colour for each part."""
    panels = [
        choose_parts([each for each in own if each.children])
        for _, own in groupby(series, lambda each: each.measure.name)
    ]
    panels = [(shown, more) for shown, more in panels if shown]
    lines = max(len(shown) + bool(more) for shown, more in panels)
    width = _PANEL * len(panels) if len(panels) > 1 or lines == 1 else 1.5 * _PANEL
    top = _TOP + _COUNT * lines  # above the axes, each band's number of children
    below = top + _HEIGHT + 0.45
    plot = Plot(figsize=(width, below + _LINE * (lines + 3) + 0.1))
    note = fill(text("plot.points"), int(width * 19))
    style.write(plot, 0.08, below + _LINE * (lines + 1.4), note, size=6, color="#444444")
    title = series[0].measure.subject
    style.write(plot, 0.08, 0.06, title, size=style.LARGE + 1, weight="bold")
    for column, (shown, more) in enumerate(panels):
        left, measure = column * _PANEL, shown[0].measure
        axes = style.add_axes(plot, left + 0.55, top, width / len(panels) - 0.7, _HEIGHT)
        key = "plot.change_share" if spelling.is_share(measure) else "plot.change"
        style.write(plot, left + 0.08, below, text(key), color="#444444")
        for at, name in enumerate(spelling.name_parts([each.part for each in shown])):
            _draw_series(axes, shown[at], at, len(shown))
            _draw_key(plot, left, below + _LINE * (at + 1), at, name, shown[at])
        if more:
            style.write(plot, left + 0.08, below + _LINE * lines, text("plot.more", count=more))
        axes.set_xlabel(text("plot.age_years"), size=style.LARGE, labelpad=2)
        axes.set_ylabel(spelling.name_axis(measure), size=style.LARGE, labelpad=3)
        style.number_axis(axes.yaxis, percent=spelling.is_share(measure))
        style.number_axis(axes.xaxis)
        _limit_view(axes, shown)
    return plot


def choose_parts(series: Sequence[Series]) -> tuple[list[Series], int]:
    """Give the parts with the most children, in their order, and how many others there are."""
    largest = sorted(range(len(series)), key=lambda at: -series[at].children)[: style.MOST_PARTS]
    return [series[at] for at in sorted(largest)], len(series) - len(largest)


def _draw_series(axes: Axes, series: Series, at: int, parts: int) -> None:
    points = series.points
    look: dict[str, Any] = {"color": style.COLOURS[at], "marker": style.MARKERS[at]}
    order = np.lexsort((points.ages, points.children))
    children, years, values = points.children[order], _place(series)[order], points.values[order]
    faint = float(np.clip(6 / np.sqrt(len(order) * parts), 0.12, 0.6))
    axes.plot(years, values, ls="", ms=2.6, mew=0, alpha=faint, **look)
    if len(np.unique(children)) < len(children):
        ends = np.flatnonzero(np.diff(children)) + 1
        joined = (np.insert(own, ends, np.nan) for own in (years, values))
        axes.plot(*joined, lw=0.4, alpha=0.7 * faint, color=look["color"])
    bands = [band for band in series.bands if band.start is not None]
    apart = 0.06 * (at - (parts - 1) / 2) * min(float(np.nanmax(years) - np.nanmin(years)), 5) / 5
    ages = np.array([band.age for band in bands]) / 12 + apart
    means, lows, highs = np.array([band.mean for band in bands], float).T
    axes.plot(ages, means, lw=1.1, color=look["color"], zorder=3)
    axes.vlines(ages, lows, highs, lw=1.3, color=look["color"], zorder=3)
    for chosen, face in ((~np.isnan(lows), look["color"]), (np.isnan(lows), "white")):
        axes.plot(ages[chosen], means[chosen], ls="", ms=4.5, mfc=face, zorder=4, **look)
    above: dict[str, Any] = {
        "y": 1.01 + (parts - 1 - at) * _COUNT / _HEIGHT,
        "transform": axes.get_xaxis_transform(),
    }
    for band in bands if len(bands) <= _MOST_COUNTED else ():
        count = str(len(band.values))
        axes.text(band.age / 12, s=count, size=6, ha="center", color=look["color"], **above)


def _place(series: Series) -> Floats:
    """Give the points' ages in years. Whole years are scattered, so that each child shows."""
    points = series.points
    shifts = np.random.default_rng(0).uniform(-_SCATTER, _SCATTER, points.children.max() + 1)
    years: Floats = (points.ages + shifts[points.children] * points.in_years) / 12
    return years


def _draw_key(plot: Plot, left: float, top: float, at: int, name: str, series: Series) -> None:
    across, down = plot.get_size_inches()
    place = [(left + 0.13) / across], [1 - (top + 0.05) / down]
    plot.add_artist(Line2D(*place, ms=4, color=style.COLOURS[at], marker=style.MARKERS[at]))
    words = text("plot.key", change=spelling.spell_change(series), count=series.children)
    style.write(plot, left + 0.22, top, f"{name}: {words}" if name else words)


def _limit_view(axes: Axes, series: Sequence[Series]) -> None:
    """Start at 0 where the measure does, so that a small change does not look large."""
    top = axes.get_ylim()[1]
    if series[0].measure.limits[0] == 0:
        axes.set_ylim(-0.03 * top, top)
