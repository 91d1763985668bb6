"""The language of each request: the one chosen in the menu, or else the browser's."""

from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Receive, Scope, Send

from scribblescope.core.languages import choose_language, list_languages, speaking
from scribblescope.web.worker import Worker


def language_of(request: HTTPConnection) -> str:
    chosen = request.cookies.get("scribblescope-language", "")
    if chosen in list_languages():
        return chosen
    return choose_language(request.headers.get("accept-language", ""))


class Interpreter:
    """Answers a request in its language, which `worker` takes up for what it has to report."""

    def __init__(self, app: ASGIApp, worker: Worker | None = None) -> None:
        self._app = app
        self._worker = worker

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        language = language_of(HTTPConnection(scope))
        if self._worker:
            self._worker.language = language
        with speaking(language):
            return await self._app(scope, receive, send)
