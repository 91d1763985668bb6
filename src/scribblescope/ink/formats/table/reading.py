"""Tables of samples: one stroke with no header, or any number under named columns."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator

import numpy as np

from scribblescope.core.arrays import Bools, Floats
from scribblescope.core.errors import InputError
from scribblescope.ink.formats.samples import (
    cut_strokes,
    find_changes,
    find_runs,
    find_time_unit,
    to_milliseconds,
)
from scribblescope.ink.formats.table.cells import CLOCK, Samples, join_blocks, read_blocks
from scribblescope.ink.formats.table.layout import Body, find_body
from scribblescope.ink.formats.table.pen_states import SPLITTING, find_strokes
from scribblescope.ink.model import CHANNELS, Drawing, Units
from scribblescope.ink.options import ReadOptions
from scribblescope.tables.reading import Table

MAX_DRAWING_ROWS = 3_000_000
CHUNK_ROWS = 200_000
"""A table of up to this many rows is read or refused whole. A longer one comes in chunks."""

_LIFT_MS = 300
_ONE_STROKE_NOTE = (
    "no column tells strokes apart, so each drawing is one stroke; if one does, name it with "
    "--columns stroke=NAME or pen_down=NAME"
)
_NAMING = ("child", "session", "drawing")
_UNITS: dict[str | None, Units] = {"px": "px", "mm": "mm", "cm": "mm"}


def read_table(table: Table, options: ReadOptions) -> Iterator[Drawing]:
    body = find_body(table, options.columns)
    reader, done = _Reader(body, options), 0
    try:
        for chunk in _whole_drawings(read_blocks(body.rows, body.layout, table.text)):
            yield from reader.read(chunk)
            done = int(chunk["line"][-1])
    except InputError as error:
        error.cause += f" (only the drawings up to line {done} were read)" if done else ""
        raise
    if not done:
        raise InputError("the table has a header but no points")


def _whole_drawings(blocks: Iterable[Samples]) -> Iterator[Samples]:
    """Regroup blocks into chunks that end with a drawing. `page` marks each drawing's first row."""
    held: list[Samples] = []
    rows = latest = 0  # how many rows are held, and where the latest drawing starts among them
    above: dict[str, str] = {}
    for block in blocks:
        size = len(block["line"])
        block["page"] = np.arange(size) == (-1 if held else 0)
        for role in block.keys() & _NAMING:
            # An empty cell repeats the one above, as a merged cell does.
            labels = np.append(np.array([above.get(role, "")], dtype=object), block[role])
            labels = labels[np.maximum.accumulate(np.where(labels != "", np.arange(size + 1), 0))]
            block["page"] |= find_changes(labels)[1:]
            block[role], above[role] = labels[1:], labels[-1]
        starts = np.flatnonzero(block["page"]).tolist()
        if rows + (starts[0] if starts else size) - latest > MAX_DRAWING_ROWS:
            cause = f"one drawing has over {MAX_DRAWING_ROWS:,} rows; add a drawing column"
            raise InputError(cause, line=int(block["line"][0]))
        if starts and rows >= CHUNK_ROWS:
            yield join_blocks([*held, {role: own[: starts[0]] for role, own in block.items()}])
            block = {role: own[starts[0] :] for role, own in block.items()}
            held, rows = [], -starts[0]
        held.append(block)
        rows, latest = rows + size, rows + starts[-1] if starts else latest
    if held:
        yield join_blocks(held)


class _Reader:
    """Makes drawings of chunks. The unit of time is settled once, for the whole table."""

    def __init__(self, body: Body, options: ReadOptions) -> None:
        self._body, self._columns = body, body.layout.columns
        self._notes = dict.fromkeys(body.notes)
        self._count = 0
        clock = self._columns.get("t") or self._columns.get("dt")
        stated = clock.unit if clock else None
        self._time_unit = "ms" if stated == CLOCK else options.time_unit or stated
        unit = self._columns["x"].unit
        if unit != self._columns["y"].unit:
            raise InputError("the x and y columns name different units")
        self._units, self._scale = _UNITS.get(unit), 10 if unit == "cm" else 1

    @np.errstate(all="ignore")  # a stroke refuses what overflowed
    def read(self, samples: Samples) -> list[Drawing]:
        pages = runs = find_runs(samples["page"])
        if not self._body.one_stroke:
            runs, notes = find_strokes(samples, samples["page"], self._columns)
            self._notes |= dict.fromkeys(notes)
        looks = {"colour": samples["colour"]} if "colour" in samples else {}
        if "brush_size" in samples:
            looks["brush_size"] = np.nan_to_num(samples["brush_size"]).clip(0) * self._scale
        channels = self._channels(samples, runs)
        if runs == pages and self._may_hide_lifts(channels, samples["page"]):
            self._notes[_ONE_STROKE_NOTE] = None
        strokes = list(cut_strokes(channels, samples["line"], runs, looks))
        starts = [run.start for run in runs]
        return [
            Drawing(
                strokes[bisect_left(starts, page.start) : bisect_left(starts, page.stop)],
                name=name,
                child=samples["child"][page.start] or None if "child" in samples else None,
                visit=samples["session"][page.start] or None if "session" in samples else None,
                canvas=self._canvas(samples, page.start),
                units=self._units,
                notes=tuple(self._notes),
            )
            for name, page in self._name(samples, pages).items()
        ]

    def _channels(self, samples: Samples, runs: list[slice]) -> dict[str, Floats]:
        channels = {name: samples[name] for name in CHANNELS if name in samples}
        if "pressure" in channels and not np.nan_to_num(channels["pressure"]).any():
            del channels["pressure"]
        if "t" not in channels and "dt" in samples and not np.isnan(samples["dt"]).all():
            gaps = np.isnan(samples["dt"]) & ~samples["page"]
            gaps[[run.start for run in runs]] = False  # a first point has none before it
            channels["t"] = np.where(gaps, np.nan, np.nancumsum(samples["dt"]))
        if "t" in channels:
            times = [channels["t"][run] for run in runs]
            self._time_unit, notes = find_time_unit(times, self._time_unit)
            self._notes |= dict.fromkeys(notes)
            channels["t"] = to_milliseconds(channels["t"], runs, self._time_unit)
        return channels | {axis: channels[axis] * self._scale for axis in "xy"}

    def _may_hide_lifts(self, channels: dict[str, Floats], pages: Bools) -> bool:
        """Whether a table that marks no strokes has an unknown column, or a gap in its times."""
        if self._body.one_stroke or self._columns.keys() & SPLITTING:
            return False
        gaps = np.diff(channels["t"])[~pages[1:]] > _LIFT_MS if "t" in channels else False
        return self._body.unknown_columns or bool(np.any(gaps))

    def _name(self, samples: Samples, pages: list[slice]) -> dict[str, slice]:
        named: dict[str, slice] = {}
        for page in pages:
            self._count += 1
            labels = [samples[role][page.start] for role in _NAMING if role in samples]
            name = "/".join(filter(None, labels)) or str(self._count)
            if named.setdefault(name, page) != page:
                raise InputError(
                    f"drawing {name[:40]!r} resumes after another one; keep each drawing's rows "
                    "together, or name a column that tells them apart with --columns session=NAME",
                    line=int(samples["line"][page.start]),
                )
        return named

    def _canvas(self, samples: Samples, row: int) -> tuple[float, float] | None:
        if not {"canvas_width", "canvas_height"} <= samples.keys():
            return None
        width, height = samples["canvas_width"].item(row), samples["canvas_height"].item(row)
        return (width * self._scale, height * self._scale) if width > 0 and height > 0 else None
