"""The Prefect flow `jobs`: a task on a Dask worker for each job, which runs the job's own flow."""

import contextvars
import logging
import pickle
from collections.abc import Callable, Sequence
from typing import Any

from distributed import KilledWorker, WorkerPlugin, as_completed
from prefect import flow, task
from prefect.cache_policies import NO_CACHE
from prefect.context import FlowRunContext
from prefect.settings import PREFECT_CLIENT_SERVER_VERSION_CHECK_ENABLED, temporary_settings
from prefect_dask import DaskTaskRunner

from vidanimator.engine.server import users_api
from vidanimator.errors import InputError
from vidanimator.flows.jobs import WORKER_DIED, Job, Outcome, attempt, failure
from vidanimator.listening import LOOPBACK

CONNECT_SECONDS = 10
# The flow and its parameters travel to the workers with every task, so what must stay here is passed beside them.
_WORK = contextvars.ContextVar[tuple[Sequence[Job], WorkerPlugin, Callable[[Outcome], None]]]("work")


def run_flow(
    jobs: Sequence[Job], address: str | None, workers: int, plugin: WorkerPlugin, report: Callable[[Outcome], None]
) -> None:
    local = {"n_workers": workers, "threads_per_worker": 1, "host": LOOPBACK, "dashboard_address": f"{LOOPBACK}:0"}
    local |= {"memory_limit": 0, "silence_logs": logging.ERROR}
    runner: Any = DaskTaskRunner(
        address=address, cluster_kwargs=None if address else local, client_kwargs={"timeout": CONNECT_SECONDS}
    )
    _WORK.set((jobs, plugin, report))
    # That check is the only request that a task makes, and the server may be one that only this machine reaches.
    with temporary_settings({PREFECT_CLIENT_SERVER_VERSION_CHECK_ENABLED: False}):
        flow(name="jobs", task_runner=runner, persist_result=False)(_run_jobs)()


def _run_jobs() -> None:
    jobs, plugin, report = _WORK.get()
    context: Any = FlowRunContext.get()
    try:
        client = context.task_runner.client
    except (OSError, ValueError) as error:
        address = context.task_runner.address
        raise InputError(f"No Dask scheduler answers at {address}; start it, or correct runner.address.") from error
    try:
        client.register_plugin(plugin)
    except Exception as error:
        remedy = "install the same release of vidanimator[dask] on the scheduler and on every worker"
        raise InputError(f"The Dask cluster cannot load VidAnimator ({error}); {remedy}.") from error
    job_task: Any = task(name="job", task_run_name="{name}", cache_policy=NO_CACHE, persist_result=False)(_run_job)
    # Pickled here, since Prefect and Dask would each take a dataclass apart in search of futures.
    names = {job_task.submit(job.name, pickle.dumps(job)).wrapped_future: job.name for job in jobs}
    for future in as_completed(names, loop=client.loop):
        try:
            outcome = future.result().result()
        except KilledWorker:
            outcome = Outcome(names[future], WORKER_DIED)
        except Exception as error:
            outcome = failure(names[future], error)
        report(outcome)


def _run_job(name: str, pickled: bytes) -> Outcome:
    """Under the user's server the job's flow is a subflow. Without one it starts afresh, on the worker's own."""
    job = pickle.loads(pickled)
    return attempt(job) if users_api() else contextvars.Context().run(attempt, job)
