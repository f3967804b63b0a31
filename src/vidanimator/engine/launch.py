"""Running a flow, or answering from the record of its last run without starting Prefect."""

import contextvars
import functools
import sys
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from vidanimator.engine.artifact import Outputs
from vidanimator.engine.code import installation_digest
from vidanimator.engine.keys import changed_files
from vidanimator.engine.run import CURRENT_RUN, Call, Run
from vidanimator.engine.store.digests import digest_json
from vidanimator.engine.store.entries import Entry

if TYPE_CHECKING:
    from threadpoolctl import ThreadpoolController

GRACE = 2.0  # seconds that running tasks get to stop, after a failure or Ctrl-C
POLL = 0.005  # seconds
STARTING, THREAD = "starting", "vidanimator-flow"


def run_key(flow: str, *parameters: object) -> str:
    """With the bytes of the files in `Run.files`, this decides every key that the flow asks for."""
    return digest_json([flow, repr(parameters), installation_digest()])


def record_run(run: Run, key: str, outputs: Outputs, leave_out: str = "") -> None:
    """`leave_out` names a task that the flow does not call for these parameters."""
    record = {
        "calls": [
            (call.stage, call.task, call.entry.key) for call in run.calls if call.entry and call.task != leave_out
        ],
        "outputs": {name: entry.key for name, entry in outputs.items()},
        "files": {str(path): digest for path, digest in run.files.items()},
        "libraries": run.libraries,
    }
    run.store.note(key, record)


def recall_run(run: Run, key: str) -> Outputs | None:
    """The outputs of the last run with this key, if its files are unchanged and the store has all of its results."""
    if not (record := run.store.recall(key)):
        return None
    files = {Path(path): digest for path, digest in record["files"].items()}
    if changed_files(files):
        return None
    entries: dict[str, Entry] = {}
    for stage, _, stored in record["calls"]:
        if not (entry := run.store.find(stage, stored, entries.values())):
            return None
        entries[stored] = entry
    if not entries.keys() >= set(record["outputs"].values()):
        return None
    run.calls = [Call(stage, task, entries[stored]) for stage, task, stored in record["calls"]]
    run.files, run.libraries = run.files | files, record["libraries"]
    for _, task, stored in record["calls"]:
        run.watcher.found(task, entries[stored])
    return {name: entries[stored] for name, stored in record["outputs"].items()}


def run_flow(
    run: Run,
    flow: Callable[[], Outputs],
    first: Sequence[Callable[[], object]] = (),
    meanwhile: Sequence[Callable[[], object]] = (),
) -> Outputs:
    """`flow` imports a flow and calls it. Raises what the first failing task raised.

    Prefect takes seconds to start. If it has yet to, the tasks in `meanwhile` begin at once, and those in `first` are
    finished before it. The flow then finds them in the store, or waits for their locks.
    """
    from vidanimator.engine.servers.connection import has_started, prefect_api

    outputs: Outputs = {}
    is_cold = not has_started()

    def work() -> None:
        for task in first if is_cold else ():
            task()
        run.watcher.started(STARTING)
        with prefect_api(run.store.scratch):
            run.watcher.finished(STARTING)
            # BLAS's threads change a result's last bits, gain nothing here, and on a busy machine wait for each other.
            with _thread_pools(len(sys.modules)).limit(limits=1, user_api="blas"):
                outputs.update(flow())

    for task in meanwhile if is_cold else ():
        _start_thread(run, task)
    thread = _start_thread(run, work)  # so that Ctrl-C lands here, and never inside an import or Prefect's engine
    try:
        while thread.is_alive() and not run.errors:
            time.sleep(POLL)  # Ctrl-C inside `join` can leave a live thread marked as stopped
    except KeyboardInterrupt as interrupt:
        run.stop(interrupt)
    deadline = time.monotonic() + GRACE
    for each in run.threads:
        each.join(max(deadline - time.monotonic(), 0))
    if run.errors:
        raise run.errors[0]
    return outputs


@functools.lru_cache(1)
def _thread_pools(modules_loaded: int) -> "ThreadpoolController":
    """Finding them takes a twentieth of an edit's time, and only an import brings a new one."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def still_computing() -> bool:
    """Whether a task has outlasted its grace. Python would wait for it at exit."""
    return any(thread.name == THREAD for thread in threading.enumerate())


def _start_thread(run: Run, work: Callable[[], object]) -> threading.Thread:
    def guarded() -> None:
        CURRENT_RUN.set(run)
        try:
            work()
        except BaseException as error:
            run.stop(error)

    thread = threading.Thread(target=contextvars.copy_context().run, args=[guarded], name=THREAD, daemon=True)
    run.threads.append(thread)
    thread.start()
    return thread
