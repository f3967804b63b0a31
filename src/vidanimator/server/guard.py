"""Keeps other web pages from using the server, and the page from using anything else."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from vidanimator.server.session.inputs.unpacking import UPLOAD_LIMIT

UPLOADS = "/api/uploads/"
MESSAGE_LIMIT = 64 << 20  # bytes of any other request: a selection of several million vertices
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?", re.IGNORECASE)
_HEADERS = {
    "Content-Security-Policy": "default-src 'self' blob: data:; script-src 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = _refusal(scope) if scope["type"] == "http" else None
        app = JSONResponse({"message": refusal[1]}, refusal[0]) if refusal else self._app
        await app(scope, receive, send_guarded)


def _refusal(scope: Scope) -> tuple[int, str] | None:
    headers = Headers(scope=scope)
    host = headers.get("host", "")
    # A name that an attacker points at loopback gives a foreign Host, and a page elsewhere a foreign Origin.
    if not _OWN_HOST.fullmatch(host) or headers.get("origin", f"http://{host}") != f"http://{host}":
        return 403, "The studio answers only its own page."
    if scope["path"] != "/" and headers.get("sec-fetch-site", "none") not in ("none", "same-origin"):
        return 403, "The studio answers only its own page."
    if "transfer-encoding" in headers:
        return 411, "A request must state its length."
    limit = UPLOAD_LIMIT if scope["path"].startswith(UPLOADS) else MESSAGE_LIMIT
    if int(headers.get("content-length", 0)) > limit:
        return 413, f"That is larger than the limit of {limit >> 20} MiB."
    return None
