"""The studio's pages and pictures, as responses."""

from functools import cache
from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse, Response
from jinja2 import Environment
from starlette.requests import HTTPConnection

from scribblescope.core.languages import current_language
from scribblescope.core.translations import load_translations
from scribblescope.core.wording import catalogue, text
from scribblescope.export.rendering import make_environment
from scribblescope.figures.item_pictures import draw_item_pictures
from scribblescope.study.progress import has_ink
from scribblescope.study.records.images import media_type
from scribblescope.study.records.stagings import has_free
from scribblescope.study.records.visits import FREE_TASK, PERSON_TASK
from scribblescope.web.security import MAX_UPLOAD_BYTES, refusal
from scribblescope.web.viewer import address_for, rater_of

# The pages that a counsellor never needs, each with its name in the catalogue's [research].
_RESEARCH_PAGES = (
    ("/children", "record"),
    ("/import", "import"),
    ("/free", "free"),
    ("/results", "results"),
    ("/groups", "groups"),
    ("/validate", "validate"),
    ("/collect", "collect"),
    ("/export", "export"),
)


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


def page(request: Request, template: str, *, status: int = 200, **values: Any) -> HTMLResponse:
    """Render a whole page. What is passed as `data` reaches the page's scripts."""
    studio = request.app.state.studio
    data = {"study": studio.study.uid, "uploadLimit": MAX_UPLOAD_BYTES} | values.pop("data", {})
    html = render(
        template,
        request=request,
        studio=studio,
        rater=rater_of(request),
        data=data | wording_for_scripts(),
        **values,
    )
    return HTMLResponse(html, status)


def wording_for_scripts() -> dict[str, object]:
    """Give what page.js needs among a page's `data`, in the present language."""
    plurals = "".join(map(str, load_translations(current_language()).plurals))
    return {"wording": catalogue()["browser"], "plurals": plurals}


def turn_away(request: HTTPConnection, key: str) -> Response:
    """Refuse someone who has not been let in, saying how to be and nothing about the study."""
    if request.scope["path"].startswith("/api/"):
        return refusal(403, key)
    policy = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'"}
    return HTMLResponse(render("stranger.html", message=text(key)), 403, policy)


def as_picture(content: bytes) -> Response:
    return Response(content, media_type=media_type(content))


@cache
def _environment() -> Environment:
    environment = make_environment("scribblescope.web")
    environment.globals |= {"address_for": address_for, "item_pictures": draw_item_pictures}
    environment.globals |= {
        "has_ink": has_ink,
        "has_free": has_free,
        "RESEARCH_PAGES": _RESEARCH_PAGES,
    }
    environment.globals |= {"PERSON_TASK": PERSON_TASK, "FREE_TASK": FREE_TASK}
    return environment
