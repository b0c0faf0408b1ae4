"""Let in only the person who started the app: not another user of the computer, nor a page from elsewhere."""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_REFUSAL = "To use crowdsim, open the whole address that `crowdsim app` printed. It changes at each start."
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; base-uri 'none'; frame-ancestors 'self'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Guard:
    """Stands before every route. The secret comes in the address once, and in a cookie from then on."""

    def __init__(self, app: ASGIApp, port: int, secret: str) -> None:
        self._app, self._secret = app, secret
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")}
        self._cookie = f"crowdsim-{port}"  # a browser shares its cookies among all ports

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = HTTPConnection(scope)
        in_address = self._is_secret(request.query_params.get("token", ""))
        if not (self._is_ours(request) and (in_address or self._has_cookie(request))):
            await PlainTextResponse(_REFUSAL, 403)(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
                if in_address:
                    headers.append("Set-Cookie", f"{self._cookie}={self._secret}; HttpOnly; SameSite=Strict; Path=/")
            await send(message)

        await self._app(scope, receive, send_with_headers)

    def _is_ours(self, request: HTTPConnection) -> bool:
        """A foreign Host is a name that was rebound to this computer, and a foreign Origin is another site's page."""
        host, origin = request.headers.get("host"), request.headers.get("origin")
        return host in self._hosts and origin in (None, f"http://{host}")

    def _has_cookie(self, request: HTTPConnection) -> bool:
        """The browser also adds the cookie for pages on other ports, but then says that they asked."""
        asked_here = request.headers.get("sec-fetch-site", "none") in ("none", "same-origin")
        return asked_here and self._is_secret(request.cookies.get(self._cookie, ""))

    def _is_secret(self, given: str) -> bool:
        return secrets.compare_digest(given.encode(errors="replace"), self._secret.encode())
