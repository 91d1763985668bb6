"""Which of a table's rows are ink, and where its columns say that a stroke starts."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from scribblescope.core.arrays import Bools, Ints
from scribblescope.core.errors import InputError
from scribblescope.core.wording import say, sayable, spell_list
from scribblescope.ink.formats.samples import Notes, fill_down, find_changes, find_runs
from scribblescope.ink.formats.table.cells import Samples
from scribblescope.ink.formats.table.columns import PART, SPLITTING, UNUSED, Column
from scribblescope.tables.reading import column_key

NO_STROKE = ("", "NA", "null", "-1")

_UP, _DOWN, _MOVE = range(3)
_EVENTS = dict.fromkeys(["down", "start", "begin", "began", "press", "pressed"], _DOWN)
_EVENTS |= dict.fromkeys(["up", "end", "ended", "cancel", "cancelled", "canceled"], _UP)
_EVENTS |= dict.fromkeys(["release", "released", "hover", "hovermove"], _UP)
_EVENTS |= dict.fromkeys(["move", "moved", "drag", "dragged", "stationary"], _MOVE)
_EVENTS |= dict.fromkeys(["enter", "over", "leave", "out", "hoverenter", "hoverexit"], _MOVE)
# Excel and LibreOffice write TRUE and FALSE in the user's language.
_TRUE = "1 true yes y t on wahr vrai verdadero verdadeiro vero waar sant sand prawda истина ja oui"
_FALSE = "0 false no n f off falsch faux falso onwaar falskt falsk fałsz ложь nein nee non"
_STATES = dict.fromkeys(_TRUE.split(), _DOWN) | dict.fromkeys(_FALSE.split(), _UP)
# MotionEvent's codes: 3 is a cancelled touch, and 7, 9 and 10 are a pen that hovers.
_ANDROID = {"0": _DOWN, "1": _UP, "2": _MOVE, "3": _UP, "7": _MOVE, "9": _MOVE, "10": _MOVE}
_MIN_AIR_SAMPLES = 3
_MOST_DROPPED_SAMPLES = 10
_AIR_NOTE = sayable(
    "rows with no pressure were taken to be in the air; --columns pressure={unused} keeps "
    "them as ink"
)
_FIRST_NOTE = sayable(
    "column {title} was read as marking each stroke's first point; "
    "--columns {role}={handle} reads it as the pen's state"
)
_LAST_NOTE = sayable(
    "column {title} was read as marking each stroke's last point; "
    "--columns {role}={handle} reads it as the pen's state"
)
_DROPOUT_NOTE = sayable(
    "a few rows with no pressure inside a numbered stroke were kept as ink; --columns "
    "stroke={unused} lifts the pen there"
)


@dataclass(frozen=True)
class Marks:
    """What the columns say. `marked` is whether any of them says where the pen lifts."""

    starts: Bools
    down: Bools
    marked: bool


def looks_like_events(cells: list[str], *, alone: bool) -> bool:
    """Whether a column's first cells are events. If not `alone`, there must be no doubt."""
    events = [_event(cell) for cell in cells]
    if not alone:
        return _DOWN in events and _MOVE in events and None not in events
    coded = all(re.fullmatch(r"\d\d?", cell) for cell in cells) and len(cells) > 3
    return any(event is not None for event in events) or (
        coded and cells[0] != cells[1] == cells[2]
    )


def find_marks(
    samples: Samples, columns: Mapping[str, Column], notes: Notes, *, chosen: bool, guessed: bool
) -> Marks:
    """`chosen` is whether the user named the column of states, and `guessed` whether nobody
    named the column of pressure."""
    pages = starts = samples["page"]
    if "stroke" in samples:
        _fill_numbers(samples, notes)
    for key in samples.keys() & ("stroke", PART):
        starts = starts | find_changes(samples[key])
    numbered = "stroke" in samples or bool((starts & ~pages).any())
    if role := next((role for role in SPLITTING[1:] if role in samples), None):
        down, landings = _StateColumn(samples, role, columns[role], notes).follow(chosen=chosen)
        return Marks(starts | landings, down, True)
    down = np.ones(len(pages), dtype=bool)
    if "pressure" in samples:
        sensed = np.logical_or.reduceat(samples["pressure"] > 0, np.flatnonzero(pages))
        down = (samples["pressure"] != 0) | ~sensed[np.cumsum(pages) - 1]
        if not numbered and np.isin(samples["pressure"], (0, 1)).all() and _is_lone(down):
            own = columns["pressure"]
            raise _doubt(
                own,
                sayable("column {title} is 1 on single rows"),
                "stroke_end",
                "stroke_start",
                "pen_down",
            )
        if numbered or guessed:
            _keep_light_touches(samples, starts, down, notes, numbered=numbered)
    if not numbered and (separators := _find_separators(samples)).any():
        notes[say("lone rows at 0, 0 or -1, -1 were read as pen lifts")] = None
        down &= ~separators
    return Marks(starts, down, numbered or not down.all())


def _find_separators(samples: Samples) -> Bools:
    """Rows that only stand between strokes: in the corner, and far from the rows on both sides."""
    x, y = samples["x"], samples["y"]
    cornered: Bools = (x == y) & ((x == 0) | (x == -1))
    moves = np.abs(np.diff(x + 1j * y))
    if not cornered.any() or len(moves) < 10:
        return np.zeros_like(cornered)
    far = np.concatenate([[True], moves > 8 * np.percentile(moves, 75), [True]])
    separators: Bools = cornered & far[1:] & far[:-1] & (np.percentile(moves, 75) > 0)
    return separators


def _is_lone(flags: Bools) -> bool:
    """Whether flags are few, and mostly set on single rows."""
    count = flags.sum()
    return bool(0 < 4 * count <= len(flags) and (flags[1:] & flags[:-1]).sum() < count / 2)


def _doubt(column: Column, finding: str, *roles: str) -> InputError:
    choices = spell_list((f"{role}={column.handle}" for role in roles), "or")
    if not column.name:
        choices = spell_list(["x=1,y=2", choices])
    finding = say(finding, title=column.title)
    return InputError(
        say(
            "{finding}; say what it means with --columns {choices}",
            finding=finding,
            choices=choices,
        )
    )


def _fill_numbers(samples: Samples, notes: Notes) -> None:
    """Fill in the stroke's label where only its first row has it, as with merged cells."""
    labels = samples["stroke"]
    given = labels != ""
    if given[0] and 2 * given.sum() < len(given) and find_changes(labels)[given].all():
        samples["stroke"] = fill_down(labels, given)
        notes[say("an empty stroke cell was taken to repeat the one above")] = None


def _keep_light_touches(
    samples: Samples, starts: Bools, down: Bools, notes: Notes, *, numbered: bool
) -> None:
    """A pen often reports no pressure for the instant of landing or lifting, or on a light line."""
    edges = np.append(starts, True)
    for run in find_runs(starts, ~down):
        rows, within = run.stop - run.start, not edges[run.start] and not edges[run.stop]
        if "stroke" in samples and samples["stroke"][run.start] in NO_STROKE:
            continue
        if rows < _MIN_AIR_SAMPLES:
            down[run] = True
        elif not within or not numbered:
            notes[say(_AIR_NOTE, unused=UNUSED)] = None
        elif rows <= _MOST_DROPPED_SAMPLES:
            down[run] = True
            notes[say(_DROPOUT_NOTE, unused=UNUSED)] = None
        else:
            lift = f"stroke={UNUSED}" if "stroke" in samples else "pen_down=NAME"
            raise InputError(
                say(
                    "the pressure is 0 for {rows} rows in the middle of a stroke: --columns "
                    "{lift} lifts the pen there, and --columns pressure={unused} keeps the stroke"
                    " whole",
                    rows=rows,
                    lift=lift,
                    unused=UNUSED,
                ),
                line=int(samples["line"][run.start]),
            )


def _event(text: str) -> int | None:
    return _EVENTS.get(re.sub("^(pointer|mouse|touch(es)?|pen|action)", "", column_key(text[:40])))


@dataclass(frozen=True)
class _StateColumn:
    """A column of the pen's state, of flags on a stroke's first or last point, or of events."""

    samples: Samples
    role: str
    column: Column
    notes: Notes

    def follow(self, *, chosen: bool) -> tuple[Bools, Bools]:
        """Which rows are ink, and at which the pen lands."""
        pages, states = self.samples["page"], self._read_states()
        if (states == _MOVE).any():
            # A move keeps the state before it, and the pen lifts from a point that is still ink.
            down = fill_down(states, (states != _MOVE) | pages) == _DOWN
            lifts = (states == _UP) & np.append(False, down[:-1]) & ~pages
            return down | (lifts & ~np.isnan(self.samples["x"])), states == _DOWN
        flags = states == _DOWN
        role = self.role if chosen else self._weigh_flags(flags)
        if role in ("stroke_start", "stroke_end"):
            return np.ones_like(flags), flags if role == "stroke_start" else np.roll(flags, 1)
        down = ~flags if role == "pen_up" else flags
        if not chosen and "pressure" in self.samples:
            pressed = self.samples["pressure"] > 0
            if 0 < down.sum() < len(down) and np.mean(pressed != down) > 0.9:
                other = "pen_down" if role == "pen_up" else "pen_up"
                finding = sayable("column {title} has the pen up wherever there is pressure")
                raise _doubt(self.column, finding, role, other)
        return down, pages

    def _read_states(self) -> Ints:
        texts = self.samples[self.role].tolist()
        known = {text: _STATES.get(text.casefold(), _event(text)) for text in dict.fromkeys(texts)}
        if self.role.startswith("stroke_"):
            known[""] = _UP  # a flag may be given only where it is set
        elif all(map(str.isdecimal, known)) and (self.role == "event" or len(known) > 2):
            known |= self._read_codes(texts)
        for text, state in known.items():
            if state is None:
                raise InputError(
                    say(
                        "{name} is {text!r}; it should be 1 or 0, or down, move or up; --columns "
                        "{role}={unused} leaves the column out",
                        name=self.column.name or self.role,
                        text=text[:40],
                        role=self.role,
                        unused=UNUSED,
                    ),
                    line=int(self.samples["line"][texts.index(text)]),
                )
        return np.array([known[text] for text in texts])

    def _read_codes(self, texts: list[str]) -> dict[str, int]:
        """Programs number their events differently, but a stroke is always down, moves, up."""
        counts = Counter(texts)
        first, usual = texts[0], counts.most_common(1)[0][0]
        ups = counts.keys() - {first, usual}
        guess = {first: _DOWN, usual: _MOVE} | dict.fromkeys(ups, _UP)
        for codes in (guess, _ANDROID):
            order = "".join("udm?"[codes.get(text, 3)] for text in texts)
            grammar = "(?:m*+dm*+u)++m*+" if codes is _ANDROID else "(?:dm*+u)++|(?:dm++)++"
            if (codes is _ANDROID or len(ups) < 2) and re.fullmatch(grammar, order):
                words = (f"{c} {('up', 'down', 'move')[codes[c]]}" for c in sorted(counts, key=int))
                self.notes[
                    say("the codes of events were read as {codes}", codes=", ".join(words))
                ] = None
                return codes
        return {}

    def _weigh_flags(self, flags: Bools) -> str:
        """The role that the flags have. Set on lone rows, they mark ends more often than taps."""
        pages, role = self.samples["page"], self.role
        if role not in ("pen_down", "pen_up") or not _is_lone(flags):
            return role
        if "pressure" in self.samples and np.mean(self.samples["pressure"][~flags] == 0) > 0.9:
            return role
        moves = np.abs(np.diff(self.samples["x"] + 1j * self.samples["y"]))
        usual = np.median(moves)
        before, after = (
            np.median(moves[own]) if own.any() else 0 for own in (flags[1:], flags[:-1])
        )
        first, last = flags[pages].all(), flags[np.roll(pages, -1)].all()
        if role == "pen_up":
            return "stroke_end" if last and before <= 3 * usual else role
        if (last and not first) or (not first and after > 3 * max(before, usual)):
            found, note = "stroke_end", _LAST_NOTE
        elif (first and not last) or before > 3 * max(after, usual):
            found, note = "stroke_start", _FIRST_NOTE
        elif first or max(before, after) > 3 * usual:
            raise _doubt(
                self.column,
                sayable("column {title} is set on single rows"),
                "stroke_end",
                "stroke_start",
                role,
            )
        else:
            return role
        self.notes[say(note, title=self.column.title, role=role, handle=self.column.handle)] = None
        return found
