"""A pandas DataFrame as a table. pandas is never imported: the frame brings what is needed."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

import numpy as np

from scribblescope.tables.reading import Line, Table


def is_frame(value: object) -> bool:
    return hasattr(value, "columns") and hasattr(value, "itertuples")


def frame_table(frame: Any) -> Table:
    """Line 1 is the header, as in the frame's CSV. An index that has a name counts as a column."""
    levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
    frame = frame.reset_index(levels) if levels else frame
    return Table(_rows(frame.astype(object).where(frame.notna(), None)), None)


def _rows(frame: Any) -> Iterator[Line]:
    if any(isinstance(name, str) for name in frame.columns):
        yield 1, [str(name).strip() for name in frame.columns]
    for line, row in enumerate(frame.itertuples(index=False, name=None), 2):
        if any(cells := [*map(_text, row)]):
            yield line, cells


def _text(value: object) -> str:
    if isinstance(value, timedelta):
        minutes, seconds = divmod(value.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:09.6f}"
    if isinstance(value, np.ndarray | tuple):
        return str(np.asarray(value).tolist())
    return "" if value is None else str(value).strip()
