"""Who may ask, how much they may send, and what a browser may do with the answer."""

import re
import secrets
from collections.abc import Callable, Collection

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from scribblescope.core.wording import text

MAX_BACKUP_BYTES = 50_000_000_000
MAX_UPLOAD_BYTES = 200_000_000
MAX_EVENT_BYTES = 16_000_000
MAX_FORM_BYTES = 1_000_000
COOKIE_SECONDS = 400 * 86_400  # the longest that browsers allow

_UPLOADS = re.compile(r"/api/(pictures|roster|children/\d+/ink|staging/\w+/table)")
_STREAMED = re.compile(r"/api/(restore|staging/\w+/files)")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; object-src 'none'; base-uri 'none'; "
    "img-src 'self' data:; form-action 'self'; frame-ancestors 'self'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def refusal(status: int, key: str, **values: object) -> Response:
    return JSONResponse({"error": text(key, **values)}, status)


def same_secret(given: str, known: str) -> bool:
    """Compare in a time that does not tell how much was right."""
    return secrets.compare_digest(given.encode(), known.encode())


class Guard:
    """Refuses a request by its headers, before any of its body is read.

    A foreign Host is how a web page reaches a local server by rebinding its own name, and a
    foreign Origin is how it would write to one.
    """

    def __init__(
        self,
        app: ASGIApp,
        hosts: Collection[str],
        admit: Callable[[HTTPConnection], Response | None],
    ) -> None:
        self._app = app
        self._hosts = hosts
        self._admit = admit

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
                # Nothing about a child may stay behind in the browser's cache.
                public = scope["path"].startswith("/static/")
                headers.setdefault("Cache-Control", "no-cache" if public else "no-store")
            await send(message)

        request = HTTPConnection(scope)
        answer = self._foreign(request) or self._admit(request) or _oversized(request)
        return await (answer or self._app)(scope, receive, send_guarded)

    def _foreign(self, request: HTTPConnection) -> Response | None:
        headers = request.headers
        host = headers.get("host", "")
        if re.sub(r":\d+$", "", host) not in self._hosts:
            return refusal(400, "error.foreign_host")
        own = f"{request.scope['scheme']}://{host}"
        embedded = headers.get("sec-fetch-dest") != "document" or request.scope["method"] != "GET"
        elsewhere = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if headers.get("origin", own) != own or (elsewhere and embedded):
            return refusal(403, "error.foreign_origin")
        return None


def _oversized(request: HTTPConnection) -> Response | None:
    if "transfer-encoding" in request.headers:
        return refusal(411, "error.no_length")
    path = request.scope["path"]
    limit = MAX_EVENT_BYTES if path.endswith("/events") else MAX_FORM_BYTES
    if _UPLOADS.fullmatch(path):
        limit = MAX_UPLOAD_BYTES
    elif _STREAMED.fullmatch(path) and not request.scope.get("device"):
        limit = MAX_BACKUP_BYTES
    if int(request.headers.get("content-length", 0)) > limit:
        return refusal(413, "error.too_large", megabytes=limit // 10**6)
    return None
