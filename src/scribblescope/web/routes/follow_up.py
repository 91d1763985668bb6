"""The private follow-up list."""

from fastapi import APIRouter, Request
from fastapi.responses import Response

from scribblescope.study import follow_up
from scribblescope.study.records.children import list_children
from scribblescope.study.records.fields import Form
from scribblescope.web.listing import cut_page
from scribblescope.web.rendering import page
from scribblescope.web.state import CurrentStudy, Json

router = APIRouter()

_ENTRIES_A_PAGE = 30


class Closing(Form):
    """The drawings that the page showed as causes, so that a newer one is not closed unseen."""

    drawings: list[int]


@router.get("/follow-up")
def show(request: Request, study: CurrentStudy) -> Response:
    entries = follow_up.list_follow_ups(study)
    return page(
        request,
        "follow_up.html",
        entries=entries,
        listing=cut_page(request, entries.open, _ENTRIES_A_PAGE),
        children=list_children(study),
        longest=follow_up.MAX_NOTE,
    )


@router.post("/api/follow-up/notes")
def add_note(study: CurrentStudy, note: follow_up.Note) -> Json:
    follow_up.add_note(study, note)
    return {}


@router.delete("/api/follow-up/notes/{note_id}")
def delete_note(study: CurrentStudy, note_id: int) -> Json:
    follow_up.delete_note(study, note_id)
    return {}


@router.put("/api/follow-up/{child_id}/closed")
def close(study: CurrentStudy, child_id: int, closing: Closing) -> Json:
    follow_up.close_follow_up(study, child_id, closing.drawings)
    return {}


@router.delete("/api/follow-up/{child_id}/closed")
def reopen(study: CurrentStudy, child_id: int) -> Json:
    follow_up.reopen_follow_up(study, child_id)
    return {}
