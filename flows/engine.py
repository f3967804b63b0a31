"""The Prefect flow that completes a run's steps, and the thread that it runs in."""

import contextvars
import multiprocessing
import sys
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path

from vidanimator.engine.server import has_started, prefect_api
from vidanimator.tasks.execution import Execution
from vidanimator.tasks.step import Step

GRACE = 2.0  # seconds that running steps get to stop, after a failure or Ctrl-C
POLL = 0.01  # seconds
STARTING, THREAD = "starting", "vidanimator-flow"
Order = Future[tuple[Execution, Sequence[Step]]]


class FlowRun:
    """A run of the flow, which begins at once and then waits to be given its steps.

    It has a thread of its own, so that Ctrl-C lands in `complete` and never inside an import or Prefect's engine.
    """

    def __init__(self, scratch: Path, before: Callable[[], None] = lambda: None) -> None:
        self._order: Order = Future()
        self._thread = threading.Thread(
            target=contextvars.copy_context().run, args=[self._work, scratch, before], daemon=True
        )
        self._thread.start()

    def complete(self, execution: Execution, steps: Sequence[Step]) -> None:
        """Raises what the first failing step raised."""
        self._thread.name = THREAD
        try:
            execution.watcher.started(STARTING)
            self._order.set_result((execution, steps))
            while self._thread.is_alive() and not execution.errors:
                time.sleep(POLL)  # Ctrl-C inside `join` can leave a live thread marked as stopped
        except KeyboardInterrupt as interrupt:
            execution.stop(interrupt)
        self._thread.join(GRACE)
        if execution.errors:
            raise execution.errors[0]

    def _work(self, scratch: Path, before: Callable[[], None]) -> None:
        try:
            before()
            with prefect_api(scratch):
                _run_flow(self._order)
        except BaseException as error:
            self._order.result()[0].stop(error)


def run_steps(execution: Execution, scratch: Path) -> None:
    """Two steps do not wait the seconds that Prefect takes to start. Their tasks then find them done, or join them.

    Detection takes longest, and reading the mesh is what most often fails.
    """

    def detect(step: Step) -> None:
        with suppress(Exception):  # the execution has noted it
            execution.complete(step)

    def read_mesh() -> None:
        if step := early.get("character_mesh"):
            execution.complete(step)

    early = {step.task: step for step in execution.steps if step not in execution.entries and not has_started()}
    is_worker = multiprocessing.current_process().name != "MainProcess"  # of a sweep, which has no core to spare
    if (step := early.get("detect")) and not is_worker:
        execution.apart.add(step)
        threading.Thread(target=detect, args=[step], name=THREAD, daemon=True).start()
    FlowRun(scratch, read_mesh).complete(execution, execution.steps)


def still_computing() -> bool:
    """Whether a step has outlasted its grace. Python would wait for it at exit."""
    return any(thread.name == THREAD for thread in threading.enumerate())


def _run_flow(order: Order) -> None:
    from prefect import flow
    from prefect.futures import PrefectFuture, wait
    from prefect.task_runners import ThreadPoolTaskRunner
    from threadpoolctl import threadpool_limits

    from vidanimator.tasks.cached import cached_task

    # A task holds its thread while it waits for its inputs, so each needs one.
    @flow(
        name="animate", task_runner=ThreadPoolTaskRunner(sys.maxsize), persist_result=False, validate_parameters=False
    )
    def animate() -> None:
        execution, steps = order.result()
        execution.load_tasks(steps)
        execution.watcher.finished(STARTING)
        futures: dict[Step, PrefectFuture] = {}
        # BLAS's threads change a result's last bits, gain nothing here, and on a busy machine wait for each other.
        with threadpool_limits(1, "blas"):
            for step in steps:
                earlier = [futures[source] for source in step.inputs if source in futures]
                futures[step] = cached_task(step, execution).submit(wait_for=earlier)
            wait(list(futures.values()))
        if execution.errors:
            raise execution.errors[0]
        for future in futures.values():
            future.result()  # a fault in Prefect itself

    animate()
