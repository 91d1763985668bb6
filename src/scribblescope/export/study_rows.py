"""The rows of the tables about the study as a whole: its validation, versions and codebook."""

from collections.abc import Mapping

from scribblescope.core.statistics import Estimate
from scribblescope.core.tasks import RATED_TASKS, RatedTask
from scribblescope.core.wording import text
from scribblescope.export.columns import LAYOUTS, Columns
from scribblescope.export.disclosure import Disclosure
from scribblescope.export.drawing_rows import Rows
from scribblescope.export.provenance import describe_export
from scribblescope.scribbles.kellogg import CLASSES
from scribblescope.study.rating.parts import PARTS

_TYPES = {str: "text", int: "integer", float: "number"}


def agreement(source: Disclosure) -> Rows:
    for task in RATED_TASKS:
        for pair in source.findings[task].agreement:
            who = {"answers": task, "first": pair.first, "second": pair.second}
            for part, found in [(None, pair.overall), *pair.parts.items()]:
                statistic = "icc" if task == "figures" and part is None else "kappa"
                place = {"part": part and _name_part(task, part), "statistic": statistic}
                yield who | place | vars(found) | _spread(found.estimate)


def accuracy(source: Disclosure) -> Rows:
    for task in RATED_TASKS:
        if not (found := source.findings[task].accuracy):
            continue
        whole = {None: found.overall, "sure": found.sure} | {
            "months_{}_to_{}".format(*ages) if ages else "age_unknown": result
            for ages, result in found.ages.items()
        }
        parts = {_name_part(task, part): result for part, result in found.parts.items()}
        for part, result in (whole | parts).items():
            if result:
                statistic = "mean_error" if task == "figures" and part in whole else "share_right"
                place = {"answers": task, "part": part, "statistic": statistic}
                yield place | vars(result) | _spread(result.estimate)


def about(source: Disclosure) -> Rows:
    for name, value in describe_export(source).items():
        yield {"setting": name, "value": None if value is None else str(value)}


def classes(source: Disclosure) -> Rows:
    for entry in CLASSES:
        yield {"class_id": entry.id, "class_name": entry.name, "description": entry.description}


def codebook(source: Disclosure) -> Rows:
    return describe_tables({table: source.columns(table) for table in LAYOUTS}, "table")


def describe_tables(layouts: Mapping[str, Columns], section: str) -> Rows:
    """Give a codebook's rows. Each table is described in that `section` of the catalogue."""
    for table, columns in layouts.items():
        blank = dict.fromkeys(("column", "type", "unit"))
        yield blank | {"table": table, "description": text(f"{section}.{table}")}
        for column in columns:
            place = {"table": table, "column": column.name}
            yield vars(column) | place | {"type": _TYPES[column.type]}


def _name_part(task: RatedTask, part: str) -> str:
    if task == "stages":
        return f"{'kind' if part in PARTS[task].ticks else 'stage'}_{part}"
    return f"{'class' if task == 'scribbles' else 'item'}_{part}"


def _spread(estimate: Estimate | None) -> dict[str, float | None]:
    return dict(zip(("estimate", "low", "high"), estimate or (None,) * 3, strict=True))
