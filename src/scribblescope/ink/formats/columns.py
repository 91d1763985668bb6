"""Which column of a table holds what."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from scribblescope.core.errors import InputError
from scribblescope.core.tables import column_key

_COORDINATE = "{0} pos{0} {0}pos {0}position position{0} {0}coord {0}coordinate coord{0} point{0}"
_COORDINATE += " pen{0} spline{0} offset{0} client{0} sensor{0}"
_NAMES = {
    "x": _COORDINATE.format("x"),
    "y": _COORDINATE.format("y"),
    "t": "t time seconds milliseconds ms elapsed elapsedtime timestamp sensortimestamp utctimestamp",
    "dt": "dt deltat deltatime timedelta",
    "pressure": "pressure p force f penpressure sensorpressure normalpressure",
    "tilt_x": "tiltx xtilt",
    "tilt_y": "tilty ytilt",
    "pen_down": "pendown down isdown penstatus penstate pen contact touching onsurface button"
    " buttons buttonstatus isdrawing",
    "pen_up": "penup inair",
    "stroke": "stroke strokeid strokeno strokenumber strokenum strokeindex strokeidx linenumber"
    " traceid trace idx",
    "drawing": "drawing drawingid drawingno drawingnumber keyid trial trialid trialindex page",
    "child": "child childid participant participantid subject subjectid",
    "brush_size": "brushsize brushwidth linewidth",
    "colour": "colour color",
    "canvas_width": "canvaswidth",
    "canvas_height": "canvasheight",
}
ROLES = tuple(_NAMES)

_LENGTH_UNITS = {"px": "px", "pixels": "px", "mm": "mm", "cm": "cm"}
_TIME_UNITS = {"ms": "ms", "msec": "ms", "milliseconds": "ms", "s": "s", "sec": "s"}
_TIME_UNITS |= {"seconds": "s", "us": "us", "μs": "us", "microseconds": "us", "ns": "ns"}


@dataclass(frozen=True)
class Column:
    index: int
    name: str
    unit: str | None = None


def match_columns(header: list[str], chosen: Mapping[str, str]) -> dict[str, Column]:
    """Find each role's column: the one the user chose, or else the one with a usual name."""
    found = {}
    for role, name in chosen.items():
        if role not in ROLES:
            raise InputError(f"{role!r} is not a role for a column; use {', '.join(ROLES)}")
        matches = [i for i, cell in enumerate(header) if column_key(cell) == column_key(name)]
        if not matches and name.isdecimal() and 0 < int(name) <= len(header):
            matches = [int(name) - 1]
        if matches:
            found[role] = _read_name(matches[0], header[matches[0]], role)[1]
    free = [pair for pair in enumerate(header) if pair[0] not in {c.index for c in found.values()}]
    for role, names in _NAMES.items():
        if role in chosen:
            continue
        named = [_read_name(index, cell, role) for index, cell in free]
        for usual in names.split():
            if columns := [column for key, column in named if key == usual]:
                if len(columns) > 1 and columns[0].unit == columns[1].unit:
                    raise InputError(f"two columns are named {columns[0].name!r}; rename one")
                found[role] = columns[0]
                break
    return found


def _read_name(index: int, name: str, role: str) -> tuple[str, Column]:
    """Split a name such as 'X (mm)' or 'time_ms' into its key and its unit."""
    units = {"x": _LENGTH_UNITS, "y": _LENGTH_UNITS, "t": _TIME_UNITS, "dt": _TIME_UNITS}.get(role)
    words = [column_key(word) for word in re.split(r"[\W_]+|(?<=[a-z])(?=[A-Z])", name) if word]
    if units and words and words[-1] in units:
        return "".join(words[:-1]) or words[-1], Column(index, name, units[words[-1]])
    return column_key(re.sub(r"[(\[][^(\[]*[)\]]$", "", name)), Column(index, name)
