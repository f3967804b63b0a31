"""The Prefect flow that completes a run's steps, and the thread that it runs in."""

import contextvars
import threading
import time
from collections.abc import Sequence
from pathlib import Path

from vidanimator.flows.server import prefect_api
from vidanimator.tasks.execution import Execution
from vidanimator.tasks.step import Step

GRACE = 2.0  # seconds that running steps get to stop, after a failure or Ctrl-C
POLL = 0.01  # seconds
STARTING, THREAD = "starting Prefect", "vidanimator-flow"


def run_steps(execution: Execution, scratch: Path, steps: Sequence[Step] = ()) -> None:
    """Complete `steps`, or else all of the execution's. Raises what the first failing step raised.

    The flow has a thread of its own, so that Ctrl-C lands here and never inside an import or Prefect's engine.
    """

    def work() -> None:
        try:
            execution.watcher.started(STARTING)
            with prefect_api(scratch):
                execution.watcher.finished(STARTING)
                _run_flow(execution, steps or execution.steps)
        except BaseException as error:
            execution.stop(error)

    thread = threading.Thread(target=contextvars.copy_context().run, args=[work], name=THREAD, daemon=True)
    thread.start()
    try:
        while thread.is_alive() and not execution.errors:
            time.sleep(POLL)  # Ctrl-C inside `join` can leave a live thread marked as stopped
    except KeyboardInterrupt as interrupt:
        execution.stop(interrupt)
    thread.join(GRACE)
    if execution.errors:
        raise execution.errors[0]


def still_computing() -> bool:
    """Whether a step has outlasted its grace. Python would wait for it at exit."""
    return any(thread.name == THREAD for thread in threading.enumerate())


def _run_flow(execution: Execution, steps: Sequence[Step]) -> None:
    from prefect import flow
    from prefect.futures import PrefectFuture, wait
    from prefect.task_runners import ThreadPoolTaskRunner

    from vidanimator.tasks.cached import cached_task

    # A task holds its thread while it waits for its inputs, so each needs one.
    @flow(name="animate", task_runner=ThreadPoolTaskRunner(len(steps)), persist_result=False)
    def animate() -> None:
        futures: dict[Step, PrefectFuture] = {}
        for step in steps:
            earlier = [futures[source] for source in step.inputs if source in futures]
            futures[step] = cached_task(step, execution).submit(wait_for=earlier)
        wait(list(futures.values()))
        if execution.errors:
            raise execution.errors[0]
        for future in futures.values():
            future.result()  # a fault in Prefect itself

    animate()
