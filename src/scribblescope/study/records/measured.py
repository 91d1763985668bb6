"""Movement measures and segments, which are costly, and so are kept in the study.

Each drawing's are stored with their basis: the release, the model, and the state of the ink and
its scale. What no longer has that basis is never read, but worked out again.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import groupby, islice
from typing import Any, Literal, NamedTuple, get_args

import orjson

from scribblescope.core.parallel import map_in_threads
from scribblescope.ink.model import Drawing
from scribblescope.ink.movement.kinematics import measure_drawing, measure_strokes
from scribblescope.ink.movement.measures import COLUMNS
from scribblescope.scribbles.segmentation import segment
from scribblescope.study.models import SOFTWARE, DriftError, pinned_version, stroke_model
from scribblescope.study.records.drawings import get_drawing
from scribblescope.study.records.strokes import counted_ink, list_strokes
from scribblescope.study.store.database import NotFoundError, Record, Study
from scribblescope.tables.results import Cell, round_cell

_Kind = Literal["movement", "segments"]
_Work = Callable[[list[Drawing]], Iterator[Any]]

SEGMENT_CELLS = ("segment", "start", "end", "class_id", "unsure", "confidence")

_FORMAT = 1  # raised when a stored value changes its meaning within one release
_BATCH_STROKES = 1000
_LACKING = """
SELECT * FROM (
    SELECT d.id, json_array(?, d.uid, d.revision, d.units, d.width, d.height, d.screen_diagonal_px,
        v.screen_width_mm, v.screen_height_mm) AS basis
    FROM drawings d JOIN visits v ON v.id = d.visit_id WHERE d.kind != 'picture' {only}) d
WHERE basis IS NOT (SELECT basis FROM measured WHERE drawing_id = d.id AND kind = ?)
"""


class Movement(NamedTuple):
    """The cells of `measures.COLUMNS`, for a drawing and for each of its counted strokes."""

    whole: list[Cell]
    strokes: list[list[Cell]]


class Measurements:
    """Reads the measures of a study that does not change, such as a snapshot.

    What the study lacks is worked out on first use, and held in memory.
    """

    def __init__(self, study: Study) -> None:
        self._study = study
        self._fresh: dict[_Kind, dict[int, bytes]] = {}

    def movement(self, drawing_id: int) -> Movement:
        """Give the movement of a drawing in ink."""
        return Movement(*self._read("movement", drawing_id))

    def segments(self, drawing_id: int) -> list[list[list[Cell]]]:
        """Give the `SEGMENT_CELLS` of each part of each counted stroke; none without a model."""
        return self._read("segments", drawing_id) or []

    def _read(self, kind: _Kind, drawing_id: int) -> Any:
        if kind not in self._fresh:
            lacking = _list_lacking(self._study, kind)
            self._fresh[kind] = {row["id"]: b"null" for row in lacking}
            for batch in _work_out(self._study, {kind: lacking}):
                self._fresh[kind] |= {row["id"]: row["data"] for row in batch}
        stored = "SELECT data FROM measured WHERE drawing_id = ? AND kind = ?"
        data = self._fresh[kind].get(drawing_id) or self._study.value(stored, drawing_id, kind)
        return orjson.loads(data)


def store_measures(
    study: Study, drawing_ids: Iterable[int] | None = None, *, most: int | None = None
) -> int:
    """Measure and segment those of these drawings, or of all, that need it. Give how many did.

    With `most`, stop after so many drawings, as work in the background does.
    """
    ids = None if drawing_ids is None else list(drawing_ids)
    lacking = {kind: _list_lacking(study, kind, ids) for kind in get_args(_Kind)}
    done = set()
    for batch in _work_out(study, {kind: rows[:most] for kind, rows in lacking.items()}):
        with study.transaction():
            for row in batch:
                done.add(row["id"])
                study.run(  # it may have been deleted meanwhile
                    "REPLACE INTO measured SELECT id, ?, ?, ? FROM drawings WHERE id = ?",
                    *(row["kind"], row["basis"], row["data"], row["id"]),
                )
    return len(done)


def _list_lacking(study: Study, kind: _Kind, ids: list[int] | None = None) -> list[Record]:
    model = pinned_version(study, "scribbles") if kind == "segments" else ""
    maker = f"{SOFTWARE} {_FORMAT} {model}".strip()
    if ids is None:
        return study.rows(_LACKING.format(only=""), maker, kind)
    only = "AND d.id IN (SELECT value FROM json_each(?))"
    return study.rows(_LACKING.format(only=only), maker, orjson.dumps(ids).decode(), kind)


def _work_out(study: Study, lacking: dict[_Kind, list[Record]]) -> Iterator[list[Record]]:
    """Yield batches of the lacking rows, each with its `kind` and `data`."""
    works: dict[_Kind, _Work] = {"movement": _measure}
    if lacking.get("segments") and pinned_version(study, "scribbles"):
        with suppress(DriftError):  # a model whose answers have changed is asked nothing new
            model, _ = stroke_model(study)
            works["segments"] = lambda inks: _segment(inks, model)
    wanted = {kind: {row["id"]: row for row in lacking.get(kind, ())} for kind in works}

    def work(inks: dict[int, Drawing]) -> list[Record]:
        rows: list[Record] = []
        for kind, function in works.items():
            if ids := [key for key in inks if key in wanted[kind]]:
                for key, found in zip(ids, function([inks[key] for key in ids]), strict=True):
                    rows.append(wanted[kind][key] | {"kind": kind, "data": orjson.dumps(found)})
        return rows

    return map_in_threads(work, _read_ink(study, sorted(set().union(*wanted.values()))))


def _read_ink(study: Study, ids: list[int]) -> Iterator[dict[int, Drawing]]:
    def numbered() -> Iterator[tuple[int, int, Drawing]]:
        total = 0
        for key in ids:
            with suppress(NotFoundError):
                ink = counted_ink(get_drawing(study, key), list_strokes(study, key))
                yield total // _BATCH_STROKES, key, ink
                total += len(ink.strokes)

    for _, batch in groupby(numbered(), lambda entry: entry[0]):
        yield {key: ink for _, key, ink in batch}


def _measure(inks: list[Drawing]) -> Iterator[list[Any]]:
    measured = iter(measure_strokes(inks))
    for ink in inks:
        rows = list(islice(measured, len(ink.strokes)))
        whole, *strokes = (
            [round_cell(row[name]) for name in COLUMNS]
            for row in (measure_drawing(ink, rows), *rows)
        )
        yield [whole, strokes]


def _segment(inks: list[Drawing], model: Any) -> Iterator[list[Any]]:
    drawn = [ink for ink in inks if ink.strokes]
    divided = iter(segment(drawn, model=model) if drawn else ())
    for ink in inks:
        yield [
            [[*map(part.cells(n).get, SEGMENT_CELLS)] for n, part in enumerate(parts, 1)]
            for parts in islice(divided, len(ink.strokes))
        ]
