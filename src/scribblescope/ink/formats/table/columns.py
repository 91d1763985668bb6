"""Which column of a table holds what."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from scribblescope.core.errors import InputError
from scribblescope.core.wording import say
from scribblescope.tables.children import (
    CHILD_HEADINGS,
    FIRST_NAME_HEADINGS,
    LAST_NAME_HEADINGS,
    VAGUE_HEADINGS,
)
from scribblescope.tables.reading import MAX_COLUMNS, column_key

_COORDINATE = "{0} pos{0} {0}pos {0}position position{0} {0}coord {0}coordinate coord{0} point{0}"
_COORDINATE += " coordinate{0} {0}koordinate pen{0} spline{0} canvas{0} offset{0} client{0} page{0}"
_COORDINATE += " sensor{0} mouse{0} touch{0} location{0} screen{0} {0}axis {0}s"
_CHILD = [*CHILD_HEADINGS[: -len(VAGUE_HEADINGS)], *FIRST_NAME_HEADINGS[:-1], *VAGUE_HEADINGS]
_NAMES = {
    "x": _COORDINATE.format("x"),
    "y": _COORDINATE.format("y"),
    "t": "t time seconds milliseconds ms elapsed elapsedtime timeelapsed timestamp sensortimestamp"
    " utctimestamp timeoffset eventtime sampletime reltime relativetime times timestamps ts millis"
    " zeit temps tiempo tempo tijd",
    "dt": "dt deltat deltatime timedelta",
    "pressure": "pressure penpressure sensorpressure normalpressure force p f pressures"
    " druck pression presión pressione druk",
    "tilt_x": "tiltx xtilt",
    "tilt_y": "tilty ytilt",
    "pen_down": "pendown ispendown down isdown penstatus penstate isdrawing contact incontact"
    " touching onsurface buttons buttonstatus buttonstate leftbutton button pen",
    "pen_up": "penup ispenup inair penlift",
    "stroke_start": "strokestart newstroke isnewstroke startofstroke",
    "stroke_end": "strokeend endofstroke endstroke eos",
    "event": "event eventtype action phase touchphase type state status",
    "stroke": "stroke strokeid strokeno strokenr strokenumber strokenum strokeindex strokeidx"
    " strokecount linenumber lineid traceid trace pathid idx",
    "drawing": "drawing drawingid drawingno drawingnumber drawingname keyid trial trialid trialno"
    " trialnumber trialindex page trialsthisn thisn",
    "session": "session sessionid visit visitid visitno visitnumber sessionno sessionnumber",
    "child": " ".join(_CHILD),
    "brush_size": "brushsize brushwidth linewidth strokewidth",
    "colour": "colour color strokecolour strokecolor pencolor",
    "canvas_width": "canvaswidth",
    "canvas_height": "canvasheight",
}
ROLES = tuple(_NAMES)

NAMING = ("child", "session", "drawing")
"""The roles that tell drawings apart."""

SPLITTING = ("stroke", "pen_down", "pen_up", "stroke_start", "stroke_end", "event")
"""The roles whose only job is to tell strokes apart."""

PART = "part"
"""The role of the column that we add to say which list of points a row came from."""

UNUSED = "-"
"""Given as a role's column, this leaves the role without one; given for a column, it is ignored."""

# These tell drawings apart too, but are part of a drawing's name only where that needs them.
_FURTHER = {
    "child": " ".join(LAST_NAME_HEADINGS[:-1]),
    "session": "wave round timepoint occasion date visitdate sessiondate testdate ses"
    " ronda sesión sessão séance fecha",
    "drawing": "task taskid taskname block attempt repetition file filename sheet testid"
    " prompt tarea tarefa tâche",
}
_LENGTH_UNITS = {"px": "px", "pixel": "px", "pixels": "px", "mm": "mm", "cm": "cm"}
_TIME_UNITS = {"ms": "ms", "msec": "ms", "milliseconds": "ms", "s": "s", "sec": "s"}
_TIME_UNITS |= {"seconds": "s", "us": "us", "μs": "us", "microseconds": "us", "ns": "ns"}
_UNITS = {"x": _LENGTH_UNITS, "y": _LENGTH_UNITS, "t": _TIME_UNITS, "dt": _TIME_UNITS}


@dataclass(frozen=True)
class Column:
    index: int
    name: str
    unit: str | None = None

    @property
    def title(self) -> str:
        """How a message names the column."""
        return repr(self.name[:40]) if self.name else str(self.index + 1)

    @property
    def handle(self) -> str:
        """How --columns names the column."""
        plain = re.fullmatch(r"[^\W\d][\w.]{0,39}", self.name) and self.name.lower() not in ROLES
        return self.name if plain else str(self.index + 1)


def parse_columns(text: str) -> dict[str, str]:
    """Read 'x=PosX,y=PosY,remark=-' as `ReadOptions.columns`."""
    pairs = [part.partition("=") for part in text.split(",") if part.strip()]
    columns = {role.strip().lower(): name.strip() for role, _, name in pairs}
    if not all(name == UNUSED or (role in ROLES and name) for role, name in columns.items()):
        raise InputError(
            say("write ROLE=NAME,... with roles from: {roles}", roles=", ".join(ROLES))
        )
    return columns


def match_columns(header: list[str], chosen: Mapping[str, str]) -> dict[str, Column]:
    """Find each role's column: the one the user chose, or else the one with a usual name.

    A column that the user left out has its key from `chosen`, after `UNUSED`.
    """
    found = {}
    for role, name in chosen.items():
        if role not in ROLES and name != UNUSED:
            raise InputError(
                say(
                    "{role!r} is not a role for a column; use {roles}",
                    role=role,
                    roles=", ".join(ROLES),
                )
            )
        if role not in ROLES and (at := _find(header, role)) is not None:
            found[UNUSED + role] = Column(at, header[at])
        elif name != UNUSED and (at := _find(header, name)) is not None:
            found[role] = _read_name(at, header[at], role)[1]
    taken = {column.index for column in found.values()}
    free = [(at, cell) for at, cell in enumerate(header) if at not in taken and _is_name(cell)]
    for role, names in _NAMES.items():
        if chosen.get(role, UNUSED) != UNUSED:
            continue
        named: dict[str, list[Column]] = {}
        for at, cell in free:
            keys, column = _read_name(at, cell, role)
            for key in keys:
                named.setdefault(key, []).append(column)
        if named.keys().isdisjoint(usual := names.split()):
            continue
        columns = next(named[key] for key in usual if key in named)
        if role not in chosen and len(columns) > 1 and columns[0].unit == columns[1].unit:
            first, second = columns[:2]
            raise InputError(
                say(
                    "two columns are named like {role}, {first} and {second}; choose one, as in "
                    "--columns {role}={number}",
                    role=role,
                    first=first.title,
                    second=second.title,
                    number=first.index + 1,
                )
            )
        found[UNUSED + role if role in chosen else role] = columns[0]
    return found


def further_role(name: str) -> str | None:
    """Which of `NAMING` a column helps with, if it is not that role's own column."""
    key = column_key(name[:100])
    known = (role for role in NAMING if key in f"{_NAMES[role]} {_FURTHER[role]}".split())
    return None if key in VAGUE_HEADINGS else next(known, None)


def _find(header: list[str], name: str) -> int | None:
    key = column_key(name)
    numbered = int(name) - 1 if name.isdecimal() and 0 < int(name[:9]) <= len(header) else None
    return next((at for at, cell in enumerate(header) if column_key(cell) == key), numbered)


def _is_name(cell: str) -> bool:
    return bool(cell) and not cell[0].isdigit()


def _read_name(index: int, name: str, role: str) -> tuple[set[str], Column]:
    """Split a name such as 'X (mm)' or 'time_ms' into the keys that it may go by, and its unit."""
    units = _UNITS.get(role)
    keys, words = _split_name(name[:100])
    if units and words and words[-1] in units:
        stem = "".join(word for word in words[:-1] if word != "in")
        return {stem or words[-1]}, Column(index, name, units[words[-1]])
    return keys, Column(index, name)


@lru_cache(maxsize=MAX_COLUMNS)
def _split_name(name: str) -> tuple[set[str], list[str]]:
    """A name's keys without what follows in brackets, and the keys of all its words."""
    words = [column_key(word) for word in re.split(r"[\W_]+|(?<=[a-z])(?=[A-Z])", name) if word]
    keys = {column_key(re.sub(r"[(\[][^(\[]*[)\]]$", "", name))}
    # PsychoPy puts the name of a component, which its user chose, before these.
    _, dot, last = name.rpartition(".")
    if dot and column_key(last) in ("x", "y", "time", "leftbutton", "thisn"):
        keys.add(column_key(last))
    return keys, words
