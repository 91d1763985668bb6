"""SVC tablet files: a count, then two coordinates, time, pen down, azimuth, tilt and pressure."""

import re
from itertools import chain, islice
from typing import IO

import numpy as np

from scribblescope.core.errors import InputError
from scribblescope.core.text import stream_text
from scribblescope.core.wording import say, sayable
from scribblescope.ink.formats.samples import (
    Notes,
    cut_strokes,
    find_changes,
    find_runs,
    find_time_unit,
    runs_up,
    to_milliseconds,
    turn_y_down,
)
from scribblescope.ink.formats.table.cells import Layout, join_blocks, read_blocks
from scribblescope.ink.formats.table.columns import Column
from scribblescope.ink.formats.table.reading import MAX_DRAWING_ROWS
from scribblescope.ink.model import Drawing
from scribblescope.ink.options import ReadOptions
from scribblescope.tables.reading import split_lines

_FIELDS = ("time", "pen down", "azimuth", "tilt", "the pressure")
_ORDER_NOTE = sayable(
    "SVC files do not say which coordinate comes first, and x was assumed; if yours have y "
    "first, vertical and horizontal are swapped: use --svc-order yx"
)


def is_svc(head: bytes) -> bool:
    return bool(
        re.match(rb"\s*\d+[ \t]*[\r\n]\s*([-\d.,eE+]+[ \t]+){6}[-\d.,eE+]+\s", head + b"\n")
    )


@np.errstate(all="ignore")  # a stroke refuses what overflowed
def read_svc(stream: IO[bytes], options: ReadOptions) -> Drawing:
    texts = enumerate(split_lines(stream_text(stream)), 1)
    rows = ((line, cells) for line, text in texts if (cells := text.split(maxsplit=20)))
    line, first = next(rows, (1, [""]))
    counted = len(first) == 1 and first[0].isdecimal()
    fields = (*(options.svc_order or "xy"), *_FIELDS)
    layout = Layout({name: Column(at, name) for at, name in enumerate(fields)}, len(fields), " ")
    body = islice(chain([] if counted else [(line, first)], rows), MAX_DRAWING_ROWS)
    notes: Notes = {} if options.svc_order else {say(_ORDER_NOTE): None}
    blocks = list(read_blocks(body, layout, notes))
    if next(rows, None):
        raise InputError(say("the file has over {limit:,} samples", limit=MAX_DRAWING_ROWS))
    held = sum(len(block["line"]) for block in blocks)
    announced = int(first[0][:20]) if counted else held
    # Some producers count the first line too. With fewer samples than that, the file was cut short.
    if announced > held + 1:
        raise InputError(
            say(
                "the file announces {announced} samples but holds {held}",
                announced=announced,
                held=held,
            ),
            line=line,
        )
    if announced < held:
        notes[say("the file holds more samples than its first line announces; all were read")] = (
            None
        )
    if not blocks:
        return Drawing([])
    samples = join_blocks(blocks)
    down, lines = samples["pen down"], samples["line"]
    if (odd := ~np.isin(down, (0, 1))).any():
        cause = say("the fourth number, pen down, must be 0 or 1")
        raise InputError(cause, line=int(lines[odd.argmax()]))
    runs = find_runs(find_changes(down), down == 1)
    unit = find_time_unit([samples["time"][run] for run in runs], options.time_unit, notes)
    channels = {"x": samples["x"], "y": samples["y"], "pressure": samples["the pressure"]}
    channels["t"] = to_milliseconds(samples["time"], runs, unit)
    if runs_up(options.y_axis, "down", notes):
        turn_y_down(channels)
    return Drawing(list(cut_strokes(channels, lines, runs)), notes=tuple(notes))
