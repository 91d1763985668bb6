"""The summary behind the command, the Results page and the Python function."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from scribblescope.core.languages import ENGLISH, speaking
from scribblescope.core.wording import text
from scribblescope.export.disclosure import Disclosure
from scribblescope.export.provenance import describe_export
from scribblescope.export.study_rows import describe_tables
from scribblescope.export.summary import ages, rows
from scribblescope.export.summary.choosing import (
    Options,
    choose_sample,
    describe_drawing,
    find_factor,
)
from scribblescope.export.summary.columns import lay_out
from scribblescope.export.summary.gallery import pick_examples
from scribblescope.export.summary.notes import describe_method, list_notes
from scribblescope.export.tables import Table, make_table
from scribblescope.study.store.database import Study
from scribblescope.tables.results import Cells

if TYPE_CHECKING:
    from scribblescope.core.plots import Plot


class Summary(Mapping[str, Table]):
    """A study's summary: its tables by name, and its figures.

    The tables are `children`, `drawings`, `by_age`, `trends` and `codebook`. Each is built when
    it is first read. `figures` names what `plot` can draw.
    """

    def __init__(self, study: Study, options: Options, *, identifying: bool = False) -> None:
        with study.snapshot() as frozen:
            source = Disclosure(frozen, identifying=identifying)
            by = tuple(dict.fromkeys(find_factor(source, name) for name in options.by))
            self.options = replace(options, by=tuple(column.name for column in by))
            self._sample, left_out = choose_sample(source, options)
            self._details = [describe_drawing(source, d) for d in self._sample.drawings]
            self._notes = list(list_notes(source, self._sample, self.options, left_out))
            self.examples = pick_examples(frozen, self._sample)
            with speaking(ENGLISH):  # data is the same whatever the language of the screen
                self._layouts = lay_out(source.own.columns, by)
                self.about = describe_export(source)
                method = describe_method(self._sample, self.options, self._notes)
        self.about["methods"] = f"{self.about['methods']} {method}"
        self._built: dict[str, Table] = {}
        self.children = len({drawing["child_id"] for drawing in self._sample.drawings})
        self.drawings, self.strokes = len(self._sample.drawings), len(self._sample.classes)

    @property
    def notes(self) -> list[str]:
        """What to keep in mind about this study's data."""
        return [text(key, **fields) for key, fields in self._notes]

    @cached_property
    def series(self) -> list[ages.Series]:
        by, months = self.options.by, self.options.band_months
        return list(ages.follow_measures(self._sample, self._details, by, months))

    @cached_property
    def panels(self) -> dict[str, list[ages.Series]]:
        """By the name of each measure's figure, the series in it. One of only zeros has none."""
        found: dict[str, list[ages.Series]] = {}
        for series in self.series:
            found.setdefault(series.measure.figure or series.measure.name, []).append(series)
        return {
            name: own
            for name, own in found.items()
            if any(each.children and each.points.values.any() for each in own)
        }

    @property
    def figures(self) -> list[str]:
        return list(self._plotters)

    def plot(self, name: str = "classes_by_age") -> "Plot":
        """Draw one of `figures`, as a Matplotlib figure."""
        if name not in self._plotters:
            raise KeyError(f"{name!r} is not one of its figures: {', '.join(self.figures)}")
        return self._plotters[name]()

    def save(self, folder: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Write the tables and figures. Only an earlier summary's files are replaced unasked."""
        from scribblescope.export.summary.saving import save_summary

        save_summary(self, Path(folder), overwrite=overwrite)

    @cached_property
    def _plotters(self) -> "dict[str, Callable[[], Plot]]":
        from scribblescope.export.summary import age_plots, class_plots

        months, found = self.options.band_months, {}
        if "strokes_per_drawing" in self.panels:
            found["classes_by_age"] = partial(class_plots.plot_classes, self.series, months)
            found["kinds_by_age"] = partial(class_plots.plot_kinds, self.series, months)
        if self.examples:
            found["gallery"] = partial(class_plots.plot_gallery, self.examples)
        return found | {k: partial(age_plots.plot_measures, own) for k, own in self.panels.items()}

    def __getitem__(self, name: str) -> Table:
        if name not in self._layouts:
            raise KeyError(f"{name!r} is not one of a summary's tables: {', '.join(self)}")
        if name not in self._built:
            builders: dict[str, Callable[[], Iterable[Cells]]] = {
                "children": lambda: rows.tabulate_children(self._sample, self._details),
                "drawings": lambda: rows.tabulate_drawings(self._sample, self._details),
                "by_age": lambda: ages.tabulate_bands(self.series, self.options.band_months),
                "trends": lambda: ages.tabulate_trends(self.series),
                "codebook": lambda: describe_tables(self._layouts, "summary_table"),
            }
            with speaking(ENGLISH):
                self._built[name] = make_table(name, self._layouts[name], builders[name]())
        return self._built[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._layouts)

    def __len__(self) -> int:
        return len(self._layouts)

    def __repr__(self) -> str:
        return f"<Summary of {self.children} children: {', '.join(self)}>"


def summarise(
    study: str | os.PathLike[str],
    *,
    by: str | Iterable[str] = (),
    where: Mapping[str, object] | None = None,
    band_months: int = 12,
    min_size: float = 0,
    sure_only: bool = False,
    identifying: bool = False,
) -> Summary:
    """Summarise a study by drawing, by child and round, and by age. The file is never changed.

    Args:
        study: The study file.
        by: Split `by_age` and `trends` by task, round, group, hand, device or your own columns.
        where: Keep the drawings that have this value, or one of these, in each such column.
        band_months: The width of an age band.
        min_size: Leave out strokes whose width and height are both less, in the ink's units.
        sure_only: Leave out strokes whose class is the model's unsure guess.
        identifying: Also give those of your own columns that could identify a child.

    Returns:
        A `Summary`, which maps each table's name to its `Table`, and can `plot` and `save`.

    Example:
        >>> summary = summarise("lab.study", by="sex", where={"task": "free"})  # doctest: +SKIP
        >>> summary["by_age"].to_pandas().query("measure == 'lines_share'")  # doctest: +SKIP
        >>> summary.plot("lines")  # doctest: +SKIP
    """
    filters = {name: _as_texts(values) for name, values in (where or {}).items()}
    options = Options(_as_texts(by), filters, band_months, min_size, sure_only)
    with Study(Path(study), read_only=True) as opened:
        return Summary(opened, options, identifying=identifying)


def _as_texts(given: object) -> tuple[str, ...]:
    several = isinstance(given, Iterable) and not isinstance(given, str)
    return tuple(map(str, given)) if several else (str(given),)  # type: ignore[call-overload]
