"""Kellogg's classes and their kinds by age, and the gallery of strokes."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import Patch

from scribblescope.core.arrays import Floats
from scribblescope.core.plots import Plot
from scribblescope.core.statistics import FEWEST_CHILDREN
from scribblescope.core.wording import spell_number, text
from scribblescope.export.summary import spelling, style
from scribblescope.export.summary.age_plots import choose_parts
from scribblescope.export.summary.ages import Series
from scribblescope.export.summary.gallery import PER_CLASS, Example
from scribblescope.export.summary.measures import CLASS_NAMES, GROUPS, name_counted
from scribblescope.scribbles.kellogg import DOT

# Paul Tol's muted colours, with his grey for strokes of no kind.
_KIND_COLOURS = (
    *("#332288", "#88CCEE", "#44AA99", "#117733", "#999933"),
    *("#DDCC77", "#CC6677", "#882255", "#AA4499", "#DDDDDD"),
)
_CLASSES = sorted(CLASS_NAMES, key=lambda name: name == "class_0")
_SIDES = {"per_drawing": "quantity.per_drawing", "share": "plot.share"}
_NAMES, _ROW = 2.0, 0.17  # inches for the classes' names, and for each class
_MOST_WRITTEN = 9  # bands; with more, a cell is too narrow for its number
_MOST_POINTS = 2000


def plot_classes(series: Sequence[Series], months: int) -> Plot:
    """Draw each class's mean count beside its mean share, as two shaded tables for each part."""
    parts, more = _list_parts(series)
    block, width = _ROW * len(_CLASSES) + 0.95, (style.PAGE_WIDTH - _NAMES - 0.25) / 2
    plot = _start(block, parts, more)
    for row, (title, part) in enumerate(parts):
        top = row * block + 0.4
        style.write(plot, 0.08, top - 0.33, title, size=style.LARGE, weight="bold")
        for at, name in enumerate(_CLASSES):
            style.write(plot, 0.08, top + _ROW * (at + 0.5), name_counted(name), va="center")
        for column, (side, key) in enumerate(_SIDES.items()):
            left = _NAMES + column * (width + 0.15)
            axes = style.add_axes(plot, left, top, width, _ROW * len(_CLASSES))
            _shade(axes, _read_means(series, part, _CLASSES, side), side)
            _label_bands(axes, part, months)
            style.write(
                plot, left + width / 2, top - 0.17, text(key), size=style.LARGE, ha="center"
            )
    return plot


def plot_kinds(series: Sequence[Series], months: int) -> Plot:
    """Draw the kinds as stacked bars: mean counts beside mean shares."""
    parts, more = _list_parts(series)
    plot = _start(block := 2.85, parts, more)
    most = max(band.mean.value for _, part in parts for band in part.bands) or 1
    for row, (title, part) in enumerate(parts):
        style.write(plot, 0.08, row * block + 0.06, title, size=style.LARGE, weight="bold")
        for column, (side, key) in enumerate(_SIDES.items()):
            axes = style.add_axes(plot, 0.5 + 2.7 * column, row * block + 0.25, 2.15, 2.05)
            means = np.nan_to_num(_read_means(series, part, GROUPS, side))
            places, bottoms = np.arange(means.shape[1]), np.cumsum(means, axis=0) - means
            for own, bottom, colour in zip(means, bottoms, _KIND_COLOURS, strict=True):
                axes.bar(places, own, 0.8, bottom, color=colour, ec="white", lw=0.3)
            axes.set_ylim(0, 1 if side == "share" else 1.03 * most)
            axes.set_ylabel(text(key), size=style.LARGE, labelpad=3)
            style.number_axis(axes.yaxis, percent=side == "share")
            _label_bands(axes, part, months)
    keys = [
        Patch(color=c, label=name_counted(n)) for n, c in zip(GROUPS, _KIND_COLOURS, strict=True)
    ]
    corner = 5.42 / style.PAGE_WIDTH, 1 - 0.25 / plot.get_figheight()
    look = {"frameon": False, "fontsize": style.SMALL, "handlelength": 1}
    plot.legend(handles=keys[::-1], loc="upper left", bbox_to_anchor=corner, **look)
    return plot


def plot_gallery(examples: Mapping[int, Sequence[Example]]) -> Plot:
    """Draw a row of strokes for each class, each scaled to fit. Unsure guesses are orange."""
    cell = (style.PAGE_WIDTH - _NAMES - 0.1) / PER_CLASS
    classes = sorted(examples, key=lambda class_id: (class_id == 0, class_id))
    plot = Plot(figsize=(style.PAGE_WIDTH, cell * len(classes) + 0.35))
    axes = style.add_axes(plot, _NAMES, 0.05, cell * PER_CLASS, cell * len(classes))
    axes.set(xlim=(-0.5, PER_CLASS - 0.5), ylim=(len(classes) - 0.5, -0.5))
    axes.set_axis_off()
    axes.hlines(np.arange(len(classes)) + 0.5, -0.5, PER_CLASS - 0.5, color="#DDDDDD", lw=0.5)
    for row, class_id in enumerate(classes):
        name = name_counted(f"class_{class_id}")
        style.write(plot, 0.08, 0.05 + cell * (row + 0.5), name, va="center")
        colours = [
            style.COLOURS[1] if example.unsure else "black" for example in examples[class_id]
        ]
        if class_id == DOT:  # enlarged, it would pass for a line or a loop
            axes.scatter(range(len(colours)), [row] * len(colours), 4, colours)
        else:
            paths = [_fit(own) + np.array([at, row]) for at, own in enumerate(examples[class_id])]
            axes.add_collection(LineCollection(paths, colors=colours, lw=0.7, capstyle="round"))
    style.write(plot, 0.08, plot.get_figheight() - 0.2, text("plot.gallery"), color="#444444")
    return plot


def _list_parts(series: Sequence[Series]) -> tuple[list[tuple[str, Series]], int]:
    """Give each part's name and its series of all strokes, and how many parts are not shown."""
    totals = [s for s in series if s.measure.name == "strokes_per_drawing" and s.children]
    shown, more = choose_parts(totals)
    return list(zip(spelling.name_parts([s.part for s in shown]), shown, strict=True)), more


def _start(block: float, parts: Sequence[object], more: int) -> Plot:
    plot = Plot(figsize=(style.PAGE_WIDTH, block * len(parts) + 0.2))
    words = [
        text("plot.means", fewest=FEWEST_CHILDREN),
        *[text("plot.more", count=more)] * bool(more),
    ]
    style.write(plot, 0.08, block * len(parts) + 0.02, " ".join(words), color="#444444")
    return plot


def _read_means(
    series: Sequence[Series], part: Series, names: Collection[str], side: str
) -> Floats:
    """Give (names, bands), for the bands of known age."""
    own = {each.measure.name: each.bands for each in series if each.part == part.part}
    starts = [band.start for band in part.bands if band.start is not None]
    means = ({b.start: b.mean.value for b in own.get(f"{name}_{side}", ())} for name in names)
    return np.array([[found.get(start, np.nan) for start in starts] for found in means])


def _shade(axes: Axes, means: Floats, side: str) -> None:
    # By the square root, so that the rarer classes can be told apart too.
    depth = np.sqrt(np.nan_to_num(means) / (np.nan_to_num(means).max() or 1))
    rows, columns = (np.arange(size + 1) - 0.5 for size in means.shape)
    axes.pcolormesh(
        columns, rows, depth, cmap=colormaps["Blues"], vmin=0, vmax=1, ec="white", lw=0.3
    )
    axes.set(ylim=(rows[-1], rows[0]), yticks=[])
    axes.spines[:].set_visible(False)
    for (row, column), mean in np.ndenumerate(means * (100 if side == "share" else 1)):
        if mean > 0 and means.shape[1] <= _MOST_WRITTEN:
            number = spell_number(float(mean), ".1f" if side == "share" or mean >= 10 else ".2f")
            colour = "white" if depth[row, column] > 0.6 else "black"
            axes.text(column, row, number, size=6, color=colour, ha="center", va="center")


def _label_bands(axes: Axes, part: Series, months: int) -> None:
    bands = [band for band in part.bands if band.start is not None]
    labels = [
        f"{spelling.name_band(band.start, months)}\n({len(band.values)})"
        + "*" * (len(band.values) < FEWEST_CHILDREN)
        for band in bands
    ]
    size = 6.5 if sum(max(map(len, label.split())) + 1 for label in labels) < 42 else 5
    every = 1 + len(bands) // (16 if months == 12 else 10)
    axes.set_xticks(range(0, len(bands), every), labels[::every], size=size)
    axes.set_xlabel(
        text("plot.ages_and_children", ages=spelling.name_ages(months)), size=style.LARGE
    )


def _fit(example: Example) -> Floats:
    """Centre a stroke on 0, and scale it to fit a cell."""
    points = np.column_stack([example.x, example.y])
    points = points[:: len(points) // _MOST_POINTS + 1]
    low, high = points.min(axis=0), points.max(axis=0)
    fitted: Floats = (points - (low + high) / 2) * 0.78 / ((high - low).max() or 1)
    return fitted
