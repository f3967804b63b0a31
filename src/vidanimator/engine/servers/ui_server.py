"""A whole Prefect server in a thread, with its scheduler, its UI and a history on disk."""

import os
import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from vidanimator.engine.servers.connection import bypass_proxy
from vidanimator.errors import InputError
from vidanimator.listening import LOOPBACK, listen

USUAL_PORT = 4200
GRACE = 5  # seconds that the server gets to stop
POLL = 0.05  # seconds


class UiServer:
    def __init__(self, home: Path, port: int | None) -> None:
        """Sets the environment, for this process and its runs, so it comes before Prefect is imported."""
        listener = listen(port, USUAL_PORT)
        address = f"http://{LOOPBACK}:{listener.getsockname()[1]}"
        # Whoever reaches the API can have code run here, and other users and web pages reach loopback too.
        password = os.environ.get("PREFECT_SERVER_API_AUTH_STRING") or f"vidanimator:{secrets.token_hex(12)}"
        for name in (
            "PREFECT_API_KEY",
            "PREFECT_PROFILE",
            *(f"PREFECT_{x}_DATABASE_CONNECTION_URL" for x in ("API", "SERVER")),
        ):
            os.environ.pop(name, None)
        os.environ.update(
            PREFECT_HOME=str(home),
            PREFECT_API_URL=f"{address}/api",
            PREFECT_UI_URL=address,
            PREFECT_API_AUTH_STRING=password,
            PREFECT_SERVER_API_AUTH_STRING=password,
            PREFECT_SERVER_UI_API_URL="/api",
            PREFECT_SERVER_UI_STATIC_DIRECTORY=str(home / "ui"),
            PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT="false",
            PREFECT_API_BLOCKS_REGISTER_ON_START="false",
        )
        bypass_proxy()
        self._home, self._listener, self._password = home, listener, password

    @contextmanager
    def serving(self) -> Iterator[str]:
        """Gives the UI's password."""
        import uvicorn
        from prefect.server.api.server import create_app

        server = uvicorn.Server(uvicorn.Config(create_app(), log_config=None, timeout_graceful_shutdown=1))
        thread = threading.Thread(target=server.run, args=[[self._listener]], daemon=True)
        thread.start()
        while not server.started:
            if not thread.is_alive():
                raise InputError(f"Prefect does not start with the history in {self._home}; remove that folder.")
            time.sleep(POLL)
        try:
            yield self._password
        finally:
            server.should_exit = True
            thread.join(GRACE)
