"""What stands between the network and the application: who may call, and what a browser may do with the reply."""

from __future__ import annotations

import secrets
from collections.abc import Iterable

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")
MAX_BODY = 1_000_000
TOO_LARGE = f"The body is over the limit of {MAX_BODY:,} bytes."
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def refusal(status: int, detail: str, headers: dict[str, str] | None = None) -> JSONResponse:
    """The one shape of every error."""
    return JSONResponse({"detail": detail.encode(errors="backslashreplace").decode()}, status, headers)


class Guard:
    """Middleware that refuses foreign callers, and puts the policy on every reply.

    A web site can point a name of its own at 127.0.0.1, which the `Host` check stops, or post to us from the user's
    browser, which the `Origin` check stops. The page and the API's description hold no document, so need no token.
    """

    def __init__(self, app: ASGIApp, hosts: Iterable[str], token: str | None) -> None:
        self.app = app
        self.hosts = {host.lower() for host in (*LOOPBACK_NAMES, *hosts)}
        self.token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        respond = (scope["type"] == "http" and self._refusal(scope)) or self.app
        await respond(scope, receive, send_with_policy)

    def _refusal(self, scope: Scope) -> JSONResponse | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        name, _, port = host.rpartition(":")
        reached_at = scope["server"][0]
        if (name if port.isdecimal() else host).strip("[]") not in {*self.hosts, reached_at}:
            return refusal(403, f"The host {host!r} is not this server's. If it should be, add --allow-host NAME.")
        if "origin" in headers and headers["origin"].lower() not in (f"http://{host}", f"https://{host}"):
            return refusal(403, "Requests from the pages of other sites are refused.")
        if self.token and scope["path"].startswith("/api/"):
            scheme, _, given = headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not secrets.compare_digest(given.encode(), self.token.encode()):
                detail = "The token is missing or wrong. Send it as Authorization: Bearer TOKEN."
                return refusal(401, detail, {"WWW-Authenticate": "Bearer"})
        return refusal(413, TOO_LARGE) if int(headers.get("content-length", 0)) > MAX_BODY else None
