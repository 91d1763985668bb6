"""Where the answers about whole drawings are kept. Scores and stages are stored alike."""

from typing import NamedTuple

from scribblescope.core.tasks import RatedTask


class Answers(NamedTuple):
    """`view` has those of the `table` that stand. `queue` is a column of `drawings`, which is
    set for the drawings that this task is about.
    """

    table: str
    view: str
    queue: str


OF_DRAWINGS: dict[RatedTask, Answers] = {
    "figures": Answers("scores", "score_details", "scoring"),
    "stages": Answers("stagings", "staging_details", "staging"),
}
