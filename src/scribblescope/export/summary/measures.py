"""The measures of a summary: one table for its files, figures, codebook and Results page.

Each is worked out in the same way for any set of drawings, be it one drawing or a child's round.
Its label is `quantity.NAME` in the catalogue, and its description `quantity_note.NAME`.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

import numpy as np

from scribblescope.core.arrays import Floats
from scribblescope.core.statistics import count_kinds_in_sample
from scribblescope.core.wording import say, text
from scribblescope.export.summary.pools import Pools
from scribblescope.ink.movement.measures import MEASURES as MOVEMENT
from scribblescope.scribbles.kellogg import CLASSES, KINDS
from scribblescope.stages.definitions import STAGES, Stage
from scribblescope.study.records.scores import standing
from scribblescope.study.records.stagings import StageStanding, stage_standing
from scribblescope.study.store.rows import DrawingRow
from scribblescope.tables.results import Column

SETUP = ("device", "units", "on_paper")
"""The details of a drawing that some measures may not be pooled over."""

GROUPS = {**KINDS, "circles": (19, 20), "other": (0,)}
"""The eight kinds, and the classes that are in none of them."""

CLASS_NAMES = {f"class_{entry.id}": (entry.id,) for entry in CLASSES}
COUNTED = GROUPS | {"straight": (2, 3, 4)} | CLASS_NAMES
EQUAL_STROKES = (10, 20)

_SHARE = (0.0, 1.0)
_DEVICE = ("device", "units")
_TIMED = (
    *("duration_ms", "in_air_ms", "speed_peaks_per_s", "normalised_jerk"),
    *("spectral_arc_length", "power_law_exponent", "pressure_mean"),
)


@dataclass(frozen=True)
class Measure:
    """`compute` gives a value for each pool of drawings, or NaN where it has none.

    Drawings that differ in one of the `SETUP` details named by `apart` are never pooled. Measures
    with the same `figure` are drawn side by side.
    """

    name: str
    compute: Callable[[Pools], Floats]
    unit: str | None = None
    apart: tuple[str, ...] = ()
    limits: tuple[float, float] = (0.0, np.inf)
    figure: str | None = None
    key: str | None = None  # in the catalogue, if it is not the name
    note: str | None = None  # likewise, for a description that several share
    fields: dict[str, Any] = field(default_factory=dict)

    @property
    def label(self) -> str:
        return text(f"quantity.{self.key or self.name}", **self.fields)

    @property
    def subject(self) -> str:
        """The class or kind that it is about, or else its label."""
        return name_counted(self.figure) if self.figure in COUNTED else self.label

    @property
    def title(self) -> str:
        """The label, along with the class or kind that it is about."""
        if self.figure not in COUNTED:
            return self.label
        return text("quantity.titled", about=self.subject, measure=self.label)

    @property
    def column(self) -> Column:
        note = text(f"quantity_note.{self.note or self.key or self.name}", **self.fields)
        return Column(self.name, float, f"{self.title}. {note}", self.unit)


def per_drawing(name: str, value: Callable[[DrawingRow], float | None], **details: Any) -> Measure:
    """Declare a measure of a whole drawing. A child's is the mean over those that have one."""
    return Measure(name, lambda pools: pools.mean_of_drawings(value), **details)


def _score(drawing: DrawingRow) -> int | None:
    """A score that the model doubted waits for a person. Of several attempts, one counts."""
    result = standing(drawing)
    usable = drawing["counts"] and not drawing["circumstance"]
    return result.score if usable and (result.reviewed or not result.flag) else None


def _is_reviewed(drawing: DrawingRow) -> bool | None:
    return None if _score(drawing) is None else standing(drawing).reviewed


def _count_checked(drawing: DrawingRow) -> int | None:
    return None if _score(drawing) is None else drawing["items_checked"]


def _of_stages(name: str, holds: Callable[[StageStanding], bool]) -> Measure:
    """Declare the share of free drawings of which something holds. Stages are never averaged,
    since a mean would read as the child's own stage.
    """

    def value(drawing: DrawingRow) -> bool | None:
        result = stage_standing(drawing) if drawing["staging"] else None
        return holds(result) if result and result.usable else None

    return per_drawing(name, value, limits=_SHARE, note="of_stages")


def _at_stage(stage: Stage) -> Measure:
    return _of_stages(f"stage_{stage.name}_share", lambda result: result.stage == stage.number)


def _showing(kind: str) -> Measure:
    return _of_stages(f"shows_{kind}_share", lambda result: kind in result.kinds)


DRAWING_MEASURES = (
    per_drawing("score", _score, unit="points", apart=("on_paper",), limits=(0, 51)),
    per_drawing("reviewed_share", _is_reviewed, apart=("on_paper",), limits=_SHARE),
    per_drawing("items_checked", _count_checked, apart=("on_paper",), limits=(0, 51)),
    *map(_at_stage, STAGES),
    *map(_showing, KINDS),
    _of_stages("stages_reviewed_share", lambda result: result.reviewed),
)


def name_counted(name: str) -> str:
    """Give a kind's or a class's name for a reader."""
    if name not in CLASS_NAMES:
        return text(f"quantity.kind_{name}")
    [number] = CLASS_NAMES[name]
    return f"{number}. {say(CLASSES[number].name)}"


def count_strokes(name: str, pools: Pools) -> Floats:
    """Count each pool's strokes of one kind or class; NaN where it has no drawing in ink."""
    return np.where(pools.inked, pools.counts[:, COUNTED[name]].sum(axis=1), np.nan)


@cache
def list_measures() -> dict[str, Measure]:
    """Give every measure by name, in the order of the tables' columns."""
    measures = [
        Measure("strokes_per_drawing", lambda p: p.counts.sum(axis=1) / p.inked, "strokes"),
        Measure("unsure_share", lambda p: p.mean_of_strokes("unsure"), limits=_SHARE),
        *map(_variety, EQUAL_STROKES),
        *(measure for name in COUNTED for measure in _count_and_share(name)),
        Measure("anticlockwise_share", lambda p: p.mean_of_strokes("anticlockwise"), limits=_SHARE),
        _median("turning_deg", "turning", "degrees"),
        *(measure for unit in ("mm", "px", None) for measure in _lengths(unit)),
        *(_median(m.name, m.name, m.unit) for m in MOVEMENT if m.name in _TIMED),
        Measure("pauses_per_stroke", lambda p: p.mean_of_strokes("pauses"), apart=_DEVICE),
        *DRAWING_MEASURES,
    ]
    return {measure.name: measure for measure in measures}


def _variety(size: int) -> Measure:
    return Measure(
        f"classes_in_{size}_strokes",
        lambda pools: count_kinds_in_sample(pools.counts[:, 1:], pools.counts.sum(axis=1), size),
        "classes",
        limits=(0, size),
        key="classes_in",
        fields={"size": size},
    )


def _count_and_share(name: str) -> list[Measure]:
    count = partial(count_strokes, name)
    numbers = {"classes": ", ".join(map(str, COUNTED[name]))}
    both = partial(Measure, figure=name, fields=numbers)
    return [
        both(f"{name}_per_drawing", lambda p: count(p) / p.inked, "strokes", key="per_drawing"),
        both(f"{name}_share", lambda p: count(p) / p.counts.sum(1), limits=_SHARE, key="share"),
    ]


def _median(name: str, of: str, unit: str | None, **details: Any) -> Measure:
    signed = of in ("spectral_arc_length", "power_law_exponent")
    return Measure(
        f"median_{name}",
        lambda pools: pools.median_of_strokes(of, details.get("fields", {}).get("unit")),
        unit,
        _DEVICE,
        (-np.inf if signed else 0, np.inf),
        **details,
    )


def _lengths(units: str | None) -> list[Measure]:
    """Each unit has columns of its own, so that no column ever holds two."""
    unit = units or "units"
    names = {
        "length": (f"length_{unit}", "length_units", unit),
        "size": (f"size_{unit}", "size", unit),
        "speed": (f"speed_{unit}_per_s", "mean_speed_units_per_s", f"{unit}/s"),
        "peak_speed": (f"peak_speed_{unit}_per_s", "peak_speed_units_per_s", f"{unit}/s"),
    }
    return [_median(*about, key=key, fields={"unit": unit}) for key, about in names.items()]
