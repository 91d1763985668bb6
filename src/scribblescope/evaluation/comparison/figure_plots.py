"""The Counting Key-Points paper's picture and table."""

from collections.abc import Iterator

import numpy as np

from scribblescope.evaluation.comparison.plots import RED, as_address, new_figure
from scribblescope.evaluation.datasets.dataset import Dataset
from scribblescope.figures.methods.ckp import SIZE, CountingKeyPoints
from scribblescope.tables.writing import Row


def plot_key_points(method: CountingKeyPoints, data: Dataset) -> str:
    figure = new_figure(1.5 * len(data.classes) + 0.5, 3.9)
    for axes, label in zip(figure.subplots(1, len(data.classes)), data.classes, strict=True):
        (sample,) = data.samples(np.flatnonzero(data.labels == label)[:1])
        places = method.key_points(sample)[0]
        axes.imshow(sample.resized(*SIZE), cmap="gray", vmin=0, vmax=255)
        axes.scatter(*places.T, s=12, facecolors="none", edgecolors=RED, linewidths=0.5)
        axes.set_title(f"{data.class_names[label]}\n{len(places)} points", size=9)
        axes.set_axis_off()
    return as_address(figure)


def count_table(method: CountingKeyPoints, data: Dataset) -> Iterator[Row]:
    state = method.state_
    limits = [*state["limits"].tolist(), None]
    for place, label in enumerate(method.classes_):
        spread = (round(float(state[name][place]), 1) for name in ("means", "deviations"))
        yield (data.class_names[label], *spread, limits[place])
