"""The study's raters: putting a name right, joining two, and removing one."""

from fastapi import APIRouter, Request
from fastapi.responses import Response

from scribblescope.study.rating import raters
from scribblescope.study.records.fields import Line
from scribblescope.tables.children import fold_name
from scribblescope.web.rendering import page
from scribblescope.web.state import CurrentStudy
from scribblescope.web.viewer import Signed, address_for, rater_of

router = APIRouter()


class Renaming(Signed):
    name: Line


@router.get("/raters")
def raters_page(request: Request, study: CurrentStudy) -> Response:
    return page(request, "raters.html", raters=raters.list_raters(study))


@router.post("/api/raters/rename")
def rename(request: Request, study: CurrentStudy, form: Renaming) -> dict[str, str]:
    raters.rename_rater(study, form.rater, form.name)
    return _go_on_as(request, form.rater, form.name)


@router.post("/api/raters/merge")
def merge(request: Request, study: CurrentStudy, form: Renaming) -> dict[str, str]:
    raters.merge_raters(study, form.rater, form.name)
    return _go_on_as(request, form.rater, form.name)


@router.post("/api/raters/remove")
def remove(request: Request, study: CurrentStudy, form: Signed) -> dict[str, str]:
    raters.remove_rater(study, form.rater)
    return _go_on_as(request, form.rater, "")


def _go_on_as(request: Request, old: str, new: str) -> dict[str, str]:
    """A tab that went on under the old name would bring it back with its next answer."""
    own = fold_name(rater_of(request)) == fold_name(old)
    return {"go": address_for(new, "/raters")} if own else {}
