"""The Prefect API that flows talk to: the user's own if PREFECT_API_URL names one, else one inside this process."""

import asyncio
import contextvars
import os
import secrets
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from vidanimator.engine.importing import long_lived_objects
from vidanimator.engine.prefect_internals import create_tables, drop_events, ignore_settings_files
from vidanimator.errors import InputError
from vidanimator.listening import LOOPBACK, listen

# Prefect reads these when it is first imported.
_NO_TELEMETRY = {
    "DO_NOT_TRACK": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS": "false",
}
_STARTING = threading.Lock()
_SETTINGS: dict[str, dict[Any, Any]] = {}  # that reach a server, by the user's address for it
_MERGED: list[Any] = []  # a caller's settings, and those with ours: merging them takes a third of an edit's time


def users_api() -> str:
    """The address of the user's own server, or nothing."""
    return os.environ.get("PREFECT_API_URL", "")


def has_started() -> bool:
    """Whether this process already has a server to talk to."""
    return users_api() in _SETTINGS


def prepare_prefect() -> None:
    """Before Prefect is first imported."""
    os.environ.update(_NO_TELEMETRY)
    if "prefect" not in sys.modules:
        os.environ.setdefault("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "CRITICAL")  # a run reports its own errors
        ignore_settings_files()


def bypass_proxy() -> None:
    for name in "NO_PROXY", "no_proxy":
        others = os.environ.get(name) or os.environ.get(name.swapcase(), "")
        os.environ[name] = others if others == "*" or LOOPBACK in others else f"{LOOPBACK},{others}".rstrip(",")


@contextmanager
def prefect_api(scratch: Path) -> Iterator[None]:
    """Import Prefect and point it at a server. The first use takes seconds; the server then stays warm."""
    with _STARTING:
        if (url := users_api()) not in _SETTINGS:
            _SETTINGS[url] = _connect(url, scratch)
        from prefect.context import SettingsContext, get_settings_context

        outer = get_settings_context()
        if not _MERGED or _MERGED[0] is not outer.settings or _MERGED[1] != url:
            _MERGED[:] = outer.settings, url, outer.settings.copy_with_update(_SETTINGS[url])
        context = SettingsContext(profile=outer.profile, settings=_MERGED[2])
    with context:
        yield


def _connect(url: str, scratch: Path) -> dict[Any, Any]:
    if not url and "prefect" not in sys.modules:  # a profile in the user's own Prefect home is not ours to use
        os.environ["PREFECT_HOME"] = str(scratch)
    prepare_prefect()
    with long_lived_objects():
        return _reach(url) if url else _embed()


def _reach(url: str) -> dict[Any, Any]:
    from prefect import get_client
    from prefect.settings import PREFECT_API_URL, temporary_settings

    settings: dict[Any, Any] = {PREFECT_API_URL: url}
    with temporary_settings(settings), get_client(sync_client=True) as client:
        if client.api_healthcheck():
            raise InputError(f"No Prefect server answers at {url}; start it, or unset PREFECT_API_URL.")
    return settings


def _embed() -> dict[Any, Any]:
    """Start a server that only this process can use, and that leaves nothing on disk."""
    bypass_proxy()

    from prefect import settings as names

    listener = listen(0)
    password = f"vidanimator:{secrets.token_hex()}"  # other users and web pages reach loopback too
    settings: dict[Any, Any] = {
        names.PREFECT_API_URL: f"http://{LOOPBACK}:{listener.getsockname()[1]}",
        names.PREFECT_API_KEY: None,
        names.PREFECT_API_AUTH_STRING: password,
        names.PREFECT_CLIENT_CSRF_SUPPORT_ENABLED: False,
        names.PREFECT_SERVER_DATABASE_CONNECTION_URL: "sqlite+aiosqlite:///:memory:",
        names.PREFECT_CLIENT_SERVER_VERSION_CHECK_ENABLED: False,
        names.PREFECT_LOGGING_TO_API_ENABLED: False,
        names.PREFECT_SERVER_API_MAX_PARAMETER_SIZE: 0,  # no limit: a project may have thousands of patches
    }
    drop_events(True)
    with names.temporary_settings(settings):
        _serve(listener, password)
    return settings


def _serve(listener: socket.socket, password: str) -> None:
    import uvicorn

    from vidanimator.engine.servers.quick_app import quick_app

    server = uvicorn.Server(uvicorn.Config(quick_app(password), lifespan="off", log_config=None, ws="none"))
    loop = asyncio.new_event_loop()
    threading.Thread(target=contextvars.copy_context().run, args=[loop.run_forever], daemon=True).start()
    asyncio.run_coroutine_threadsafe(create_tables(), loop).result()
    asyncio.run_coroutine_threadsafe(server.serve([listener]), loop)  # until it accepts, requests queue on the socket
