"""Tables of samples: one stroke with no header, or any number under named columns."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from scribblescope.core.arrays import Bools, Floats, Ints
from scribblescope.core.errors import InputError
from scribblescope.core.numbers import choose_decimal_mark, is_number, parse_numbers
from scribblescope.core.tables import Line, Table, find_header
from scribblescope.ink.formats.columns import Column, match_columns
from scribblescope.ink.formats.samples import cut_stroke, find_runs, to_milliseconds
from scribblescope.ink.model import CHANNELS, Drawing, Stroke, Units
from scribblescope.ink.options import ReadOptions

_THESIS_COLUMNS = ("x", "y", "pressure", "dt")
_LABELS = ("stroke", "drawing", "child", "colour", "pen_down", "pen_up")
_PEN_STATES = dict.fromkeys(["1", "1.0", "true", "yes", "y", "t", "down", "on"], True)
_PEN_STATES |= dict.fromkeys(["0", "0.0", "false", "no", "n", "f", "up", "off"], False)
_BLOCK_ROWS = 20_000
_MIN_AIR_SAMPLES = 3


class NotInkError(InputError):
    """The table has no coordinates, as a workbook's sheet of notes has none."""


def read_table(table: Table, options: ReadOptions) -> list[Drawing]:
    def is_header(cells: list[str]) -> bool:
        named = not any(map(is_number, cells[:2])) or not options.columns
        return named and {"x", "y"} <= match_columns(cells, options.columns).keys()

    header, rows = find_header(table, is_header)
    rows = (row for row in rows if not _is_remark(row[1]) and not (header and row[1] == header[1]))
    if header:
        width, columns = len(header[1]), match_columns(header[1], options.columns)
    else:
        rows, width, columns = _without_header(rows, options)
    if missing := [name for role, name in options.columns.items() if role not in columns]:
        raise InputError(f"the table has no column {missing[0]!r}")
    samples = _Samples(rows, columns, width, table.separator)
    return list(samples.drawings(options, one_stroke=not header and not options.columns))


def _is_remark(cells: list[str]) -> bool:
    """OpenHandWrite starts its remarks with '!', and others with '#', unlike Excel's errors."""
    first = cells[0]
    excel_error = first.startswith("#") and first.isupper() and " " not in first
    return first.startswith(("!", "#")) and not excel_error and not any(map(is_number, cells[1:]))


def _without_header(
    rows: Iterator[Line], options: ReadOptions
) -> tuple[Iterator[Line], int, dict[str, Column]]:
    first = next(rows, None)
    while first and sum(map(bool, first[1])) == 1 and not is_number("".join(first[1])[:1]):
        first = next(rows, None)  # a title
    if first is None or not any(map(is_number, first[1])):
        seen = f" (it has {', '.join(filter(None, first[1][:8]))[:120]})" if first else ""
        raise NotInkError(
            f"unknown format, or a table with no x and y columns{seen}; --columns names them",
            line=first[0] if first else None,
        )
    filled = [index for index, cell in enumerate(first[1]) if cell]
    if options.columns:
        columns = match_columns([""] * len(first[1]), options.columns)
    elif 2 <= len(filled) <= len(_THESIS_COLUMNS) and filled[1] == filled[0] + 1:
        roles = _THESIS_COLUMNS[: filled[-1] - filled[0] + 1]
        columns = {role: Column(at, role, None) for at, role in enumerate(roles, filled[0])}
    else:
        columns = {}
    if not {"x", "y"} <= columns.keys():
        raise NotInkError(
            "with no header, the columns must be x, y, and optionally pressure and ms since the "
            "last point; or number them, as in --columns x=2,y=3",
            line=first[0],
        )
    return chain([first], rows), len(first[1]), columns


class _Samples:
    """A table's columns as arrays. Labels are stored as their place in `names`."""

    def __init__(
        self, rows: Iterator[Line], columns: dict[str, Column], width: int, separator: str | None
    ) -> None:
        self.columns = columns
        codes: dict[str, int] = {"": 0}
        parts: dict[str, list[Floats | Ints]] = {role: [] for role in (*columns, "line")}
        mark = None
        while block := list(islice(rows, _BLOCK_ROWS)):
            lines = [line for line, _ in block]
            grid = [row if len(row) == width else _fit(row, width, line) for line, row in block]
            cells = {role: [row[at.index] for row in grid] for role, at in columns.items()}
            numeric = [role for role in columns if role not in _LABELS]
            mark = mark or choose_decimal_mark(
                chain(*(zip(lines, cells[role], strict=True) for role in numeric)), separator
            )
            parts["line"].append(np.array(lines))
            for role, column in cells.items():
                if role in numeric:
                    parts[role].append(parse_numbers(column, lines, role, mark))
                else:
                    parts[role].append(np.array([codes.setdefault(c, len(codes)) for c in column]))
        if mark is None:
            raise InputError("the table has a header but no points")
        self.names = list(codes)
        self.values = {role: np.concatenate(arrays) for role, arrays in parts.items()}
        self.lines = self.values.pop("line")

    def drawings(self, options: ReadOptions, *, one_stroke: bool) -> Iterator[Drawing]:
        values = self.values
        self._drop_point_counter()
        pages = self._label("drawing") + self._label("child") * len(self.names)
        runs = [[page] if one_stroke else self._find_strokes(page) for page in find_runs(pages)]
        channels = {name: values[name] for name in CHANNELS if name in values}
        if "pressure" in channels and not np.nan_to_num(channels["pressure"]).any():
            del channels["pressure"]
        notes: list[str] = []
        if clock := next((role for role in ("t", "dt") if role in values), None):
            t = values["t"] if clock == "t" else np.cumsum(np.nan_to_num(values["dt"]))
            unit = options.time_unit or self.columns[clock].unit or ("ms" if one_stroke else None)
            channels["t"], notes = to_milliseconds(t, list(chain(*runs)), unit)
        units, scale = self._units()
        channels["x"], channels["y"] = channels["x"] * scale, channels["y"] * scale
        for number, (page, strokes) in enumerate(zip(find_runs(pages), runs, strict=True), 1):
            labels = [self._text(role, page.start) for role in ("child", "drawing")]
            sides = [self._number(f"canvas_{side}", page.start) for side in ("width", "height")]
            yield Drawing(
                [self._stroke(channels, run) for run in strokes],
                name="/".join(filter(None, labels)) or str(number),
                canvas=(sides[0] * scale, sides[1] * scale) if sides[0] and sides[1] else None,
                units=units,
                notes=tuple(notes),
            )

    def _drop_point_counter(self) -> None:
        """Wacom numbers strokes under `idx`, but others number their rows under such a name."""
        column = self.columns.get("stroke")
        if column and "stroke" not in column.name.lower():
            counts_rows = len(find_runs(self.values["stroke"])) == len(self.lines)
            if counts_rows:
                del self.values["stroke"]

    def _label(self, role: str) -> Ints:
        """A label column; an empty cell repeats the one above, as a merged cell does."""
        if role not in self.values:
            return np.zeros(len(self.lines), dtype=np.int64)
        codes = self.values[role]
        filled: Ints = codes[np.maximum.accumulate(np.where(codes, np.arange(len(codes)), 0))]
        return filled

    def _find_strokes(self, page: slice) -> list[slice]:
        labels = self.values["stroke"][page] if "stroke" in self.values else None
        down = self._pen_down(page, labelled=labels is not None)
        if labels is None:
            labels = np.zeros(len(down), dtype=np.int64)
        elif (unlabelled := down & (labels == 0)).any():
            raise InputError("stroke is empty", line=int(self.lines[page][unlabelled.argmax()]))
        runs = [run for run in find_runs(np.where(down, labels, -1)) if down[run.start]]
        seen: dict[int, int] = {}
        for index, run in enumerate(runs):
            label = int(labels[run.start])
            if seen.get(label, index - 1) != index - 1:
                raise InputError(
                    f"stroke {self.names[label]!r} resumes after another one; keep each stroke's "
                    "rows together, or name the drawing's column with --columns drawing=NAME",
                    line=int(self.lines[page][run.start]),
                )
            seen[label] = index
        return [slice(page.start + run.start, page.start + run.stop) for run in runs]

    def _pen_down(self, page: slice, *, labelled: bool) -> Bools:
        for role in ("pen_down", "pen_up"):
            if role in self.values:
                codes, first, at = np.unique(self.values[role][page], True, True)
                states = [
                    self._pen_state(role, *pair)
                    for pair in zip(codes, self.lines[page][first], strict=True)
                ]
                down: Bools = np.array(states)[at] == (role == "pen_down")
                return down
        pressure = self.values["pressure"][page] if "pressure" in self.values else None
        if pressure is None or not (pressure > 0).any():
            return np.ones(page.stop - page.start, dtype=bool)
        down = pressure != 0
        if labelled:  # a pen often reports no pressure for the instant of landing or lifting
            for run in find_runs(down):
                down[run] |= run.stop - run.start < _MIN_AIR_SAMPLES
        return down

    def _pen_state(self, role: str, code: int, line: int) -> bool:
        text = self.names[code]
        if text.lower() not in _PEN_STATES:
            name = self.columns[role].name
            raise InputError(f"{name} is {text[:40]!r}; it should be 1 or 0", line=int(line))
        return _PEN_STATES[text.lower()]

    def _units(self) -> tuple[Units | None, float]:
        unit = self.columns["x"].unit
        if unit != self.columns["y"].unit:
            raise InputError("the x and y columns name different units")
        units: dict[str | None, Units] = {"px": "px", "mm": "mm", "cm": "mm"}
        return units.get(unit), 10 if unit == "cm" else 1

    def _stroke(self, channels: dict[str, Floats], run: slice) -> Stroke:
        stroke = cut_stroke(channels, self.lines, run)
        size, colour = self._number("brush_size", run.start), self._text("colour", run.start)
        return replace(stroke, brush_size=size, colour=colour) if size or colour else stroke

    def _text(self, role: str, row: int) -> str | None:
        return self.names[self.values[role][row]] or None if role in self.values else None

    def _number(self, role: str, row: int) -> float | None:
        value = float(self.values[role][row]) if role in self.values else 0
        return value if value > 0 else None


def _fit(cells: list[str], width: int, line: int) -> list[str]:
    if any(cells[width:]):
        raise InputError(f"this row has {len(cells)} cells, but the first has {width}", line=line)
    return (cells + [""] * width)[:width]
