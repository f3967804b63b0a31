"""All that we ask of Prefect beyond its public API. pyproject.toml bounds its version, and a test tries each."""

import functools
import importlib
import os
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any


@functools.cache
def ignore_settings_files() -> None:
    """Prefect reads .env, prefect.toml and pyproject.toml in the working directory, and has no switch for that.

    They are rarely meant for us, and one in another encoding would end the run.
    """
    from pydantic_settings.sources import DotEnvSettingsSource
    from pydantic_settings.sources.base import ConfigFileSourceMixin

    def unless_for_prefect(read: Callable[..., Any]) -> Callable[..., Any]:
        return lambda source, *a, **k: {} if type(source).__module__.startswith("prefect.") else read(source, *a, **k)

    for kind, method in (DotEnvSettingsSource, "_read_env_files"), (ConfigFileSourceMixin, "_read_files"):
        setattr(kind, method, unless_for_prefect(getattr(kind, method)))
    # Without this, it looks in the same three files for the place of its profiles.
    home = Path(os.environ.get("PREFECT_HOME", "~/.prefect")).expanduser()
    os.environ.setdefault("PREFECT_PROFILES_PATH", str(home / "profiles.toml"))


def drop_events(drop: bool) -> None:
    """Events feed the UI. A server without one would only queue them, and each would cost a task's time again."""
    from prefect.events.clients import NullEventsClient
    from prefect.events.worker import EventsWorker

    EventsWorker.set_client_override(NullEventsClient if drop else None)


def run_routes() -> list[Any]:
    """The parts of Prefect's API that a flow calls as it runs."""
    from prefect.server.api import admin, flow_runs, flows, task_runs

    return [route for part in (flows, flow_runs, task_runs, admin) for route in part.router.routes]


def hold_back_other_routes() -> None:
    """Every change of state imports one function, for errors, from the module that builds all of Prefect's routes."""
    name = "prefect.server.api.server"

    def real(attribute: str) -> Any:
        if attribute.startswith("__"):
            raise AttributeError(attribute)
        if sys.modules[name] is stand_in:
            del sys.modules[name]
        return getattr(importlib.import_module(name), attribute)

    function, stand_in = "is_client_retryable_exception", ModuleType(name)
    vars(stand_in).update({"__getattr__": real, function: lambda error: real(function)(error)})
    sys.modules.setdefault(name, stand_in)


def whole_app() -> Any:
    """Served without its lifespan, it runs no migrations and no background services."""
    from prefect.server.api.server import create_app

    return create_app(ephemeral=True).api_app  # type: ignore[attr-defined]


async def create_tables() -> None:
    """Straight from Prefect's models, since replaying its migrations takes seconds."""
    from prefect.server.database import provide_database_interface
    from sqlalchemy.orm import configure_mappers
    from sqlalchemy.schema import CreateIndex, CreateTable

    database = provide_database_interface()
    configure_mappers()  # or the first request would wait for it
    async with (await database.engine()).begin() as connection:
        # `create_all` fails on an index that the models declare twice.
        for table in database.Base.metadata.tables.values():
            await connection.execute(CreateTable(table))
            for index in table.indexes:
                if index.unique:
                    await connection.execute(CreateIndex(index, if_not_exists=True))


def quiet_polling() -> None:
    """The runner's loops print the traceback of each failed request, and it offers no way to give them a printer."""
    from prefect.utilities.services import critical_service_loop as loop

    loop.__defaults__ = tuple((lambda *_: None) if each is print else each for each in loop.__defaults__ or ())
