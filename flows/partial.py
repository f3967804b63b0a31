"""Part of a project's graph, for a process that stays up and wants each result as soon as it exists."""

import functools
import os
import threading
from collections.abc import Iterable
from pathlib import Path

from vidanimator.engine.keys import Keys
from vidanimator.engine.store.digests import digest_file
from vidanimator.engine.store.lease import Lease
from vidanimator.flows.engine import FlowRun
from vidanimator.tasks.execution import Execution, Watcher
from vidanimator.tasks.step import Step

_SPARING = threading.Lock()
_spare: list[FlowRun] = []  # at most one


def plan(targets: Iterable[Step], store: Lease, watcher: Watcher) -> Execution:
    """An execution of the targets and what they need, holding whatever the store already has."""
    execution = Execution(_with_inputs(targets), store, watcher, Keys(lambda path: _digest(path, file_stamp(path))))
    execution.find_stored()
    return execution


def complete(execution: Execution, targets: Iterable[Step], store: Lease) -> None:
    """Run the flow on what the targets still lack."""
    if missing := [step for step in _with_inputs(targets) if step not in execution.entries]:
        with _SPARING:
            run = _spare.pop() if _spare else FlowRun(store.scratch)
        run.complete(execution, missing)


def begin_next_run(store: Lease) -> None:
    """While nobody is waiting, since Prefect takes as long to begin a run as an edit takes to work out."""
    with _SPARING:
        if not _spare and not os.environ.get("PREFECT_API_URL"):  # a user's own server would show it as stuck
            _spare.append(FlowRun(store.scratch))


def file_stamp(path: Path) -> tuple[int, ...]:
    """Changes when the file does. Empty for one that cannot be reached."""
    try:
        status = path.stat()
    except OSError:
        return ()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


@functools.lru_cache(maxsize=4096)
def _digest(path: Path, stamp: tuple[int, ...]) -> str:
    """Reading a long video again would take longer than the edit that asks."""
    return digest_file(path)


def _with_inputs(targets: Iterable[Step]) -> list[Step]:
    """Each step after its inputs."""
    ordered: dict[Step, None] = {}
    waiting = list(targets)[::-1]
    while waiting:
        if unplaced := [source for source in waiting[-1].inputs if source not in ordered]:
            waiting += unplaced
        else:
            ordered[waiting.pop()] = None
    return list(ordered)
