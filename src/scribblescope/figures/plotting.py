"""A picture of one score: the drawing, the items passed and where each was seen."""

import textwrap
from collections import defaultdict

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from scribblescope.core.plots import Plot
from scribblescope.figures.evidence import Point
from scribblescope.figures.goodenough import ITEMS, LIMITS
from scribblescope.figures.result import FigureScore

_PASSED, _DOUBTFUL, _FAILED, _UNLEARNED = "#14663c", "#a35400", "#7b808a", "#5b3fa8"
_ROWS = 26


def plot_score(result: FigureScore, title: str) -> Plot:
    figure = Plot(figsize=(12, 7.4), dpi=100)
    figure.text(0.02, 0.965, title, size=11, color="#444444", parse_math=False)
    figure.text(0.02, 0.92, _headline(result), size=16, weight="bold")
    age = result.describe_age()
    note = f"Age equivalent {age}" if age else result.reason[:1].upper() + result.reason[1:]
    figure.text(0.02, 0.905, textwrap.fill(note, 140), size=11, va="top")
    axes = figure.add_axes((0.01, 0.1, 0.56, 0.75))
    height, width = result.picture.shape[:2]
    axes.imshow(result.picture, extent=(0, 1, 1, 0), aspect=height / width)
    margin = 0.22 * max(height / width, 1)
    axes.set(xlim=(-margin, 1 + margin), ylim=(1.03, -0.03))
    axes.set_axis_off()
    _point_at_evidence(axes, result)
    if result.items:
        _list_items(figure, result)
    figure.text(0.02, 0.02, f"{LIMITS[0]}\n{LIMITS[-1]}", size=9, color="#555555")
    figure.text(0.98, 0.02, f"Model {result.model_version}", size=8, color=_FAILED, ha="right")
    return figure


def _headline(result: FigureScore) -> str:
    if result.status == "blank":
        return "Blank page"
    opening = {"review": "Needs review: score", "not_a_person": "Not a person: score"}
    reach = f"90% range {result.score_low} to {result.score_high}"
    return f"{opening.get(result.status, 'Score')} {result.score} ({reach})"


def _point_at_evidence(axes: Axes, result: FigureScore) -> None:
    """Write the codes down both margins, level with their places as far as room allows."""
    codes: dict[Point, list[str]] = defaultdict(list)
    for code in result.passed:
        if point := result.evidence.get(code):
            codes[point].append(code)
    across = sorted(codes)
    for edge, points in ((0, across[: len(across) // 2]), (1, across[len(across) // 2 :])):
        points.sort(key=lambda point: point[1])
        room = 0.075 * np.arange(len(points))
        levels = np.maximum.accumulate(np.array([y for _, y in points]) - room)
        for point, level in zip(points, np.minimum(levels, 1 - room[-1:]) + room, strict=True):
            axes.annotate(
                textwrap.fill(" ".join(codes[point]), 11),
                point,
                (edge, level),
                ha="left" if edge else "right",
                va="center",
                size=9.5,
                color=_PASSED,
                weight="bold",
                arrowprops={
                    "arrowstyle": "-",
                    "color": _PASSED,
                    "alpha": 0.55,
                    "relpos": (1 - edge, 0.5),
                },
            )
            axes.plot(*point, "o", ms=8, mec="white", color="#1fa05f", alpha=0.85)


def _list_items(figure: Figure, result: FigureScore) -> None:
    for index, item in enumerate(ITEMS):
        chance = result.items[item.code]
        passed = item.code in result.passed
        sign, colour = ("✓", _PASSED) if passed else ("", _FAILED)
        if item.code in result.items_to_check:
            sign, colour = f"{sign}?", _DOUBTFUL
        elif item.code in result.needs_eye:
            sign, colour = f"{sign}*", _UNLEARNED
        x, y = 0.585 + 0.208 * (index // _ROWS), 0.825 - 0.028 * (index % _ROWS)
        for offset, text, side in (
            (0, sign, "left"),
            (0.018, f"{item.code} {item.name}", "left"),
            (0.195, f"{min(chance, 0.99):.0%}", "right"),
        ):
            weight = "bold" if passed else "normal"
            figure.text(x + offset, y, text, size=8.5, color=colour, ha=side, weight=weight)
    key = "✓ likely passed    ? for a person to check    * too rare for the model to learn"
    figure.text(0.585, 0.085, f"{key}\nThe score adds up the chances.", size=9, va="top")
