"""`audit`: the labels that the rest of the data contradicts most."""

import io
import os
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from PIL import Image, ImageDraw

from scribblescope.core.arrays import Floats, Ints
from scribblescope.core.errors import InputError
from scribblescope.evaluation.comparison.choosing import as_method
from scribblescope.evaluation.comparison.html import check_folder, write_page
from scribblescope.evaluation.comparison.plots import new_figure, png_address
from scribblescope.evaluation.comparison.trials import (
    Trial,
    check_dataset,
    guard_against_seen,
    list_caveats,
    run_trial,
)
from scribblescope.evaluation.datasets.dataset import Dataset, Example
from scribblescope.ink.dots import sizes_in_dots
from scribblescope.ink.geometry import Paths, extent, to_path
from scribblescope.ink.model import Drawing
from scribblescope.tables.results import Cells, Column, Plotted, ResultList, names_of
from scribblescope.tables.writing import save_csv

if TYPE_CHECKING:
    from scribblescope.core.plots import Plot

USUAL_METHODS = {"scribbles": "knn-dtw-aligned", "figures": "default"}
"""The best that need no PyTorch."""

_MOST_SHOWN = 300
_SIDE = 180


@dataclass(frozen=True)
class Suspect:
    """A sample's label beside the class that a model trained on the other children suggests."""

    rank: int
    sample: str
    label: str
    label_probability: float
    suggestion: str
    suggestion_probability: float
    example: Example = field(repr=False, compare=False)


class Audit(Plotted, ResultList[Suspect]):
    """Every sample, the likeliest to be mislabelled first."""

    columns = (
        Column("rank", int, "1 for the label that is contradicted most."),
        Column("sample", str, "The file, with the stroke or page."),
        Column("label", str, "The class that it was given."),
        Column("label_probability", float, "The method's probability for that class."),
        Column("suggestion", str, "The class that the method finds likeliest."),
        Column("suggestion_probability", float, "Its probability."),
    )

    def __init__(self, suspects: Iterable[Suspect], data: Dataset, trial: Trial) -> None:
        super().__init__(suspects)
        self.data, self.trial = data, trial

    @property
    def notes(self) -> list[str]:
        """What to know before trusting the ranking."""
        return list_caveats(self.data, [self.trial])

    def records(self) -> Iterator[Cells]:
        return ({name: getattr(own, name) for name in names_of(self.columns)} for own in self)

    def plot(self, count: int = 8) -> "Plot":
        """A Matplotlib figure of the first `count` samples, each with its label and suggestion."""
        shown: list[Suspect] = self[:count]
        lines = -(-len(shown) // 4)
        figure = new_figure(10, 2.9 * lines)
        for at, own in enumerate(shown, 1):
            axes = figure.add_subplot(lines, 4, at)
            axes.imshow(_thumbnail(own.example.sample), cmap="gray", vmin=0, vmax=255)
            title = (
                f"Labelled {own.label} ({own.label_probability:.0%})",
                f"Looks like {own.suggestion} ({own.suggestion_probability:.0%})",
            )
            axes.set_title("\n".join(textwrap.fill(line, 36) for line in title), size=8)
            axes.set_xlabel(f"{own.rank}. {own.sample[-40:]}", size=7, parse_math=False)
            axes.set(xticks=[], yticks=[], frame_on=False)
        return figure

    def save(self, folder: str | os.PathLike[str], *, overwrite: bool = False) -> Path:
        """Write audit.csv with every sample, and audit.html with the contradicted ones."""
        check_audit_folder(Path(folder), self.data, overwrite=overwrite)
        save_csv(Path(folder, "audit.csv"), names_of(self.columns), self.rows())
        contradicted = [own for own in self if own.suggestion != own.label]
        return write_page(
            Path(folder, "audit.html"),
            self.data,
            [self.trial],
            cards=[(own, _address(own.example.sample)) for own in contradicted[:_MOST_SHOWN]],
            contradicted=len(contradicted),
        )

    def _brief(self, item: Suspect) -> str:
        return f"{item.sample} ({item.label_probability:.0%} {item.label})"


def audit(data: Dataset, method: Any = None, *, folds: int = 5, seed: int = 0) -> Audit:
    """Rank samples by how strongly a model trained on the other children contradicts their label.

    Args:
        data: From `load_dataset`.
        method: As for `compare`: one of ours by name, or any scikit-learn classifier that gives
            probabilities or scores. The default is the best of ours that needs no PyTorch.
        folds: How many, unless the data has its own.
        seed: For the folds, and for a method given by name.

    Returns:
        A `Suspect` for each sample, the likeliest mistake first. Judge each by eye.

    Example:
        >>> audit(load_dataset("scribbles", "examples/labelled"))[:5].to_pandas()
    """
    check_dataset(data)
    chosen = as_method(data.task, USUAL_METHODS[data.task] if method is None else method, seed=seed)
    title = getattr(chosen, "name", type(chosen).__name__)
    guard_against_seen(data, {title: chosen})
    trial = run_trial(title, chosen, data, data.splits(folds, seed))
    if (chances := trial.probabilities) is None:
        raise InputError(
            f"{title} cannot rank labels: it has no predict_proba or decision_function"
        )
    names = [data.class_names[label] for label in data.classes.tolist()]
    places = np.searchsorted(data.classes, data.labels)
    suspects = (
        Suspect(
            rank,
            data.examples[at].name,
            names[places[at]],
            round(float(chances[at, places[at]]), 4),
            names[chances[at].argmax()],
            round(float(chances[at].max()), 4),
            data.examples[at],
        )
        for rank, at in enumerate(rank_suspects(chances, places).tolist(), 1)
    )
    return Audit(suspects, data, trial)


def rank_suspects(probabilities: Floats, places: Ints) -> Ints:
    """Samples by how many times likelier another class is than their own, worst first."""
    rows = np.arange(len(places))
    others = probabilities.copy()
    others[rows, places] = 0
    # A forest gives many labels no chance at all; those are ranked by their rival.
    odds = (probabilities[rows, places] + 1e-12) / (others.max(axis=1) + 1e-12)
    return np.argsort(odds, kind="stable")


def check_audit_folder(folder: Path, data: Dataset, *, overwrite: bool) -> None:
    check_folder(folder, "audit.html", {"audit": names_of(Audit.columns)}, data, overwrite)


def _address(sample: Any) -> str:
    stream = io.BytesIO()
    _thumbnail(sample).save(stream, "PNG")
    return png_address(stream.getvalue())


def _thumbnail(sample: Any) -> Image.Image:
    if isinstance(sample, Drawing):
        path, side = to_path(sample.strokes[0]), 3 * _SIDE
        middle = complex(path.real.max() + path.real.min(), path.imag.max() + path.imag.min()) / 2
        is_dot = sizes_in_dots([sample], Paths.of([path]))[0] < 1
        path = (path - middle) * (0 if is_dot else 0.88 * side / extent(path)) + side * (0.5 + 0.5j)
        image = Image.new("L", (side, side), "white")
        pen = ImageDraw.Draw(image)
        pen.line(list(zip(path.real, path.imag, strict=True)), width=5, fill=0)
        pen.circle((path[0].real, path[0].imag), 8, fill=0)
    else:
        image = Image.fromarray(sample.picture)
    image.thumbnail((_SIDE, _SIDE))
    return image
