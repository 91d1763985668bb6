"""Strokes and drawings. Coordinates have x to the right and y down; time is in milliseconds."""

import struct
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, fields
from typing import Any, Literal

import numpy as np

from scribblescope.core.arrays import Floats
from scribblescope.core.errors import InputError
from scribblescope.core.wording import say, sayable

Units = Literal["px", "mm"]

CHANNELS = ("x", "y", "t", "pressure", "tilt_x", "tilt_y")
MM_PER_PX = 25.4 / 96  # the CSS pixel
MAX_POINTS = 2_000_000  # over two hours without lifting the pen, at 240 Hz
MAX_VALUE = 1e15  # above any coordinate or epoch time, and far below overflow when squared


@dataclass(frozen=True, slots=True, eq=False)
class Stroke:
    """One pen-down to pen-up. Each channel has a value per point, or is None if not recorded.

    `x` runs right and `y` down, in the drawing's units, and `t` is in milliseconds.
    `pressure` is on the device's own scale, tilts are in degrees, and `brush_size` is in the
    drawing's units. `span` is the time of pen-down and pen-up, for formats that keep only those.
    `number` is the file's own number for the stroke. Lists are accepted and become float arrays.

    Example:
        >>> Stroke([0, 1, 2], [0, 20, 40], t=[0, 16, 32])
        <Stroke of 3 points: x, y, t>
    """

    x: Floats
    y: Floats
    _: KW_ONLY
    t: Floats | None = None
    pressure: Floats | None = None
    tilt_x: Floats | None = None
    tilt_y: Floats | None = None
    brush_size: float | None = None
    colour: str | None = None
    span: tuple[float, float] | None = None
    number: int | None = None

    def __post_init__(self) -> None:
        names, channels = ["x", "y"], [self.x, self.y]
        for name in CHANNELS[2:]:
            if (values := getattr(self, name)) is not None:
                names.append(name)
                channels.append(values)
        try:
            block = np.array(channels, dtype=np.float64)
        except (TypeError, ValueError, OverflowError):
            block = np.empty(0)
        if block.ndim != 2:
            raise InputError(
                say("{names} must be lists of numbers, all of one length", names=", ".join(names))
            )
        if not 0 < block.shape[1] <= MAX_POINTS:
            raise InputError(
                say(
                    "a stroke needs 1 to {limit:,} points, not {found:,}",
                    limit=MAX_POINTS,
                    found=block.shape[1],
                )
            )
        # The place of the largest value, or of a NaN, is found sooner than the value itself.
        if not abs(block.item(np.abs(block).argmax())) < MAX_VALUE:
            channel, point = np.argwhere(~(np.abs(block) < MAX_VALUE))[0]
            value = block[channel, point]
            fault = (
                sayable("{name} of point {point} is too large ({value})")
                if np.isfinite(value)
                else sayable("{name} of point {point} is not a number ({value})")
            )
            raise InputError(say(fault, name=names[channel], point=point + 1, value=value))
        if self.span and not all(abs(time) < MAX_VALUE for time in self.span):
            raise InputError(
                say("the times of pen-down and pen-up must be numbers, not {span}", span=self.span)
            )
        for row, name in enumerate(names):
            object.__setattr__(self, name, block[row])

    def __len__(self) -> int:
        return len(self.x)

    def __repr__(self) -> str:
        channels = ", ".join(name for name in CHANNELS if getattr(self, name) is not None)
        return f"<Stroke of {_count(len(self), 'point')}: {channels}>"

    def _repr_svg_(self) -> str:
        return _preview(Drawing([self]), 120)


_SETTERS = {own.name: getattr(Stroke, own.name).__set__ for own in fields(Stroke)}


def sound_strokes(lists: Sequence[Any]) -> list[Stroke] | None:
    """Make strokes of [xs, ys] or [xs, ys, times], several times as fast as one by one.

    They are converted and checked together. None means that `Stroke` must look at each.
    """
    values: list[float] = []
    try:
        for channels in lists:
            count = len(channels[0])
            if not (1 < len(channels) < 4 and 0 < count <= MAX_POINTS):
                return None
            for channel in channels:
                if len(channel) != count:
                    return None
                values += channel
        block = np.empty(len(values))
        struct.pack_into(f"{len(values)}d", block.data, 0, *values)
    except (TypeError, LookupError, struct.error):
        return None
    if not np.abs(block).max(initial=0) < MAX_VALUE:
        return None
    set_x, set_y, set_t, *others = _SETTERS.values()
    strokes, at = [], 0
    for channels in lists:
        stroke, count = object.__new__(Stroke), len(channels[0])
        set_x(stroke, block[at : (at := at + count)])
        set_y(stroke, block[at : (at := at + count)])
        set_t(stroke, block[at : (at := at + count)] if len(channels) == 3 else None)
        for set_other in others:
            set_other(stroke, None)
        strokes.append(stroke)
    return strokes


@dataclass(frozen=True, slots=True, eq=False)
class Drawing:
    """The strokes on one page, in the order drawn.

    `canvas` is the page's width and height in the same units as the coordinates, and `units` is
    None where the file does not say. `notes` tell the user what a reader had to assume.

    `name` tells the drawing from the others in its `file`. `child` and `visit` are as the file
    gives them, or None. `about` has the file's other labels, such as a task, by their headings.

    Example:
        >>> Drawing([Stroke([0, 1], [0, 20])], child="A7", units="mm")
        <Drawing '1': 1 stroke, child='A7', units='mm'>
    """

    strokes: Sequence[Stroke]
    _: KW_ONLY
    name: str = "1"
    file: str | None = None
    child: str | None = None
    visit: str | None = None
    about: Mapping[str, str] = field(default_factory=dict)
    canvas: tuple[float, float] | None = None
    units: Units | None = None
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "strokes", tuple(self.strokes))
        if self.canvas is not None and not all(0 < side < MAX_VALUE for side in self.canvas):
            raise InputError(
                say(
                    "the canvas needs a positive width and height, not {canvas}", canvas=self.canvas
                )
            )
        if self.units not in (None, "px", "mm"):
            raise InputError(f"units must be 'px', 'mm' or None, not {self.units!r}")

    @property
    def numbers(self) -> list[int]:
        """Each stroke's number: the file's own, which may start at 0 or skip, or else from 1."""
        own = [stroke.number for stroke in self.strokes if stroke.number is not None]
        return own if len(own) == len(self.strokes) else list(range(1, len(self.strokes) + 1))

    def __repr__(self) -> str:
        known = [name for name in ("file", "child", "visit", "units") if getattr(self, name)]
        parts = [_count(len(self.strokes), "stroke")]
        parts += [f"{name}={getattr(self, name)!r}" for name in known]
        parts += [_count(len(self.notes), "note")] if self.notes else []
        return f"<Drawing {self.name!r}: {', '.join(parts)}>"

    def _repr_svg_(self) -> str:
        return _preview(self, 300)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _preview(drawing: Drawing, side: int) -> str:
    from scribblescope.ink.formats.svg.writing import write_preview

    return write_preview(drawing, side)
