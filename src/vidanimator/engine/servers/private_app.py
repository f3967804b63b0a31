"""The program of the private server: Prefect's API, with its database in memory and no page.

It reads a password from its input, prints its port once it can answer, and ends when its input is closed.
"""

import asyncio
import functools
import os
import sys
import threading
from base64 import b64encode
from hmac import compare_digest
from typing import TYPE_CHECKING

from vidanimator.engine.importing import long_lived_objects
from vidanimator.engine.prefect_internals import (
    create_tables,
    hold_back_other_routes,
    ignore_settings_files,
    run_routes,
    whole_app,
)
from vidanimator.listening import listen

if TYPE_CHECKING:
    from starlette.types import ASGIApp, Receive, Scope, Send


def quick_app(password: str) -> "ASGIApp":
    """It has the routes that a flow needs, and starts a second sooner than Prefect's. Any other builds the whole."""
    from fastapi import FastAPI, Request, Response

    app = FastAPI(routes=run_routes(), openapi_url=None)  # `include_router` would build each route again
    whole, expected = functools.cache(whole_app), b"Basic " + b64encode(password.encode())

    async def other(scope: "Scope", receive: "Receive", send: "Send") -> None:
        await whole()(scope, receive, send)

    async def guarded(scope: "Scope", receive: "Receive", send: "Send") -> None:
        is_ours = compare_digest(Request(scope).headers.get("authorization", "").encode(), expected)
        await (app if is_ours else Response(status_code=401))(scope, receive, send)

    app.router.default = other
    return guarded


async def serve(password: str) -> None:
    with long_lived_objects():
        import uvicorn

        ignore_settings_files()
        server = uvicorn.Server(uvicorn.Config(quick_app(password), lifespan="off", log_config=None, ws="none"))
        hold_back_other_routes()
        await create_tables()
    listener = listen(0)
    print(listener.getsockname()[1], flush=True)  # until the server accepts, requests queue on the socket
    await server.serve([listener])


def _end_with_input() -> None:
    os.read(0, 1)
    os._exit(0)


if __name__ == "__main__":
    given = sys.stdin.readline().strip()
    threading.Thread(target=_end_with_input, daemon=True).start()
    asyncio.run(serve(given))
