"""What an answer is made of, so that agreement and accuracy can be given part by part."""

from typing import NamedTuple

from scribblescope.core.tasks import RatedTask
from scribblescope.figures.goodenough import CODES
from scribblescope.scribbles.kellogg import CLASSES
from scribblescope.stages.definitions import KIND_NAMES
from scribblescope.study.records.stagings import STAGE_NAMES


class Parts(NamedTuple):
    """An answer's first value may be one of several `classes`. `ticks` are each a yes or a no.

    Both go by the part's key: to the class's number, and to the tick's place among the values.
    """

    classes: dict[str, int]
    ticks: dict[str, int]


def _none_last(names: list[str]) -> dict[str, int]:
    return {names[number]: number for number in (*range(1, len(names)), 0)}


PARTS: dict[RatedTask, Parts] = {
    "scribbles": Parts(_none_last([str(entry.id) for entry in CLASSES]), {}),
    "figures": Parts({}, {code: at for at, code in enumerate(CODES)}),
    "stages": Parts(
        _none_last([*STAGE_NAMES]), {name: at for at, name in enumerate(KIND_NAMES, 1)}
    ),
}
