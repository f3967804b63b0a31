"""Prefect's API for the server inside a process, which starts a second sooner than Prefect's own app."""

import functools
from base64 import b64encode
from hmac import compare_digest

from fastapi import FastAPI
from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from vidanimator.engine.prefect_internals import run_routes, whole_app


def quick_app(password: str) -> ASGIApp:
    """It has the routes that running a flow needs. The first request for any other builds the whole app."""
    app = FastAPI(routes=run_routes(), openapi_url=None)  # `include_router` would build each route again
    whole, expected = functools.cache(whole_app), b64encode(password.encode())

    async def other(scope: Scope, receive: Receive, send: Send) -> None:
        await whole()(scope, receive, send)

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        is_ours = compare_digest(Headers(scope=scope).get("authorization", "").encode(), b"Basic " + expected)
        await (app if is_ours else Response(status_code=401))(scope, receive, send)

    app.router.default = other
    return guarded
