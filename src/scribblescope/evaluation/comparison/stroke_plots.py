"""The thesis's pictures of a set of strokes: their lengths, and how DTW sees them."""

from collections.abc import Iterator, Sequence

import numpy as np

from scribblescope.core.arrays import Ints
from scribblescope.evaluation.comparison.plots import (
    BLUE,
    GREY,
    RED,
    as_address,
    new_figure,
    plain_axes,
)
from scribblescope.evaluation.datasets.dataset import Dataset
from scribblescope.ink.geometry import Polyline, to_path
from scribblescope.scribbles.dtw.distances import dtw_matrix, warping_path
from scribblescope.scribbles.methods.thesis import LENGTH, angle_vector, fix_length, normalise

_PER_CLASS, _WITHIN_CLASS = 12, 40


def plot_strokes(data: Dataset) -> Iterator[tuple[str, str]]:
    """Yield (caption, picture)."""
    whole = [normalise(to_path(drawing.strokes[0])) for drawing in data.samples()]
    paths = [fix_length(path, min(len(path), LENGTH)) for path in whole]
    members = [np.flatnonzero(data.labels == label) for label in data.classes]
    yield f"Points per stroke. The thesis pads or cuts each to {LENGTH}.", _lengths(whole)
    shown = [own[:_PER_CLASS] for own in members]
    yield (
        f"DTW distance between angle vectors, for up to {_PER_CLASS} strokes a class. If DTW "
        "separated the classes, dark squares would line the diagonal.",
        _similarity(paths, shown, data.classes),
    )
    longest = int(np.argmax([np.median([len(paths[at]) for at in own]) for own in members]))
    own, name = members[longest], data.class_names[data.classes[longest]]
    yield (
        f"The same within one class, {name}. Light bands are other ways of drawing it.",
        _similarity(paths, [own[:_WITHIN_CLASS]], data.classes[[longest]]),
    )
    yield (
        "Two strokes of that class, and the warping path between their angle vectors.",
        _warping(paths[own[0]], paths[own[1]]),
    )


def _lengths(paths: list[Polyline]) -> str:
    figure = new_figure(8, 3)
    axes = plain_axes(figure, xlabel="Points", ylabel="Strokes")
    top = int(1.2 * LENGTH)
    axes.hist([min(len(path), top) for path in paths], np.arange(0, top + 11, 10), color=BLUE)
    axes.axvline(LENGTH, color=GREY, linestyle="--")
    axes.set_xticks(range(0, top + 1, 100), [*range(0, top, 100), f"{top}+"])
    return as_address(figure)


def _similarity(paths: list[Polyline], members: Sequence[Ints], classes: Ints) -> str:
    angles = [angle_vector(paths[at]) for at in np.concatenate(members)]
    distances = dtw_matrix(angles, angles)
    figure = new_figure(6.2, 5.2)
    axes = figure.subplots()
    image = axes.imshow(distances, cmap="magma", vmax=float(np.percentile(distances, 95)) or 1)
    figure.colorbar(image, label="DTW distance")
    if len(classes) > 1:
        sizes = np.array([len(own) for own in members])
        middles = sizes.cumsum() - sizes / 2 - 0.5
        axes.set(xticks=middles, yticks=middles, xticklabels=classes, yticklabels=classes)
    axes.set(xlabel="Class" if len(classes) > 1 else "Stroke")
    axes.tick_params(labelsize=8)
    return as_address(figure)


def _warping(first: Polyline, second: Polyline) -> str:
    figure = new_figure(9, 3.2)
    *pages, axes = figure.subplots(1, 3)
    for page, path, title in zip(pages, (first, second), ("First", "Second"), strict=True):
        page.plot(path.real, -path.imag, color=BLUE, linewidth=1)
        page.set(aspect="equal", title=title)
        page.set_axis_off()
    table, cells = warping_path(angle_vector(first), angle_vector(second))
    axes.imshow(table, cmap="Greys", origin="lower", aspect="auto")
    axes.plot(cells[:, 1], cells[:, 0], color=RED)
    axes.set(xlabel="Point of the second", ylabel="Point of the first")
    return as_address(figure)
