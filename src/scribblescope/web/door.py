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

from scribblescope.web.accounts import OwnConnections
from scribblescope.web.keys import Keys, write_private
from scribblescope.web.rendering import render, turn_away
from scribblescope.web.security import COOKIE_SECONDS, same_secret


class Door:
    """Trades the address's secret for a cookie, and lets in only the requests that carry it.

    Browsers send a host's cookies to all of its ports, where another account may be listening. So
    the cookie that this account's programs get is good only on a connection from one of them. A
    browser that is not seen to be one, as behind a forwarded port, gets a cookie without that tie.
    """

    def __init__(self, keys: Keys) -> None:
        self._secret = keys.secret("owner")
        # Each study's cookie has its own name. Neither value gives away the other, or the secret.
        self._cookie = f"scribblescope-{keys.name}"
        self._tied, self._loose = (
            hmac.new(self._secret.encode(), kind, "sha256").hexdigest()
            for kind in (b"tied", b"loose")
        )
        self._own = OwnConnections()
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
        cookie = request.cookies.get(self._cookie, "")
        if same_secret(cookie, self._loose) or (
            same_secret(cookie, self._tied) and self._is_own(request)
        ):
            return None
        return turn_away(request, "serve.not_owner")

    def _is_own(self, request: HTTPConnection) -> bool:
        return self._own.hold(request.scope.get("client"), request.scope.get("server"))

    def _welcome(self, request: HTTPConnection) -> Response:
        """Go on to the same page without the secret, which so stays off the screen."""
        self._opener.unlink(missing_ok=True)
        path = "/" + quote(request.scope["path"].lstrip("/"))
        query = request.url.remove_query_params("token").query
        onward = RedirectResponse(f"{path}?{query}" if query else path, 303)
        cookie = self._tied if self._is_own(request) else self._loose
        # A strict cookie would not be sent on arriving from the opening page or from a link.
        onward.set_cookie(self._cookie, cookie, COOKIE_SECONDS, httponly=True, samesite="lax")
        return onward
