"""Who may talk to the server."""

import hmac
import ipaddress
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send


def is_loopback(name: str | None) -> bool:
    with suppress(ValueError):
        return name == "localhost" or ipaddress.ip_address(name or "").is_loopback
    return False


class Guard:
    """Refuses requests from other sites, and those without the token if there is one.

    Without a token, only a loopback name passes, so that no other site's name can be pointed at the server.
    """

    def __init__(self, app: ASGIApp, token: str | None, port: int) -> None:
        self._app = app
        self._token = token
        self._cookie = f"flylock-{port}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self._answer(HTTPConnection(scope))
        if answer and scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            await (answer or self._app)(scope, receive, send)

    def _answer(self, request: HTTPConnection) -> Response | None:
        host = request.headers.get("host", "")
        origin = request.headers.get("origin")
        try:
            name = urlsplit(f"//{host}").hostname
        except ValueError:
            name = None
        if not name or "@" in host or not (self._token or is_loopback(name)):
            return PlainTextResponse("This server answers only to a loopback name.", 403)
        if origin is not None and origin not in (f"http://{host}", f"https://{host}"):
            return PlainTextResponse("This server answers only its own page.", 403)
        if not self._token or self._is_the_token(request.cookies.get(self._cookie)):
            return None
        if not self._is_the_token(request.query_params.get("token")):
            return PlainTextResponse("Open the address that flylock printed, with its token.", 401)
        if request.scope["type"] == "websocket":
            return None
        welcome = RedirectResponse("./", 303)
        welcome.set_cookie(self._cookie, self._token, httponly=True, samesite="lax")
        return welcome

    def _is_the_token(self, given: str | None) -> bool:
        return hmac.compare_digest((given or "").encode(errors="replace"), (self._token or "").encode())
