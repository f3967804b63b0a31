"""The Prefect API that flows talk to: the user's own if PREFECT_API_URL names one, else a private one."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from vidanimator.engine.importing import long_lived_objects
from vidanimator.engine.prefect_internals import drop_events, ignore_settings_files
from vidanimator.engine.servers.private_server import PrivateServer
from vidanimator.errors import InputError
from vidanimator.listening import LOOPBACK

# Prefect reads these when it is first imported.
_NO_TELEMETRY = {
    "DO_NOT_TRACK": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS": "false",
}
_STARTING, _BEGINNING = threading.Lock(), threading.Lock()
_PRIVATE: list[PrivateServer] = []  # at most one
_SETTINGS: dict[str, dict[Any, Any]] = {}  # that reach a server, by the user's address for it
_MERGED: list[Any] = []  # a caller's settings, ours, and both: merging them takes a third of an edit's time


def users_api() -> str:
    """The address of the user's own server, or nothing."""
    return os.environ.get("PREFECT_API_URL", "")


def has_started() -> bool:
    """Whether this process already has a server to talk to."""
    return users_api() in _SETTINGS


def begin_server(scratch: Path) -> None:
    """Let the private server start, if it is needed and is not running. This does not wait for it."""
    with _BEGINNING:
        if not (users_api() or (_PRIVATE and _PRIVATE[0].is_alive)):
            _PRIVATE[:] = [PrivateServer(scratch.absolute(), _NO_TELEMETRY)]
            _SETTINGS.pop("", None)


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
        begin_server(scratch)
        if (url := users_api()) not in _SETTINGS:
            _SETTINGS[url] = _connect(url, scratch)
        from prefect.context import SettingsContext, get_settings_context

        outer = get_settings_context()
        if not _MERGED or _MERGED[0] is not outer.settings or _MERGED[1] is not _SETTINGS[url]:
            _MERGED[:] = outer.settings, _SETTINGS[url], outer.settings.copy_with_update(_SETTINGS[url])
        context = SettingsContext(profile=outer.profile, settings=_MERGED[2])
    try:
        with context:
            yield
    except Exception as error:
        if url or _PRIVATE[0].is_alive:
            raise
        raise OSError("Prefect's server was killed, perhaps for lack of memory") from error


def _connect(url: str, scratch: Path) -> dict[Any, Any]:
    if not url and "prefect" not in sys.modules:  # a profile in the user's own Prefect home is not ours to use
        os.environ["PREFECT_HOME"] = str(scratch)
    prepare_prefect()
    with long_lived_objects():
        return _reach(url) if url else _reach_private(_PRIVATE[0])


def _reach(url: str) -> dict[Any, Any]:
    from prefect import get_client
    from prefect.settings import PREFECT_API_URL, temporary_settings

    settings: dict[Any, Any] = {PREFECT_API_URL: url}
    with temporary_settings(settings), get_client(sync_client=True) as client:
        if client.api_healthcheck():
            raise InputError(f"No Prefect server answers at {url}; start it, or unset PREFECT_API_URL.")
    return settings


def _reach_private(server: PrivateServer) -> dict[Any, Any]:
    bypass_proxy()
    # A flow needs these, and there is time for them while the server starts.
    import fastapi  # noqa: F401
    import prefect.flow_engine
    import prefect.main  # noqa: F401
    from prefect import settings as names

    drop_events(True)
    return {
        names.PREFECT_API_URL: server.url,
        names.PREFECT_API_KEY: None,
        names.PREFECT_API_AUTH_STRING: server.password,
        names.PREFECT_CLIENT_CSRF_SUPPORT_ENABLED: False,
        names.PREFECT_CLIENT_SERVER_VERSION_CHECK_ENABLED: False,
        names.PREFECT_LOGGING_TO_API_ENABLED: False,
    }
