"""SVC tablet files: a count, then two coordinates, time, pen down, azimuth, tilt and pressure."""

import re

import numpy as np

from scribblescope.core.errors import InputError
from scribblescope.core.numbers import choose_decimal_mark, parse_numbers
from scribblescope.ink.formats.samples import cut_stroke, find_runs, to_milliseconds
from scribblescope.ink.model import Drawing
from scribblescope.ink.options import ReadOptions

_FIELDS = ("a coordinate", "a coordinate", "time", "pen down", "azimuth", "tilt", "pressure")
_ORDER_NOTE = (
    "SVC files do not say which coordinate comes first, and x was assumed; if yours have y first, "
    "vertical and horizontal are swapped: use --svc-order yx"
)


def is_svc(head: bytes) -> bool:
    return bool(
        re.match(rb"\s*\d+[ \t]*[\r\n]\s*([-\d.,eE+]+[ \t]+){6}[-\d.,eE+]+\s", head + b"\n")
    )


def read_svc(text: str, options: ReadOptions) -> Drawing:
    rows = [(line, row.split()) for line, row in enumerate(text.splitlines(), 1) if row.strip()]
    if rows and len(rows[0][1]) == 1 and rows[0][1][0].isdecimal():
        line, (count,) = rows.pop(0)
        # Some producers count the first line too.
        if len(count) > 12 or not 0 <= int(count) - len(rows) <= 1:
            cause = f"the file announces {count[:20]} samples but holds {len(rows)}"
            raise InputError(cause, line=line)
    for line, cells in rows:
        if len(cells) != len(_FIELDS):
            raise InputError(f"an SVC sample has 7 numbers, not {len(cells)}", line=line)
    lines = [line for line, _ in rows]
    mark = choose_decimal_mark(((line, cell) for line, cells in rows for cell in cells), " ")
    first, second, t, down, _, _, pressure = (
        parse_numbers([cells[index] for _, cells in rows], lines, name, mark)
        for index, name in enumerate(_FIELDS)
    )
    if (odd := ~np.isin(down, (0, 1))).any():
        raise InputError("the fourth number, pen down, must be 0 or 1", line=lines[odd.argmax()])
    runs = [run for run in find_runs(down == 1) if down[run.start]]
    t, notes = to_milliseconds(t, runs, options.time_unit)
    x, y = (second, first) if options.svc_order == "yx" else (first, second)
    channels, numbers = {"x": x, "y": y, "t": t, "pressure": pressure}, np.array(lines)
    return Drawing(
        [cut_stroke(channels, numbers, run) for run in runs],
        notes=(*notes, *([] if options.svc_order else [_ORDER_NOTE])),
    )
