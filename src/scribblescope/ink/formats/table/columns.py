"""Which column of a table holds what."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from scribblescope.core.errors import InputError
from scribblescope.tables.children import CHILD_HEADINGS, VAGUE_HEADINGS
from scribblescope.tables.reading import MAX_COLUMNS, column_key

_COORDINATE = "{0} pos{0} {0}pos {0}position position{0} {0}coord {0}coordinate coord{0} point{0}"
_COORDINATE += " coordinate{0} {0}koordinate pen{0} spline{0} canvas{0} offset{0} client{0} page{0}"
_COORDINATE += " sensor{0} mouse{0} touch{0} location{0} {0}axis"
_NAMES = {
    "x": _COORDINATE.format("x"),
    "y": _COORDINATE.format("y"),
    "t": "t time seconds milliseconds ms elapsed elapsedtime timeelapsed timestamp sensortimestamp"
    " utctimestamp zeit temps tiempo tempo tijd",
    "dt": "dt deltat deltatime timedelta",
    "pressure": "pressure penpressure sensorpressure normalpressure force p f"
    " druck pression presión pressione druk",
    "tilt_x": "tiltx xtilt",
    "tilt_y": "tilty ytilt",
    "pen_down": "pendown ispendown down isdown penstatus penstate isdrawing contact incontact"
    " touching onsurface buttons buttonstatus buttonstate button pen",
    "pen_up": "penup ispenup inair",
    "event": "event eventtype action phase type state status",
    "stroke": "stroke strokeid strokeno strokenr strokenumber strokenum strokeindex strokeidx"
    " strokecount linenumber lineid traceid trace pathid idx",
    "drawing": "drawing drawingid drawingno drawingnumber drawingname keyid trial trialid trialno"
    " trialnumber trialindex page",
    "session": "session sessionid visit",
    "child": " ".join(key for key in CHILD_HEADINGS if key not in VAGUE_HEADINGS),
    "brush_size": "brushsize brushwidth linewidth strokewidth",
    "colour": "colour color strokecolour strokecolor",
    "canvas_width": "canvaswidth",
    "canvas_height": "canvasheight",
}
ROLES = tuple(_NAMES)
UNUSED = "-"
"""Given as a role's column, this leaves the role without one."""

_LENGTH_UNITS = {"px": "px", "pixel": "px", "pixels": "px", "mm": "mm", "cm": "cm"}
_TIME_UNITS = {"ms": "ms", "msec": "ms", "milliseconds": "ms", "s": "s", "sec": "s"}
_TIME_UNITS |= {"seconds": "s", "us": "us", "μs": "us", "microseconds": "us", "ns": "ns"}
_UNITS = {"x": _LENGTH_UNITS, "y": _LENGTH_UNITS, "t": _TIME_UNITS, "dt": _TIME_UNITS}


@dataclass(frozen=True)
class Column:
    index: int
    name: str
    unit: str | None = None


def parse_columns(text: str) -> dict[str, str]:
    """Read 'x=PosX,y=PosY,remark=-' as `ReadOptions.columns`."""
    pairs = [part.partition("=") for part in text.split(",") if part.strip()]
    columns = {role.strip().lower(): name.strip() for role, _, name in pairs}
    if not all(name == UNUSED or (role in ROLES and name) for role, name in columns.items()):
        raise InputError(f"write ROLE=NAME,... with roles from: {', '.join(ROLES)}")
    return columns


def match_columns(header: list[str], chosen: Mapping[str, str]) -> dict[str, Column]:
    """Find each role's column: the one the user chose, or else the one with a usual name."""
    found = {}
    for role, name in chosen.items():
        if role not in ROLES:
            raise InputError(f"{role!r} is not a role for a column; use {', '.join(ROLES)}")
        if name == UNUSED:
            continue
        matches = [i for i, cell in enumerate(header) if column_key(cell) == column_key(name)]
        if not matches and name.isdecimal() and 0 < int(name) <= len(header):
            matches = [int(name) - 1]
        if matches:
            found[role] = _read_name(matches[0], header[matches[0]], role)[1]
    taken = {column.index for column in found.values()}
    free = [(at, cell) for at, cell in enumerate(header) if at not in taken and _is_name(cell)]
    for role, names in _NAMES.items():
        if role in chosen:
            continue
        named: dict[str, list[Column]] = {}
        for at, cell in free:
            key, column = _read_name(at, cell, role)
            named.setdefault(key, []).append(column)
        for usual in names.split():
            if columns := named.get(usual):
                if len(columns) > 1 and columns[0].unit == columns[1].unit:
                    raise InputError(f"two columns are named {columns[0].name!r}; rename one")
                found[role] = columns[0]
                break
    return found


def _is_name(cell: str) -> bool:
    return bool(cell) and not cell[0].isdigit()


def _read_name(index: int, name: str, role: str) -> tuple[str, Column]:
    """Split a name such as 'X (mm)' or 'time_ms' into its key and its unit."""
    units = _UNITS.get(role)
    key, words = _split_name(name[:100])
    if units and words and words[-1] in units:
        stem = "".join(word for word in words[:-1] if word != "in")
        return stem or words[-1], Column(index, name, units[words[-1]])
    return key, Column(index, name)


@lru_cache(maxsize=MAX_COLUMNS)
def _split_name(name: str) -> tuple[str, list[str]]:
    """A name's key without what follows in brackets, and the keys of all its words."""
    words = [column_key(word) for word in re.split(r"[\W_]+|(?<=[a-z])(?=[A-Z])", name) if word]
    return column_key(re.sub(r"[(\[][^(\[]*[)\]]$", "", name)), words
