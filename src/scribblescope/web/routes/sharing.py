"""Showing exactly what an export without names would hold, and approving its pictures."""

from typing import Annotated, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Request
from fastapi.responses import Response
from pydantic import Field

from scribblescope.core.wording import text
from scribblescope.ink.formats.svg.writing import write_svg
from scribblescope.study.rating.sampling import list_sample
from scribblescope.study.records import sharing
from scribblescope.study.records.drawings import get_drawing, list_all_drawings
from scribblescope.study.records.fields import Form
from scribblescope.study.records.pictures import mark_areas
from scribblescope.study.records.strokes import all_ink, list_strokes
from scribblescope.study.store.database import NotFoundError
from scribblescope.web.listing import cut_page
from scribblescope.web.rendering import as_picture, page
from scribblescope.web.state import CurrentStudy

router = APIRouter()

_PAGE_SIZE = 36

Sampled = Literal["figures", "stages"] | None


class Ticks(Form):
    """The ids of one page's drawings, and for each ticked one its id and its picture's digest."""

    shown: list[Annotated[int, Field(ge=1, lt=2**63)]]
    ticked: list[Annotated[str, Field(pattern=r"^[0-9]{1,18}/[0-9a-f]{64}$")]]
    page: int | None = None  # the one to go on to
    sample: Sampled = None


@router.get("/export/{kind}")
def gallery(
    request: Request, study: CurrentStudy, kind: Literal["pictures", "ink"], sample: Sampled = None
) -> Response:
    """With `sample`, it shows just that sample's pictures, which go to a rater who is elsewhere."""
    drawings = [
        drawing
        for drawing in list_all_drawings(study)
        if not drawing["excluded"] and (drawing["kind"] == "picture") == (kind == "pictures")
    ]
    if sample:
        drawings = [get_drawing(study, e.subject.key) for e in list_sample(study, sample)]
        # Raters in the studio wait only for the pages on which no mark was found.
        drawings.sort(key=lambda drawing: (bool(mark_areas(study, drawing)), drawing["id"]))
    listing = cut_page(request, drawings, _PAGE_SIZE)
    digests, approved = {}, set()
    for row in listing.rows if kind == "pictures" else ():
        digests[row["id"]] = sharing.picture_to_share(study, get_drawing(study, row["id"]))[1]
        if sharing.approved_digest(study, row["id"]) == digests[row["id"]]:
            approved.add(row["id"])
    return page(
        request,
        "sharing.html",
        kind=kind,
        listing=listing,
        digests=digests,
        approved=approved,
        sample=sample,
    )


@router.get("/export/pictures/{drawing_id}/{digest}")
def picture(study: CurrentStudy, drawing_id: int, digest: str) -> Response:
    """The digest makes sure that a tick is for the picture that was beside it."""
    content, present = sharing.picture_to_share(study, get_drawing(study, drawing_id))
    if digest != present:
        raise NotFoundError(text("error.not_found"))
    return as_picture(content)


@router.get("/export/ink/{drawing_id}")
def ink(study: CurrentStudy, drawing_id: int) -> Response:
    strokes = [stroke for stroke in list_strokes(study, drawing_id) if sharing.may_share(stroke)]
    return as_picture(write_svg(all_ink(get_drawing(study, drawing_id), strokes)).encode())


@router.put("/api/export/pictures")
def approve(study: CurrentStudy, form: Ticks) -> dict[str, str]:
    ticked = {int(number): digest for number, digest in (t.split("/") for t in form.ticked)}
    sharing.approve_pictures(study, {number: ticked.get(number) for number in form.shown})
    if form.page:
        query = form.model_dump(include={"page", "sample"}, exclude_none=True)
        return {"go": f"/export/pictures?{urlencode(query)}"}
    return {"go": f"/validate/{form.sample}/sample" if form.sample else "/export"}
