"""Where the marks lie on a sheet. x runs right and y down, each from 0 to 1 across the sheet."""

from dataclasses import asdict, dataclass

import numpy as np

from scribblescope.core.arrays import Bools
from scribblescope.tables.results import Cells, Column

EDGE = 0.1  # of the sheet's width or height

_CELLS = 50  # along each side
_ROUND = 1.15  # marks whose long spread is under this many times their short one have no slant

PLACEMENT_COLUMNS = (
    Column("covered", float, f"The share of the sheet's {_CELLS} by {_CELLS} cells with a mark."),
    Column("centre_x", float, "The marks' mean place, from 0 at the left to 1 at the right."),
    Column("centre_y", float, "The marks' mean place, from 0 at the top to 1 at the bottom."),
    Column("spread_x", float, "The marks' standard deviation across.", "sheet widths"),
    Column("spread_y", float, "The marks' standard deviation down.", "sheet heights"),
    Column(
        "slant",
        float,
        "The way in which the marks spread furthest: 0 is level, 45 rises to the right, 90 is "
        "upright and 135 falls to the right. Empty if they spread every way alike.",
        "degrees",
    ),
    *(
        Column(f"{side}_half", float, f"The share of the marks in the sheet's {side} half.")
        for side in ("left", "right", "top", "bottom")
    ),
    Column("near_edges", float, "The share of the marks within a tenth of the sheet of an edge."),
)


@dataclass(frozen=True, slots=True)
class Placement:
    """The measures that `PLACEMENT_COLUMNS` describe."""

    covered: float
    centre_x: float
    centre_y: float
    spread_x: float
    spread_y: float
    slant: float | None
    left_half: float
    right_half: float
    top_half: float
    bottom_half: float
    near_edges: float

    def cells(self) -> Cells:
        return asdict(self)


def measure_placement(marks: Bools) -> Placement | None:
    """Measure a whole sheet (rows, columns) that is true where it is marked, or None if nowhere.

    Every marked pixel counts alike. `covered` counts cells, so that it hardly depends on the pen.

    >>> sheet = np.zeros((300, 200), bool)
    >>> sheet[:150, :50] = True
    >>> placement = measure_placement(sheet)
    >>> placement.centre_x, placement.centre_y, placement.slant, placement.left_half
    (0.125, 0.25, 90.0, 1.0)
    """
    pixels = np.argwhere(marks)[:, ::-1]
    if not len(pixels):
        return None
    places = (pixels + 0.5) / marks.shape[::-1]
    cells = min(_CELLS, *marks.shape)
    left, top = (places < 0.5).mean(axis=0)
    measures = (
        len(np.unique((places * cells).astype(int) @ (1, cells))) / cells**2,
        *places.mean(axis=0),
        *places.std(axis=0),
        *(left, 1 - left, top, 1 - top),
        (np.abs(places - 0.5) > 0.5 - EDGE).any(axis=1).mean(),
    )
    names = [column.name for column in PLACEMENT_COLUMNS if column.name != "slant"]
    (short, long), axes = np.linalg.eigh(np.cov(pixels.T, bias=True))
    slant = round(float(np.degrees(np.arctan2(-axes[1, 1], axes[0, 1]))) % 180, 1) % 180
    return Placement(
        slant=slant if long > _ROUND**2 * short else None,
        **{name: round(float(value), 4) for name, value in zip(names, measures, strict=True)},
    )
