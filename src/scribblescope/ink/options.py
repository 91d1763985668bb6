"""What a user can tell the readers where a file does not say."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

TimeUnit = Literal["s", "ms", "us"]


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    columns: Mapping[str, str] = field(default_factory=dict)
    """A table's column, by name or by number from 1, for a role: {"x": "PosX"}; "-" for none."""

    svc_order: Literal["xy", "yx"] | None = None
    """Which coordinate comes first in an SVC file."""

    time_unit: TimeUnit | None = None
    units: Literal["px", "mm"] | None = None
