"""The columns of a summary's tables. The catalogue's `[summary_column]` describes its own."""

from functools import cache

from scribblescope.core.wording import text
from scribblescope.export.columns import Columns, named
from scribblescope.export.summary.measures import COUNTED, list_measures, name_counted
from scribblescope.tables.results import Column

_TYPES = {
    str: "measure unit units device task",
    int: "age_months age_from_months age_to_months children drawings strokes on_paper",
    float: "mean low high sd median change_per_year unadjusted_change_per_year",
}
_SETUP = "device units on_paper"


def lay_out(own: Columns = (), by: Columns = ()) -> dict[str, Columns]:
    """Give each table's columns, with the user's `own`, and those that it is split `by`."""
    measures = list_measures().values()
    counts = tuple(
        Column(f"{name}_count", int, text("summary_column.count", name=name_counted(name)))
        for name in COUNTED
    )
    summaries = (*counts, *(measure.column for measure in measures), *own)
    by = tuple(column for column in by if column.name not in _SETUP.split())
    return {
        "children": named("child")
        + _own("age_months strokes")
        + named("round round_number group age_in_years")
        + _own(f"drawings task {_SETUP}")
        + summaries,
        "drawings": named("child age_months")
        + _own("strokes")
        + named("drawing round round_number group age_in_years task device")
        + _own("units")
        + named("on_paper stage stage_name")
        + tuple(column for column in summaries if not column.name.endswith("_per_drawing")),
        "by_age": _own("age_from_months age_to_months")
        + by
        + _own(f"measure children mean low high sd median unit {_SETUP}"),
        "trends": by
        + _own("measure children change_per_year low high unadjusted_change_per_year")
        + _own(f"unit {_SETUP}"),
        "codebook": named("table column description type unit"),
    }


@cache
def list_summary_names() -> frozenset[str]:
    """Give the names that a column of the user's own must not take."""
    layouts = (columns for name, columns in lay_out().items() if name != "codebook")
    return frozenset(column.name for columns in layouts for column in columns)


def _own(names: str) -> Columns:
    types = {name: kind for kind, own in _TYPES.items() for name in own.split()}
    return tuple(
        Column(n, types[n], text(f"summary_column.{n}"), "months" if "months" in n else None)
        for n in names.split()
    )
