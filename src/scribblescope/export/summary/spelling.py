"""A summary's numbers, ages and parts in words, for its figures and the Results page."""

from collections.abc import Sequence

from scribblescope.core.statistics import Estimate
from scribblescope.core.wording import say, spell_number, text
from scribblescope.export.summary.ages import Series
from scribblescope.export.summary.choosing import FACTORS
from scribblescope.export.summary.measures import Measure
from scribblescope.export.summary.rows import Cells


def is_share(measure: Measure) -> bool:
    return measure.limits == (0, 1)


def spell_value(value: float, measure: Measure, sign: str = "") -> str:
    """Write a value to about three digits, and a share as a percentage without its sign."""
    value *= 100 if is_share(measure) else 1
    places = 0 if abs(value) >= 100 else 1 if abs(value) >= 10 or is_share(measure) else 2
    return spell_number(round(value, places) + 0, f"{sign}.{places}f").replace(
        "-", "\N{MINUS SIGN}"
    )


def spell_estimate(estimate: Estimate, measure: Measure, sign: str = "") -> str:
    value, low, high = (v if v is None else spell_value(v, measure, sign) for v in estimate)
    key = "plot.no_interval" if low is None else "plot.interval"
    return text(key, value=value, low=low, high=high)


def spell_change(series: Series) -> str:
    if series.change is None:
        return text("plot.no_change")
    return spell_estimate(series.change, series.measure, "+")


def name_axis(measure: Measure, *, titled: bool = False) -> str:
    label = measure.title if titled else measure.label
    return text("plot.percent", measure=label) if is_share(measure) else label


def name_factor(name: str) -> str:
    """A user's own column keeps its name."""
    return text(f"factor.{name}") if name in FACTORS else name


def name_value(name: str, value: object) -> str:
    """Word the studio's own values of a factor. What a user typed stays as it is."""
    if name == "hand":
        return text(f"hand.{value}")
    return say(str(value)) if name == "task" else str(value)


def name_band(start: int | None, months: int) -> str:
    """Name an age band in whole years if it is made of them, and otherwise in months."""
    if start is None:
        return text("plot.unknown")
    step = 1 if months % 12 else 12
    first, last = start // step, (start + months - 1) // step
    return str(first) if first == last else f"{first}\N{EN DASH}{last}"


def name_ages(months: int) -> str:
    return text("plot.age_months" if months % 12 else "plot.age_years")


def name_parts(parts: Sequence[Cells]) -> list[str]:
    """Name each part of a sample by the cells in which the parts differ."""
    telling = [name for name in parts[0] if len({part[name] for part in parts}) > 1]
    return [", ".join(_name_cell(name, part[name]) for name in telling) for part in parts]


def _name_cell(name: str, cell: object) -> str:
    if name == "on_paper":
        return text("plot.paper" if cell else "plot.screen")
    value = text("plot.unknown") if cell is None else name_value(name, cell)
    return f"{name_factor(name)} = {value[:30]}"
