"""Templates to HTML. Everything that they are given is escaped."""

from datetime import date
from functools import cache
from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse, Response
from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.requests import HTTPConnection

from scribblescope.core.wording import catalogue, text
from scribblescope.figures import goodenough
from scribblescope.scribbles.kellogg import CLASSES
from scribblescope.scribbles.results import TODDLER_NOTE
from scribblescope.study import norms
from scribblescope.study.models import SOFTWARE
from scribblescope.study.records.images import media_type
from scribblescope.study.records.scores import spell_reasons, standing
from scribblescope.web.security import MAX_UPLOAD_BYTES, refusal
from scribblescope.web.viewer import address_for, rater_of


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
        data=data | {"wording": catalogue()["browser"]},
        **values,
    )
    return HTMLResponse(html, status)


def turn_away(request: HTTPConnection, key: str) -> Response:
    """Refuse someone who has not been let in, saying how to be and nothing about the study."""
    if request.scope["path"].startswith("/api/"):
        return refusal(403, key)
    policy = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'"}
    return HTMLResponse(render("stranger.html", message=text(key)), 403, policy)


def as_picture(content: bytes) -> Response:
    return Response(content, media_type=media_type(content))


def spell_day(day: str | date | None) -> str:
    """Name the month, so that no reader can take it for the day."""
    if day is None:
        return text("common.undated")
    day = date.fromisoformat(str(day))
    month = text("common.months").split()[day.month - 1]
    return text("common.day", day=day.day, month=month, year=day.year)


def spell_age(months: int | None) -> str:
    return "" if months is None else text("common.age", years=months // 12, months=months % 12)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("scribblescope.web"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: "" if value is None else value,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {
        "day": spell_day,
        "age": spell_age,
        "reasons": spell_reasons,
        "percent": "{:.0%}".format,
    }
    environment.globals |= {
        "t": text,
        "address_for": address_for,
        "today": date.today,
        "standing": standing,
        "CLASSES": CLASSES,
        "TODDLER_NOTE": TODDLER_NOTE,
        "goodenough": goodenough,
        "norms": norms,
        "SOFTWARE": SOFTWARE,
        "catalogue": catalogue,
    }
    return environment
