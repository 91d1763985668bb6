"""Judge what was seen on a page: its score, and whether that may be taken as it stands."""

from dataclasses import replace

from scribblescope.figures.evidence import locate_items
from scribblescope.figures.goodenough import CODES, MAX_SCORE, age_equivalent_months
from scribblescope.figures.locating import MAYBE_SEVERAL, Figure, Sighting
from scribblescope.figures.reasons import Reason
from scribblescope.figures.result import FigureScore, Status
from scribblescope.figures.totals import (
    CLEARLY_A_PERSON,
    Calibration,
    choose_items_to_check,
    compute_total,
)
from scribblescope.pages.quality import Quality
from scribblescope.pages.viewing import View

_DARKEST_PAPER = 40  # grey level
_SMALLEST = 40  # pixels along a figure
_MOST_BLUR = 0.0075  # of a figure's longer side
_PIXEL_BLUR = 2.5  # pixels; a small picture's edges are this soft through no fault of the focus
# The share of the light that marks must take. Real pencil takes more than this, and takes twice as
# much where a scanner or an app has made the paper white.
_FAINTEST = 0.1
_SMUDGE = 0.05  # the share that faint pencil still takes when far out of focus
_WHITE_PAPER = 235
_WIDEST = 13  # points from end to end of a range; a wider one is too often far out


def judge(seen: Sighting, calibration: Calibration, version: str, *, paper: bool) -> FigureScore:
    """`paper` is the user's word that it was drawn on paper."""
    view, figure = seen.view, seen.figure
    result = FigureScore(
        status="blank",
        source=figure.pixels if figure else view.pixels,
        rotation=view.rotation or (figure.rotation if figure else 0),
        page=view.page.number,
        model_version=version,
    )
    if figure is None:
        if not (doubts := doubt_blank(seen.quality)):
            return result
        unknown = replace(result, score=0, score_low=0, score_high=MAX_SCORE)
        return replace(unknown, status="review", reasons=doubts)
    reading = figure.reading
    total = compute_total(reading.items, seen.person, reading.shape, calibration)
    checks = check_picture(view, seen.sheets, seen.quality)
    if total.is_person:
        checks |= _check_figure(seen, figure)
        checks[Reason.BEYOND] = total.score > calibration.highest
        checks[Reason.DOUBTFUL] = total.high - total.low > _WIDEST and seen.person > 0.9
    elif seen.finding.person > CLEARLY_A_PERSON:  # what is left of one, or a crowd, looks like none
        checks |= {Reason.SEVERAL: seen.finding.several > 0.7, Reason.CUT_OFF: seen.cut > 0.9}
    reasons = [reason for reason, holds in checks.items() if holds]
    status: Status = "review" if reasons else "scored" if total.is_person else "not_a_person"
    if status == "review" and not total.is_person:  # a bad picture may hide any drawing
        total = replace(total, high=MAX_SCORE)
    if status == "not_a_person":
        reasons = [Reason.SHAPES if total.score else Reason.SCRIBBLE]
    has_age = status == "scored" and not view.page.recorded and (paper or seen.shows_paper)
    return replace(
        result,
        status=status,
        reasons=tuple(reasons),
        score=total.score,
        score_low=total.low,
        score_high=total.high,
        age_equivalent_months=age_equivalent_months(total.score) if has_age else None,
        items=dict(zip(CODES, total.items.round(3).tolist(), strict=True)),
        items_to_check=choose_items_to_check(total.items) if total.is_person else (),
        needs_eye=tuple(calibration.unlearned),
        evidence=locate_items(reading.parts * total.is_person, reading.places),
    )


def check_picture(view: View, sheets: int, quality: Quality) -> dict[Reason, bool]:
    """What may be wrong with the picture itself, whatever it shows."""
    dark = quality.paper < _DARKEST_PAPER
    faint = quality.contrast < _FAINTEST * (2 if quality.paper > _WHITE_PAPER else 1)
    blurred = _is_blurred(quality)
    return {
        Reason.DARK: dark,
        Reason.BLURRED: blurred and not dark,
        Reason.SHOW_THROUGH: faint and not (dark or blurred),
        Reason.INVERTED: view.inverted,
        Reason.SHEETS: sheets > 1,
        Reason.INTO_MARK: view.drawn_into_mark,
    }


def doubt_blank(quality: Quality) -> tuple[Reason, ...]:
    """Why a page on which nothing was found may have a drawing all the same."""
    if quality.paper < _DARKEST_PAPER:
        return (Reason.DARK,)
    return (Reason.BLURRED,) if quality.contrast > _SMUDGE and _is_blurred(quality) else ()


def _is_blurred(quality: Quality) -> bool:
    return quality.blur > max(_MOST_BLUR * quality.side, _PIXEL_BLUR)


def _check_figure(seen: Sighting, figure: Figure) -> dict[Reason, bool]:
    """What may be wrong with a figure that was taken for a person."""
    return {
        Reason.SMALL: seen.quality.side < _SMALLEST,
        Reason.SEVERAL: seen.finding.several > MAYBE_SEVERAL and seen.sheets == 1,
        Reason.CUT_OFF: seen.cut > 0.5,
        Reason.UNSURE: seen.person < CLEARLY_A_PERSON,
        Reason.UPRIGHT: figure.reading.upright < 0.3,
    }
