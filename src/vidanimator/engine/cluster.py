"""Running jobs on a Dask cluster: Prefect's side of it, which must be set up before Prefect is imported."""

import os
from collections.abc import Callable, Sequence
from typing import Any

from distributed import WorkerPlugin

from vidanimator.engine.server import prefect_api, quieten_prefect, users_api
from vidanimator.engine.store.lease import open_store
from vidanimator.flows.jobs import Job, Outcome


class _Prepare(WorkerPlugin):
    """Runs in each worker, also in one that joins later, before a task makes it import Prefect."""

    name = "vidanimator"

    def __init__(self, api: str) -> None:
        self._api = api

    def setup(self, worker: Any) -> None:
        quieten_prefect()
        from prefect.events.clients import NullEventsClient
        from prefect.events.worker import EventsWorker

        os.environ["PREFECT_API_URL"] = self._api
        # The server inside the sweep's own process has no UI to feed, and another machine cannot reach it.
        EventsWorker.set_client_override(None if self._api else NullEventsClient)


def run_on_dask(jobs: Sequence[Job], address: str | None, workers: int, report: Callable[[Outcome], None]) -> None:
    """Without an address, on a cluster of `workers` processes that lasts as long as the jobs."""
    with open_store(jobs[0].project.artifacts) as store, prefect_api(store.scratch):
        from vidanimator.engine.cluster_flow import run_flow

        run_flow(jobs, address, workers, _Prepare(users_api()), report)
