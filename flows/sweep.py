"""The jobs of a sweep or a study on a Dask cluster: a task for each, which runs the job's own flow on a worker."""

import contextvars
from collections.abc import Callable
from typing import Any

from distributed import KilledWorker, as_completed
from prefect import flow, task
from prefect.cache_policies import NO_CACHE

from vidanimator.engine.batch.cluster import connect_to_cluster, current_batch
from vidanimator.engine.batch.jobs import WORKER_DIED, Outcome, attempt, failure
from vidanimator.engine.servers.connection import users_api


@flow(persist_result=False)
def sweep(job_count: int) -> None:
    """Run every job. One that fails stops no other."""
    (jobs, report), client = current_batch(), connect_to_cluster()
    futures: dict[Any, str] = {run_job.submit(job.name, job.run): job.name for job in jobs}
    names = {future.wrapped_future: name for future, name in futures.items()}
    for future in as_completed(names, loop=client.loop):
        try:
            outcome = future.result().result()
        except KilledWorker:
            outcome = Outcome(names[future], WORKER_DIED)
        except Exception as error:
            outcome = failure(names[future], error)
        report(outcome)


@task(task_run_name="{name}", cache_policy=NO_CACHE, persist_result=False)
def run_job(name: str, work: Callable[[], Outcome]) -> Outcome:
    """Under the user's server the job's flow is a subflow. Without one it starts afresh, on the worker's own."""
    return attempt(name, work) if users_api() else contextvars.Context().run(attempt, name, work)
