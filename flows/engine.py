"""The Prefect flow that completes a run's steps, and the thread that it runs in."""

import contextvars
import threading

from vidanimator.flows.server import prefect_api
from vidanimator.tasks.execution import Execution
from vidanimator.tasks.step import Step

GRACE = 2.0  # seconds that running steps get to stop, after a failure or Ctrl-C
POLL = 0.05  # seconds
STARTING = "starting Prefect"


def run_steps(execution: Execution) -> None:
    """Raises what the first failing step raised.

    The flow has a thread of its own, so that Ctrl-C lands here and never inside an import or Prefect's engine.
    """
    done = threading.Event()

    def work() -> None:
        try:
            execution.watcher.started(STARTING)
            with prefect_api():
                execution.watcher.finished(STARTING)
                _run_flow(execution)
        except BaseException as error:
            execution.stop(error)
        finally:
            done.set()

    threading.Thread(target=contextvars.copy_context().run, args=[work], daemon=True).start()
    try:
        while not done.wait(POLL) and not execution.errors:
            pass
    except KeyboardInterrupt as interrupt:
        execution.stop(interrupt)
    done.wait(GRACE)
    if execution.errors:
        raise execution.errors[0]


def _run_flow(execution: Execution) -> None:
    from prefect import flow
    from prefect.futures import PrefectFuture, wait
    from prefect.task_runners import ThreadPoolTaskRunner

    from vidanimator.tasks.cached import cached_task

    # A task holds its thread while it waits for its inputs, so each needs one.
    @flow(name="animate", task_runner=ThreadPoolTaskRunner(len(execution.steps)), persist_result=False)  # type: ignore[arg-type]
    def animate() -> None:
        futures: dict[Step, PrefectFuture] = {}
        for step in execution.steps:
            futures[step] = cached_task(step, execution).submit(wait_for=[futures[source] for source in step.inputs])
        wait(list(futures.values()))
        if execution.errors:
            raise execution.errors[0]
        for future in futures.values():
            future.result()  # a fault in Prefect itself

    animate()
