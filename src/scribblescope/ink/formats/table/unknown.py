"""Columns that have no role. One of them may be what keeps strokes or children apart."""

import re
from collections.abc import Collection, Mapping

import numpy as np

from scribblescope.core.arrays import Bools
from scribblescope.core.errors import InputError
from scribblescope.core.wording import say
from scribblescope.ink.formats.samples import fill_down, find_changes
from scribblescope.ink.formats.table.cells import UNKNOWN, Samples
from scribblescope.ink.formats.table.columns import UNUSED, Column
from scribblescope.tables.reading import column_key

_SENSOR = re.compile(
    r"^z$|azimuth|altitude|elevation|tilt|twist|rotation|orientation|angle|inclination|dist"
    r"|width|height|size|radius|major|minor|area|speed|veloc|accel|press|force|opacity|battery"
    r"|time|second|minute|hour|frame|sample"
)
_SHORTEST_RUN = 3  # on average; a column that changes more often counts samples, not strokes
_MOST_NAMED = 12


def may_be_label(name: str, cells: list[str]) -> bool:
    """Whether a column's heading and first cells leave open that it names strokes or children."""
    fractions = any(re.fullmatch(r"[-+]?\d*[.,]0*[1-9]\d*", cell[:40]) for cell in cells)
    return not fractions and not _SENSOR.search(column_key(name[:100]))


def find_changing(samples: Samples, first: dict[str, int]) -> dict[str, Bools]:
    """Where each unknown column changes, for those that do. An empty cell repeats the one above.

    `first` remembers each column's first value from one chunk of a table to the next.
    """
    changing = {}
    for key in (key for key in samples if key.startswith(UNKNOWN)):
        values = fill_down(samples[key], samples[key] != 0)
        if (values != first.setdefault(key, values.item(0))).any():
            changing[key] = find_changes(values)
            changing[key][0] = False
    return changing


def describe(columns: list[Column]) -> str:
    titles = ", ".join(column.title for column in columns[:_MOST_NAMED])
    if len(columns) > _MOST_NAMED:
        titles = say("{titles} and {more} more", titles=titles, more=len(columns) - _MOST_NAMED)
    return say(
        "these columns change within the file and were not used: {titles}; if one tells "
        "strokes, drawings or children apart, --columns can say so",
        titles=titles,
    )


def check_labels(
    samples: Samples,
    changing: Mapping[str, Bools],
    columns: Mapping[str, Column],
    labels: Collection[str],
    inside: Bools,
    jumps: Bools,
    *,
    marked: bool,
) -> None:
    """Refuse a table in which an unknown column would cut a stroke, were it a label.

    `inside` holds for the rows that continue a stroke, and `jumps` where the position leaps.
    A label never comes back to a value, and a pen's state has two. If strokes are `marked` in
    another way, the position must leap too, or the column must change no less than they do.
    """
    for key, changes in changing.items():
        cuts, runs = changes & inside, np.count_nonzero(changes) + 1
        if key not in labels or not cuts.any() or _SHORTEST_RUN * runs > len(changes):
            continue
        values = np.count_nonzero(np.unique(samples[key]))
        if marked:
            doubtful = values == runs and ((cuts & jumps).any() or cuts.sum() == runs - 1)
        else:
            doubtful = values in (runs, 2) or (cuts <= jumps).all()
        if doubtful:
            column = columns[key]
            raise InputError(
                say(
                    "column {title} changes in the middle of a stroke. If it tells strokes or "
                    "children apart, add --columns stroke={handle} (or pen_down=, stroke_end=, "
                    "drawing=, child=); if not, add --columns {handle}={unused}",
                    title=column.title,
                    handle=column.handle,
                    unused=UNUSED,
                ),
                line=int(samples["line"][cuts.argmax()]),
            )
