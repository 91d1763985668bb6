"""What a summary is asked for, and which drawings and strokes that leaves."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from scribblescope.core.alphabet import alphabetical
from scribblescope.core.arrays import Floats
from scribblescope.core.errors import InputError
from scribblescope.core.wording import text
from scribblescope.export.columns import named
from scribblescope.export.disclosure import Disclosure
from scribblescope.export.drawing_rows import describe_occasion
from scribblescope.export.summary.pools import Sample
from scribblescope.ink.movement.measures import COLUMNS, MEASURES
from scribblescope.study.records.history import list_counted
from scribblescope.study.records.stagings import stage_standing
from scribblescope.study.store.rows import DrawingRow
from scribblescope.tables.children import fold_name
from scribblescope.tables.results import Column

FACTORS = ("task", "round", "group", "hand", "device", "units")

_NUMBERS = [at for at, measure in enumerate(MEASURES) if measure.type is not str]
_DIRECTION = COLUMNS.index("turning_direction")
_ANTICLOCKWISE: dict[Any, int] = {"clockwise": 0, "anticlockwise": 1}
_MOST_LISTED = 20
_MOST_OFFERED = 60
_WIDEST_BAND = 1200


@dataclass(frozen=True)
class Options:
    """See `summarise`."""

    by: tuple[str, ...] = ()
    where: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    band_months: int = 12
    min_size: float = 0
    sure_only: bool = False

    def __post_init__(self) -> None:
        if self.band_months not in range(1, _WIDEST_BAND + 1):
            raise InputError(text("summary.bad_band", most=_WIDEST_BAND))
        if not 0 <= self.min_size < np.inf:
            raise InputError(text("summary.bad_size"))


def list_factors(source: Disclosure) -> tuple[Column, ...]:
    """Give the columns that a summary can be split or filtered by."""
    units = Column("units", str, text("summary_column.units"))
    return (*named(" ".join(FACTORS[:-1])), units, *source.own.columns)


def list_choices(source: Disclosure) -> dict[str, list[str]]:
    """Give the values of each column that divides the drawings into a few sets."""
    drawings = _spell_alike([d for d in source.drawings if not _why_left_out(d)])
    details = [describe_drawing(source, drawing) for drawing in drawings]
    found = {c.name: {own[c.name] for own in details} for c in list_factors(source)}
    return {
        name: sorted(map(str, values - {None}), key=alphabetical)
        for name, values in found.items()
        if 1 < len(values) <= _MOST_OFFERED
    }


def find_factor(source: Disclosure, typed: str) -> Column:
    """Find a column by its name, or by the heading that the user gave it."""
    factors = list_factors(source)
    known = {fold_name(heading): column for heading, column in source.own.by_heading.items()}
    known |= {fold_name(column.name): column for column in factors}
    if found := known.get(fold_name(typed)):
        return found
    if fold_name(typed) in map(fold_name, source.own.held_back):
        raise InputError(text("export.columns_held_back", headings=typed))
    raise InputError(text("summary.no_column", name=typed, names=_list(c.name for c in factors)))


def describe_drawing(source: Disclosure, drawing: DrawingRow) -> dict[str, Any]:
    """Give a drawing's cells, with one for each of the factors."""
    held, staged = source.rounds.get(drawing["round_id"] or 0), stage_standing(drawing)
    return describe_occasion(source, drawing) | {
        **{name: drawing[name] for name in ("hand", "units", "on_paper", "age_in_years")},
        "drawing": drawing["id"],
        "stage": staged.stage if staged.usable else None,
        "stage_name": staged.name if staged.usable else None,
        "round_number": held and held["position"],
    }


def choose_sample(source: Disclosure, options: Options) -> tuple[Sample, Counter[str]]:
    """Give what is to be summarised, and count by cause what was left out."""
    causes = [_why_left_out(drawing) for drawing in source.drawings]
    left_out = Counter(filter(None, causes))
    drawings = [d for d, cause in zip(source.drawings, causes, strict=True) if not cause]
    drawings = _settle_attempts(_spell_alike(drawings))
    for name, wanted in options.where.items():
        drawings = _filter(source, drawings, find_factor(source, name).name, wanted)
    if not drawings:
        raise InputError(text("summary.nothing"))
    drawings.sort(key=lambda d: (alphabetical(d["code"] or ""), _when(source, d), d["id"]))
    units = {drawing["units"] or "?" for drawing in drawings if drawing["strokes"]}
    if options.min_size and len(units) > 1:
        raise InputError(text("summary.size_in_units", units=_list(sorted(units))))
    owners, numbers, classes, values = _read_strokes(source, drawings)
    dropped = {
        "unclassified": np.isnan(classes),
        "small": values["size"] < options.min_size,
        "unsure": (values["unsure"] > 0) & options.sure_only,
    }
    kept = np.ones(len(owners), bool)
    for cause, applies in dropped.items():
        left_out[cause] = int((kept & applies).sum())
        kept &= ~applies
    owner, number, class_id = (own[kept].astype(np.int64) for own in (owners, numbers, classes))
    values = {name: own[kept] for name, own in values.items()}
    return Sample(drawings, owner, number, class_id, values), +left_out


def _why_left_out(drawing: DrawingRow) -> str | None:
    causes = {
        "opted_out": drawing["attendance"] == "opted_out",
        "excluded": drawing["excluded"]
        or (drawing["kind"] != "picture" and not drawing["strokes"]),
        "unmatched": drawing["child_id"] is None,
        "collected": drawing["kind"] == "collected",
    }
    return next((cause for cause, applies in causes.items() if applies), None)


def _spell_alike(drawings: list[DrawingRow]) -> list[DrawingRow]:
    """Names of a task or a device that differ only in case or spacing are made one."""
    first: dict[str, str] = {}

    def spell(typed: str | None) -> str | None:
        return typed and first.setdefault(fold_name(typed), typed)

    return [d | {"task": spell(d["task"]), "device": spell(d["device"])} for d in drawings]


def _settle_attempts(drawings: list[DrawingRow]) -> list[DrawingRow]:
    """Where a child has several scores in a round and none was chosen, all of them count."""
    chosen = {(d["child_id"], d["round_id"]) for d in drawings if d["counts"]}
    return [
        drawing
        if (drawing["child_id"], drawing["round_id"]) in chosen
        else drawing | {"counts": drawing["model_status"] != "blank"}
        for drawing in drawings
    ]


def _filter(
    source: Disclosure, drawings: list[DrawingRow], name: str, wanted: tuple[str, ...]
) -> list[DrawingRow]:
    cells = [describe_drawing(source, drawing)[name] for drawing in drawings]
    written = ["" if cell is None else str(cell) for cell in cells]
    folded, keys = list(map(fold_name, written)), set(map(fold_name, wanted))
    if unknown := [value for value in wanted if fold_name(value) not in folded]:
        known = _list(sorted(set(written) - {""}, key=alphabetical)) or "-"
        raise InputError(text("summary.no_value", name=name, value=unknown[0], values=known))
    return [drawing for drawing, key in zip(drawings, folded, strict=True) if key in keys]


def _when(source: Disclosure, drawing: DrawingRow) -> tuple[int, int]:
    held = source.rounds.get(drawing["round_id"] or 0)
    return held["position"] if held else 0, drawing["age_months"] or 0


def _read_strokes(
    source: Disclosure, drawings: list[DrawingRow]
) -> tuple[Floats, Floats, Floats, dict[str, Floats]]:
    names = ["owner", "number", "class", "unsure", "anticlockwise", *(COLUMNS[i] for i in _NUMBERS)]
    blocks = [np.empty((0, len(names)))]
    for owner, drawing in enumerate(drawings):
        if not drawing["strokes"]:
            continue
        strokes = list_counted(source.study, drawing["id"])
        measured = zip(strokes, source.measured.movement(drawing["id"]).strokes, strict=True)
        rows: list[list[Any]] = [
            [owner, s["number"], s["class_id"], s["unsure"], _ANTICLOCKWISE.get(cells[_DIRECTION])]
            + [cells[at] for at in _NUMBERS]
            for s, cells in measured
        ]
        blocks.append(np.array(rows, float))
    values = dict(zip(names, np.concatenate(blocks).T, strict=True))
    values["size"] = np.maximum(values["width_units"], values["height_units"])
    values["turning"] = np.abs(values["turning_deg"])
    return values.pop("owner"), values.pop("number"), values.pop("class"), values


def _list(names: Iterable[str]) -> str:
    listed = list(names)
    return ", ".join(listed[:_MOST_LISTED] + ["…"] * (len(listed) > _MOST_LISTED))
