"""The pictures of the reports, each as a data address so that a report is one file."""

from base64 import b64encode
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from scribblescope.core.arrays import Ints
from scribblescope.core.plots import Plot
from scribblescope.evaluation.comparison.trials import BASELINE, Trial

BLUE, GREY, RED = "#2563a8", "#8a8f98", "#d1342f"


def new_figure(width: float, height: float) -> Plot:
    return Plot(figsize=(width, height), dpi=110, layout="constrained")


def as_address(figure: Plot) -> str:
    return png_address(figure.to_png())


def png_address(png: bytes) -> str:
    return f"data:image/png;base64,{b64encode(png).decode()}"


def plain_axes(figure: Figure, **settings: Any) -> Any:
    axes = figure.subplots()
    axes.spines[["top", "right"]].set_visible(False)
    axes.set(**settings)
    return axes


def plot_accuracy(trials: Sequence[Trial]) -> Plot:
    figure = new_figure(8, 0.8 + 0.36 * len(trials))
    axes = plain_axes(figure, xlim=(0, 1), xlabel="Accuracy, with its 95% interval")
    values = np.array([trial.metrics.accuracy for trial in trials])
    errors = np.abs(np.transpose([trial.metrics.interval for trial in trials]) - values)
    colours = [GREY if trial.title == BASELINE else BLUE for trial in trials]
    axes.barh(range(len(trials)), values, 0.6, xerr=errors, color=colours, capsize=3)
    axes.set_yticks(range(len(trials)), [trial.title for trial in trials], parse_math=False)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.invert_yaxis()
    return figure


def plot_confusion(confusion: Ints, classes: Ints) -> str:
    side = 2.2 + 0.19 * len(classes)
    figure = new_figure(side, side)
    axes = figure.subplots()
    shares = confusion / np.maximum(confusion.sum(axis=1, keepdims=True), 1)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    for row, column in np.argwhere(confusion):
        colour = "white" if shares[row, column] > 0.55 else "black"
        axes.text(
            column, row, confusion[row, column], ha="center", va="center", size=7, color=colour
        )
    ticks = range(len(classes))
    axes.set(xticks=ticks, yticks=ticks, xticklabels=classes, yticklabels=classes)
    axes.set(xlabel="Answer", ylabel="Label")
    axes.tick_params(labelsize=8)
    return as_address(figure)


def plot_accuracy_by_k(trials: Sequence[Trial]) -> str:
    figure = new_figure(8, 3.4)
    axes = plain_axes(figure, ylim=(0, 1), xlabel="Neighbours (k)", ylabel="Accuracy")
    for trial in trials:
        axes.plot(*zip(*trial.accuracy_by_k.items(), strict=True), marker="o", label=trial.title)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(loc="outside right center", frameon=False, fontsize=9)
    return as_address(figure)
