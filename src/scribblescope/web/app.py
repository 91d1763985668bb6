"""The two web apps: the whole studio for this computer, and a small one for joined devices."""

import errno
import mimetypes
from collections.abc import Collection
from functools import partial

from fastapi import APIRouter, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from pydantic import ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.staticfiles import StaticFiles

from scribblescope.core.errors import ScribblescopeError
from scribblescope.core.languages import speaking
from scribblescope.core.wording import text
from scribblescope.study.records.fields import explain
from scribblescope.study.store.database import NotFoundError, StorageError
from scribblescope.web.device_server import DeviceServer
from scribblescope.web.door import Door
from scribblescope.web.language import Interpreter, language_of
from scribblescope.web.rendering import page
from scribblescope.web.routes import (
    children,
    devices,
    drawings,
    files,
    follow_up,
    free,
    handouts,
    home,
    importing,
    raters,
    rating,
    recording,
    remote,
    reports,
    results,
    review,
    roster,
    rounds,
    sharing,
    uploads,
    validation,
    watching,
)
from scribblescope.web.security import Guard
from scribblescope.web.state import Studio

_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def create_app(studio: Studio, lan_address: str | None = None) -> FastAPI:
    own = (
        home,
        rounds,
        children,
        roster,
        importing,
        drawings,
        watching,
        review,
        free,
        reports,
        results,
        handouts,
        follow_up,
        files,
        sharing,
        validation,
        rating,
        remote,
        raters,
        devices,
    )
    app = _assemble(studio, *(module.router for module in own))
    app.state.network = DeviceServer(studio, partial(create_device_app, studio), lan_address)
    app.add_middleware(Guard, hosts=("127.0.0.1", "localhost"), admit=Door(studio.keys).admit)
    app.add_middleware(Interpreter, worker=studio.worker)
    return app


def create_device_app(studio: Studio, addresses: Collection[str]) -> FastAPI:
    """A device can record and upload photos. No other route exists here, so none can leak."""
    app = _assemble(studio, devices.joined_router)
    app.add_middleware(Guard, hosts=addresses, admit=devices.admit)
    app.add_middleware(Interpreter)
    return app


def _assemble(studio: Studio, *routers: APIRouter) -> FastAPI:
    app = FastAPI(openapi_url=None)  # its documentation pages load scripts from the internet
    app.state.studio = studio
    for router in (*routers, recording.router, uploads.router):
        app.include_router(router)
    # On Windows the registry decides these, and some machines call a script plain text.
    for suffix, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app.mount(
        "/static",
        StaticFiles(packages=[(f"scribblescope.{home}", "static") for home in ("web", "export")]),
    )
    refused = (RequestValidationError, ValidationError, HTTPException, ClientDisconnect)
    for kind in (ScribblescopeError, OSError, *refused, Exception):
        app.add_exception_handler(kind, _answer_error)
    return app


def _answer_error(request: Request, error: Exception) -> Response:
    with speaking(language_of(request)):  # an unexpected error is answered outside all middleware
        status, message = _describe(error)
        if request.url.path.startswith("/api/"):
            return JSONResponse({"error": message}, status)
        return page(request, "error.html", status=status, message=message)


def _describe(error: Exception) -> tuple[int, str]:
    match error:
        case NotFoundError() | HTTPException(status_code=404):
            return 404, text("error.not_found")
        case StorageError():
            return 507, str(error)
        case ScribblescopeError():
            return 400, str(error)
        case RequestValidationError() | ValidationError():
            return 422, explain(error)
        case HTTPException():
            return error.status_code, error.detail
        case OSError(errno=errno.ENOSPC):
            return 507, text("storage.no_room")
    return 500, text("error.unexpected")
