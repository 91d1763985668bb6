"""Joining a tablet or phone: the computer's page with the QR code, and the device's own pages."""

from datetime import timedelta

import segno
from fastapi import APIRouter, Request
from fastapi.responses import RedirectResponse, Response
from starlette.requests import HTTPConnection

from scribblescope.study.progress import current_round, is_over
from scribblescope.study.records.rounds import WITHIN_DAYS
from scribblescope.web.rendering import page, turn_away
from scribblescope.web.security import COOKIE_SECONDS
from scribblescope.web.state import CurrentStudio, Json, Studio, device_of

router = APIRouter()
joined_router = APIRouter()


@router.get("/devices")
def devices_page(request: Request, studio: CurrentStudio) -> Response:
    origins = request.app.state.network.origins
    links = [f"{origin}/join?secret={studio.devices.secret}" for origin in origins]
    codes = {link: segno.make(link).svg_inline(omitsize=True, light="#fff") for link in links}
    return page(request, "devices.html", codes=codes, waiting=not codes and studio.devices.all)


@router.post("/api/network")
async def let_in(request: Request) -> Json:
    request.app.state.network.open(request.scope["server"][1] + 1)
    return {}


@router.delete("/api/network")
async def shut_out(request: Request) -> Json:
    await request.app.state.network.disconnect()
    return {}


def admit(request: HTTPConnection) -> Response | None:
    """Let through only a device that has joined, or is about to."""
    studio: Studio = request.app.state.studio
    device = studio.devices.recognise(request.cookies.get(_cookie(studio), ""))
    request.scope["device"], path = device, request.scope["path"]
    return None if device or path == "/join" else turn_away(request, "devices.scan_again")


@joined_router.get("/join")
def join(request: Request, studio: CurrentStudio, secret: str = "") -> Response:
    onward = RedirectResponse("/", 303)
    if not device_of(request):
        if not (token := studio.devices.join(secret, *request.scope["server"])):
            return turn_away(request, "devices.scan_again")
        onward.set_cookie(_cookie(studio), token, COOKIE_SECONDS, secure=True, httponly=True)
    return onward


@joined_router.get("/")
def waiting_page(request: Request, studio: CurrentStudio) -> Response:
    current = current_round(studio.study)
    if current and is_over(studio.study, current, timedelta(days=WITHIN_DAYS)):
        current = None  # these photos are a new test's
    return page(request, "device.html", device=device_of(request), round=current)


def _cookie(studio: Studio) -> str:
    """A device may have joined several of one computer's studies."""
    return f"__Host-device-{studio.keys.name}"
