"""Where everyone starts: the one next step, the tests so far, and the way to the research pages."""

from fastapi import APIRouter, Request
from fastapi.responses import RedirectResponse, Response

from scribblescope.study import progress
from scribblescope.study.follow_up import count_open
from scribblescope.study.records import groups, rounds
from scribblescope.study.records.drawings import find_round_of
from scribblescope.web.rendering import page
from scribblescope.web.state import CurrentStudy

router = APIRouter()


@router.get("/")
def home(request: Request, study: CurrentStudy) -> Response:
    current, undated = progress.current_round(study), progress.count_undated(study)
    ongoing = None
    if undated or (current and not progress.is_over(study, current)):
        ongoing = progress.follow_round(study, current["id"] if current and not undated else None)
    return page(
        request,
        "home.html",
        progress=ongoing,
        last=current,
        followed=count_open(study),
        rounds=rounds.summarise_rounds(study),
        sizes=groups.count_by_group(study),
        a_year_on=groups.a_year_on,
    )


@router.get("/research")
def research(request: Request) -> Response:
    return page(request, "research.html")


@router.get("/scoring")
def carry_on(request: Request, study: CurrentStudy, last: int = 0) -> Response:
    """Go to the round of the drawing `last`, or else to the one that is being worked on."""
    round_id = find_round_of(study, last)
    if round_id is None:
        current = None if progress.count_undated(study) else progress.current_round(study)
        round_id = current["id"] if current else 0
    return RedirectResponse(f"/rounds/{round_id}?{request.url.query}".rstrip("?"), 303)
