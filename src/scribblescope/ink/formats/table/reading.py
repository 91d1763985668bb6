"""A table's samples into drawings, a chunk at a time."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from scribblescope.core.arrays import Bools, Floats
from scribblescope.core.errors import InputError
from scribblescope.core.wording import say, sayable
from scribblescope.ink.formats import samples as sampling
from scribblescope.ink.formats.samples import cut_strokes, find_changes, find_runs
from scribblescope.ink.formats.table import unknown
from scribblescope.ink.formats.table.cells import CLOCK, Samples, join_blocks, read_blocks
from scribblescope.ink.formats.table.columns import SPLITTING, UNUSED, Column
from scribblescope.ink.formats.table.layout import Body
from scribblescope.ink.formats.table.lifts import Steps, find_lifts
from scribblescope.ink.formats.table.naming import Namer
from scribblescope.ink.formats.table.pen_states import NO_STROKE, find_marks
from scribblescope.ink.model import CHANNELS, Drawing, Units
from scribblescope.ink.options import ReadOptions

MAX_DRAWING_ROWS = 3_000_000
CHUNK_ROWS = 200_000
"""A table of up to this many rows is read or refused whole. A longer one comes in chunks."""

_UNITS: dict[str | None, Units] = {"px": "px", "mm": "mm", "cm": "mm"}
_ON_SCREEN = re.compile(r"(?i)client|offset|page|canvas|screen")  # where y always runs down
_UNNUMBERED_NOTE = sayable(
    "the strokes' labels are not numbers, so strokes are numbered in order from 1"
)
_SHARED_NOTE = sayable("the pen lifts inside a numbered stroke, whose parts share its number")


def read_table(body: Body, options: ReadOptions) -> Iterator[Drawing]:
    """Yield the drawings, each with the notes of the table so far."""
    reader, done = _Reader(body, options), 0
    try:
        for chunk in reader.whole_drawings(
            read_blocks(body.rows, body.layout, body.notes, body.text)
        ):
            yield from reader.read(chunk)
            done = int(chunk["line"][-1])
    except InputError as error:
        if done:
            error.cause = say(
                "{cause} (only the drawings up to line {line} were read)",
                cause=error.cause,
                line=done,
            )
        raise
    if not done:
        raise InputError(say("the table has a header but no points"))


class _Reader:
    """Makes drawings of chunks. The unit of time is settled once, for the whole table."""

    def __init__(self, body: Body, options: ReadOptions) -> None:
        self._body, self._options = body, options
        self._columns, self._notes = body.layout.columns, body.notes
        self._namer = Namer(self._columns)
        self._first_unknown: dict[str, int] = {}
        self._changing: set[str] = set()
        clock = self._columns.get("t") or self._columns.get("dt")
        stated = clock.unit if clock else None
        self._time_unit = "ms" if stated == CLOCK else options.time_unit or stated
        unit = self._columns["x"].unit
        if unit != self._columns["y"].unit:
            raise InputError(say("the x and y columns name different units"))
        self._units, self._scale = _UNITS.get(unit), 10 if unit == "cm" else 1
        known = "down" if _ON_SCREEN.search(self._columns["y"].name) else None
        usual = "up" if body.y_up else "down"
        self._y_up = sampling.runs_up(options.y_axis or known, usual, self._notes)

    def whole_drawings(self, blocks: Iterable[Samples]) -> Iterator[Samples]:
        """Regroup blocks into chunks that end with a drawing. `page` marks each one's first row."""
        held: list[Samples] = []
        rows = latest = 0  # how many rows are held, and where the latest drawing starts among them
        for block in blocks:
            size = len(block["line"])
            block["page"] = self._namer.mark_pages(block)
            block["page"][0] |= not held
            starts = np.flatnonzero(block["page"]).tolist()
            if rows + (starts[0] if starts else size) - latest > MAX_DRAWING_ROWS:
                cause = say(
                    "one drawing has over {limit:,} rows; add a drawing column",
                    limit=MAX_DRAWING_ROWS,
                )
                raise InputError(cause, line=int(block["line"][0]))
            if starts and rows >= CHUNK_ROWS:
                yield join_blocks([*held, {role: own[: starts[0]] for role, own in block.items()}])
                block = {role: own[starts[0] :] for role, own in block.items()}
                held, rows = [], -starts[0]
            held.append(block)
            rows, latest = rows + size, rows + starts[-1] if starts else latest
        if held:
            yield join_blocks(held)

    @np.errstate(all="ignore")  # a stroke refuses what overflowed
    def read(self, samples: Samples) -> list[Drawing]:
        pages = list(self._namer.name(samples))
        runs, channels = self._find_strokes(samples)
        looks = {"colour": samples["colour"]} if "colour" in samples else {}
        if "brush_size" in samples:
            looks["brush_size"] = np.nan_to_num(samples["brush_size"]).clip(0) * self._scale
        if self._y_up:
            sampling.turn_y_down(channels, samples.get("canvas_height", 0) * self._scale)
        numbers = self._number(samples, runs) if "stroke" in samples else None
        strokes = list(cut_strokes(channels, samples["line"], runs, looks, numbers))
        starts, notes = [run.start for run in runs], tuple(self._notes)
        if self._changing:
            unused = [column for key, column in self._columns.items() if key in self._changing]
            notes += (unknown.describe(unused),)
        return [
            Drawing(
                strokes[bisect_left(starts, page.rows.start) : bisect_left(starts, page.rows.stop)],
                name=page.name,
                child=page.child,
                visit=page.visit,
                about=page.about,
                canvas=self._canvas(samples, page.rows.start),
                units=self._units,
                notes=notes,
            )
            for page in pages
        ]

    def _find_strokes(self, samples: Samples) -> tuple[list[slice], dict[str, Floats]]:
        """The rows of each stroke, and the channels in the drawing's units."""
        if self._body.guessed:
            _check_guess(samples, self._columns)
        chosen = any(self._options.columns.get(role, UNUSED) != UNUSED for role in SPLITTING[1:])
        marks = find_marks(
            samples, self._columns, self._notes, chosen=chosen, guessed=self._body.guessed
        )
        channels = self._channels(samples, find_runs(marks.starts, marks.down))
        inside = marks.down & ~marks.starts & ~find_changes(marks.down)
        moves = np.diff(channels["x"] + 1j * channels["y"], prepend=0)
        steps = Steps(moves, channels.get("t"), inside, samples["line"])
        changing = unknown.find_changing(samples, self._first_unknown)
        self._changing |= changing.keys()

        def check_unknown(inside: Bools) -> None:
            known = (samples, changing, self._columns, self._body.labels)
            unknown.check_labels(*known, inside, steps.jumps, marked=marks.marked)

        try:
            lifts = find_lifts(steps, self._options, self._notes, marked=marks.marked)
        except InputError:
            check_unknown(inside)  # a column is the likelier answer
            raise
        check_unknown(inside & ~lifts)
        return find_runs(marks.starts | lifts, marks.down), channels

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
            if fault := sampling.find_stopped_clock(times):
                self._notes[fault] = None
                del channels["t"]
            else:
                self._time_unit = sampling.find_time_unit(times, self._time_unit, self._notes)
                channels["t"] = sampling.to_milliseconds(channels["t"], runs, self._time_unit)
        return channels | {axis: channels[axis] * self._scale for axis in "xy"}

    def _number(self, samples: Samples, runs: list[slice]) -> list[int] | None:
        """Each stroke's own number. Its rows stand together, or two drawings were read as one."""
        page = np.cumsum(samples["page"])
        seen: dict[tuple[int, str], int] = {}
        labels = [samples["stroke"][run.start] for run in runs]
        for index, (run, label) in enumerate(zip(runs, labels, strict=True)):
            line, key = int(samples["line"][run.start]), (page.item(run.start), label)
            if label in NO_STROKE[:-1]:
                raise InputError(say("stroke is empty"), line=line)
            if seen.get(key, index - 1) != index - 1:
                raise self._resumed(samples, label, run.start)
            if key in seen:
                self._notes[say(_SHARED_NOTE)] = None
            seen[key] = index
        parts = [re.fullmatch(r"(\D*)(\d{1,15})", label) for label in labels]
        numbered = [part for part in parts if part]
        if len(numbered) == len(parts) and len({part[1] for part in numbered}) < 2:
            return [int(part[2]) for part in numbered]
        self._notes[say(_UNNUMBERED_NOTE)] = None
        return None

    def _resumed(self, samples: Samples, label: str, row: int) -> InputError:
        suspects = (
            column.handle
            for key, column in self._columns.items()
            if key in self._changing & self._body.labels
            and samples[key][row] not in (0, samples[key][row - 1])
            and samples[key][row + 1 :][:1].tolist() in ([0], [samples[key][row]])
        )
        return InputError(
            say(
                "stroke {label!r} resumes after another one; keep each stroke's rows together, or"
                " name the drawing's or child's column: --columns drawing={column}",
                label=label[:40],
                column=next(suspects, "NAME"),
            ),
            line=int(samples["line"][row]),
        )

    def _canvas(self, samples: Samples, row: int) -> tuple[float, float] | None:
        if not {"canvas_width", "canvas_height"} <= samples.keys():
            return None
        width, height = samples["canvas_width"].item(row), samples["canvas_height"].item(row)
        return (width * self._scale, height * self._scale) if width > 0 and height > 0 else None


def _check_guess(samples: Samples, columns: Mapping[str, Column]) -> None:
    """With no header, a column that counts 1, 2, 3 in long runs may well number the strokes."""
    if samples["x"][0] > 1e8:
        raise InputError(
            say(
                "with no header, the first column would be x, but looks like a time; name the "
                "columns, as in --columns t=1,x=2,y=3"
            )
        )
    for role in [role for role in ("x", "pressure", "dt") if role in samples]:
        values = samples[role]
        rises = np.diff(values)
        if (
            values[0] in (0, 1)
            and np.isin(rises, (0, 1)).all()
            and 0 < 5 * rises.sum() < len(values)
        ):
            place = columns[role].handle
            named = "stroke=1,x=2,y=3" if role == "x" else f"x=1,y=2,stroke={place}"
            raise InputError(
                say(
                    "with no header, it is not clear whether a column numbers the strokes; name "
                    "the columns, as in --columns {named}",
                    named=named,
                )
            )
