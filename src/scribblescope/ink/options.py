"""What a user can tell the readers where a file does not say."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from scribblescope.core.errors import InputError
from scribblescope.core.wording import say

MS_PER = {"s": 1000.0, "ms": 1.0, "us": 1e-3, "ns": 1e-6}
_CHOICES = {"svc_order": ("xy", "yx"), "units": ("px", "mm"), "y_axis": ("down", "up")}


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """Settles what a file leaves open. None leaves it to the reader, which says what it assumed.

    Example:
        >>> ReadOptions(columns={"x": "PosX", "y": "PosY"}, time_unit="0.1ms", y_axis="up")
    """

    columns: Mapping[str, str] = field(default_factory=dict)
    """A table's column, by name or by number from 1, for a role: {"x": "PosX"}.

    "-" leaves a role without a column, {"t": "-"}, or a column without a role, {"remark": "-"}.
    """

    svc_order: Literal["xy", "yx"] | None = None
    """Which coordinate comes first in an SVC file."""

    time_unit: str | None = None
    """"s", "ms", "us" or "ns", or the length of a clock's tick, such as "0.1ms"."""

    units: Literal["px", "mm"] | None = None
    """The unit of x and y."""

    y_axis: Literal["down", "up"] | None = None
    """Which way y runs, in a format that does not define it."""

    lifts: Literal["none", "jumps"] | float | None = None
    """Where the pen lifts if no column says so: nowhere, wherever the position jumps, or at each
    gap in time of over this many milliseconds."""

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if (value := getattr(self, name)) not in (None, *choices):
                raise InputError(f"{name} must be {' or '.join(choices)}, not {value!r}")
        if self.time_unit is not None:
            tick_ms(self.time_unit)
        gap = isinstance(self.lifts, int | float) and self.lifts > 0
        if not gap and self.lifts not in (None, "none", "jumps"):
            raise InputError(
                say("lifts must be none, jumps or milliseconds, not {lifts!r}", lifts=self.lifts)
            )


def parse_lifts(text: str | None) -> Any:
    """Read `ReadOptions.lifts` as it is typed."""
    return float(text) if text and re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", text) else text or None


def tick_ms(time_unit: str) -> float:
    """The milliseconds in a unit of time such as 's' or '0.1ms'."""
    found = re.fullmatch(r"(\d{0,9}\.?\d{1,9})? ?([mun]?s)", time_unit)
    if not found or not float(found[1] or 1):
        raise InputError(
            say(
                "a unit of time is s, ms, us, ns or such as 0.1ms, not {time_unit!r}",
                time_unit=time_unit,
            )
        )
    return float(found[1] or 1) * MS_PER[found[2]]
