"""A step as a Prefect task."""

from prefect import Task, task
from prefect.cache_policies import NO_CACHE
from prefect.states import Completed, State

from vidanimator.tasks.execution import Execution
from vidanimator.tasks.step import Step


def cached_task(step: Step, execution: Execution) -> Task:
    """Prefect's own cache would miss a change to a file or to the library, so the store decides what is cached."""

    @task(name=step.stage, task_run_name=step.task, cache_policy=NO_CACHE, persist_result=False)
    def complete() -> State:
        execution.complete(step)
        return Completed() if step in execution.seconds else Completed(name="Cached")

    return complete
