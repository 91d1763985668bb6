"""When a score must not be taken as it stands, and why."""

from scribblescope.figures.network import Reading
from scribblescope.figures.reasons import Reason
from scribblescope.figures.totals import CLEARLY_A_PERSON, Total
from scribblescope.pages.cleaning import SMALL, CleanPage, Figure

_CUT_DOUBT = (1, 0.3, 0.03, 0.005)  # by the most lines that cross one edge


def find_reasons(
    page: CleanPage, figure: Figure, reading: Reading, total: Total, *, people: int, highest: int
) -> list[Reason]:
    """Every reason for a person to look; none for an ordinary page."""
    # A speck of scribble is no reason to ask for a larger picture.
    reasons = [
        page.problem or (figure.problem if total.is_person or figure.problem != SMALL else "")
    ]
    if total.is_person:
        checks = {
            Reason.SEVERAL: people > 1 or reading.several > 0.5,
            Reason.CUT_OFF: _is_cut_off(figure, reading),
            Reason.UNSURE: reading.person < CLEARLY_A_PERSON,
            Reason.UPRIGHT: reading.turns[0] < 0.3,
            Reason.BEYOND: total.score > highest,
        }
        reasons += [reason for reason, holds in checks.items() if holds]
    return [Reason(reason) for reason in reasons if reason]


def _is_cut_off(figure: Figure, reading: Reading) -> bool:
    """A tightly cropped figure touches the edges too, so the network must have some doubt.

    Little is asked of it, because many of the figures that it learned from ran to the edge.
    """
    return reading.cut > _CUT_DOUBT[min(max(figure.crossings), 3)]
