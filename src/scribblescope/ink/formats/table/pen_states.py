"""Which of a table's rows are ink, and where each stroke starts."""

import re
from collections.abc import Mapping

import numpy as np

from scribblescope.core.arrays import Bools
from scribblescope.core.errors import InputError
from scribblescope.ink.formats.samples import find_changes, find_runs
from scribblescope.ink.formats.table.cells import Samples
from scribblescope.ink.formats.table.columns import UNUSED, Column
from scribblescope.tables.reading import column_key

SPLITTING = ("stroke", "pen_down", "pen_up", "event")
"""The roles whose only job is to tell strokes apart."""

_UP, _DOWN, _MOVE = range(3)
_EVENTS = dict.fromkeys(["down", "start", "begin", "began", "press", "pressed"], _DOWN)
_EVENTS |= dict.fromkeys(["up", "end", "ended", "cancel", "release", "released", "hover"], _UP)
_EVENTS |= dict.fromkeys(["move", "moved", "drag", "stationary"], _MOVE)
# Excel and LibreOffice write TRUE and FALSE in the user's language.
_TRUE = "1 true yes y t on wahr vrai verdadero verdadeiro vero waar sant sand prawda истина ja oui"
_FALSE = "0 false no n f off falsch faux falso onwaar falskt falsk fałsz ложь nein nee non"
_STATES = dict.fromkeys(_TRUE.split(), _DOWN) | dict.fromkeys(_FALSE.split(), _UP)
_NO_STROKE = ("", "NA", "null", "-1")
_MIN_AIR_SAMPLES = 3
_AIR_NOTE = (
    "rows with a stroke number but no pressure were taken to be in the air; "
    f"--columns pressure={UNUSED} keeps them"
)


def is_event(text: str) -> bool:
    return _event(text) is not None


def find_strokes(
    samples: Samples, pages: Bools, columns: Mapping[str, Column]
) -> tuple[list[slice], list[str]]:
    """The rows of each stroke, and notes. `pages` marks the first row of each drawing."""
    labels, notes = samples.get("stroke"), []
    starts = pages if labels is None else pages | find_changes(labels)
    down = np.ones(len(pages), dtype=bool)
    if role := next((role for role in SPLITTING[1:] if role in samples), None):
        down, landings = _follow_states(samples, pages, role, columns[role].name)
        starts = starts | landings
    elif "pressure" in samples:
        page = np.cumsum(pages) - 1
        sensed = np.logical_or.reduceat(samples["pressure"] > 0, np.flatnonzero(pages))
        down = (samples["pressure"] != 0) | ~sensed[page]
        # A pen often reports no pressure for the instant of landing or lifting.
        for run in () if labels is None else find_runs(starts, ~down):
            if samples["stroke"][run.start] not in _NO_STROKE:
                if run.stop - run.start < _MIN_AIR_SAMPLES:
                    down[run] = True
                else:
                    notes = [_AIR_NOTE]
    runs = find_runs(starts, down)
    if labels is not None:
        _check_order(samples, pages, runs)
    return runs, notes


def _event(text: str) -> int | None:
    return _EVENTS.get(re.sub("^(pointer|mouse|touch|pen|action)", "", column_key(text)))


def _follow_states(samples: Samples, pages: Bools, role: str, name: str) -> tuple[Bools, Bools]:
    """Read a column that holds either the pen's state, or events: down, move, up."""
    texts, known = samples[role].tolist(), {}
    for text in dict.fromkeys(texts):
        known[text] = _STATES.get(re.sub(r"[.,]0*$", "", text.casefold()), _event(text))
        if known[text] is None:
            raise InputError(
                f"{name} is {text[:40]!r}; it should be 1 or 0, or down, move or up; "
                f"--columns {role}={UNUSED} leaves the column out",
                line=int(samples["line"][texts.index(text)]),
            )
    states = np.array([known[text] for text in texts])
    if _MOVE not in known.values():
        return (states == _DOWN) != (role == "pen_up"), pages
    # A move keeps the state before it, and the pen lifts from a point that is still ink.
    latest = np.maximum.accumulate(np.where((states != _MOVE) | pages, np.arange(len(states)), 0))
    down = states[latest] == _DOWN
    lifts = (states == _UP) & np.append(False, down[:-1]) & ~pages & ~np.isnan(samples["x"])
    return down | lifts, states == _DOWN


def _check_order(samples: Samples, pages: Bools, runs: list[slice]) -> None:
    """A stroke's rows stand together. If they do not, two drawings may have been read as one."""
    page = np.cumsum(pages)
    seen: dict[tuple[int, str], int] = {}
    for index, run in enumerate(runs):
        label, line = samples["stroke"][run.start], int(samples["line"][run.start])
        if label in ("", "NA", "null"):
            raise InputError("stroke is empty", line=line)
        key = (page.item(run.start), label)
        if seen.get(key, index - 1) != index - 1:
            raise InputError(
                f"stroke {label[:40]!r} resumes after another one; keep each stroke's rows "
                "together, or name the drawing's column with --columns drawing=NAME",
                line=line,
            )
        seen[key] = index
