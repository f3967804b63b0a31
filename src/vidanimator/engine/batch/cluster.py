"""The Dask side of the flow `sweep`: its task runner, and what each worker must do before it imports Prefect."""

import logging
import os
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from typing import Any

from distributed import Client, WorkerPlugin

from vidanimator.engine.batch.jobs import Job, Outcome
from vidanimator.engine.prefect_internals import drop_events
from vidanimator.engine.servers.connection import prepare_prefect, users_api
from vidanimator.errors import InputError
from vidanimator.listening import LOOPBACK

CONNECT_SECONDS = 10
# The flow and its parameters travel to the workers with every task, so the jobs and their listener go beside them.
BATCH = ContextVar[tuple[Sequence[Job], Callable[[Outcome], None]]]("batch")


def current_batch() -> tuple[Sequence[Job], Callable[[Outcome], None]]:
    return BATCH.get()


class PreparePrefect(WorkerPlugin):
    """Runs in each worker, also in one that joins later, before a task makes it import Prefect."""

    name = "vidanimator"

    def __init__(self, api: str) -> None:
        self._api = api

    def setup(self, worker: Any) -> None:
        prepare_prefect()
        drop_events(not self._api)  # another machine cannot reach the sweep's private server
        os.environ["PREFECT_API_URL"] = self._api


def dask_task_runner(address: str | None, workers: int) -> Any:
    """Without an address, on a cluster of `workers` processes that lasts as long as the flow."""
    from prefect_dask import DaskTaskRunner

    local = {"n_workers": workers, "threads_per_worker": 1, "host": LOOPBACK, "dashboard_address": f"{LOOPBACK}:0"}
    local |= {"memory_limit": 0, "silence_logs": logging.ERROR}
    return DaskTaskRunner(
        address=address, cluster_kwargs=None if address else local, client_kwargs={"timeout": CONNECT_SECONDS}
    )


def connect_to_cluster() -> Client:
    """From inside the flow."""
    from prefect.context import FlowRunContext

    context: Any = FlowRunContext.get()
    try:
        client = context.task_runner.client
    except (OSError, ValueError) as error:
        address = context.task_runner.address
        raise InputError(f"No Dask scheduler answers at {address}; start it, or correct runner.address.") from error
    try:
        client.register_plugin(PreparePrefect(users_api()))
    except Exception as error:
        remedy = "install the same release of vidanimator[dask] on the scheduler and on every worker"
        raise InputError(f"The Dask cluster cannot load VidAnimator ({error}); {remedy}.") from error
    return client
