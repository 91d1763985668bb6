"""The studio's secret address: opening it, and refusing whoever comes without it.

Loopback is open to every account on a computer, so being local proves nothing.
"""

import hmac
import sys
import webbrowser
from pathlib import Path
from urllib.parse import quote

from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse, Response

from scribblescope.web.keys import Keys, write_private
from scribblescope.web.rendering import render, turn_away
from scribblescope.web.security import COOKIE_SECONDS, same_secret


class Door:
    """Trades the address's secret for a cookie, and lets in only the requests that carry it."""

    def __init__(self, keys: Keys) -> None:
        self._secret = keys.secret("owner")
        # Browsers share a host's cookies between its ports. So each study's has a name of its
        # own, and holds a value from which the secret cannot be worked out.
        self._cookie = f"scribblescope-{keys.name}"
        self._pass = hmac.new(self._secret.encode(), b"cookie", "sha256").hexdigest()
        # Not with the keys: Ubuntu's browsers may not read a home's hidden folders.
        self._opener = Path.home() / "scribblescope" / f".open-{keys.name}.html"

    def address(self, port: int) -> str:
        """Give the one address that lets the owner in."""
        return f"http://127.0.0.1:{port}/?token={self._secret}"

    def open_in_browser(self, port: int) -> None:
        """Open the address without showing it to other accounts. This may not return."""
        if sys.platform in ("win32", "darwin"):
            webbrowser.open(self.address(port))
        else:  # here the address would be on a command line, which every account can list
            write_private(self._opener, render("opener.html", address=self.address(port)))
            webbrowser.open(self._opener.as_uri())

    def admit(self, request: HTTPConnection) -> Response | None:
        """Give None for the owner's request, and otherwise the answer to send in its place."""
        if request.scope["method"] == "GET" and same_secret(
            request.query_params.get("token", ""), self._secret
        ):
            return self._welcome(request)
        if same_secret(request.cookies.get(self._cookie, ""), self._pass):
            return None
        return turn_away(request, "serve.not_owner")

    def _welcome(self, request: HTTPConnection) -> Response:
        """Go on to the same page without the secret, which so stays off the screen."""
        self._opener.unlink(missing_ok=True)
        path = "/" + quote(request.scope["path"].lstrip("/"))
        query = request.url.remove_query_params("token").query
        onward = RedirectResponse(f"{path}?{query}" if query else path, 303)
        # A strict cookie would not be sent on arriving from the opening page or from a link.
        onward.set_cookie(self._cookie, self._pass, COOKIE_SECONDS, httponly=True, samesite="lax")
        return onward
