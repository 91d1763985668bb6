"""Why a page was not simply scored or staged.

Studies store these codes, and the catalogue's `[reason]` section words them. A code that the
scorer no longer gives keeps its entry there, for the studies that hold it.
"""

from collections.abc import Iterable
from enum import StrEnum, auto

from scribblescope.core.wording import text


class Reason(StrEnum):
    """A reason for the status `review` or, for the last two, `not_a_person`."""

    SEVERAL = auto()
    CUT_OFF = auto()
    UNSURE = auto()
    UPRIGHT = auto()
    BEYOND = auto()
    DOUBTFUL = auto()
    DARK = auto()
    BLURRED = auto()
    SMALL = auto()
    SHOW_THROUGH = auto()
    SHEETS = auto()
    INVERTED = auto()
    INTO_MARK = auto()
    NO_DRAWING = auto()
    OUTSIDE_CLASSES = auto()
    RETRAIN = auto()
    SHAPES = auto()
    SCRIBBLE = auto()


def describe_reasons(codes: Iterable[str]) -> str:
    """Put reasons into words, as one line.

    >>> describe_reasons([Reason.SCRIBBLE])
    'a scribble'
    """
    return "; ".join(text(f"reason.{code}") for code in codes)
