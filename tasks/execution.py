"""One run's steps against the store: each is found there, or computed exactly once and added."""

import threading
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from vidanimator.engine.importing import IMPORTING, import_task
from vidanimator.engine.keys import Keys
from vidanimator.engine.store.entries import Entry
from vidanimator.engine.store.lease import Lease
from vidanimator.reporting import Reporter
from vidanimator.tasks.apart import run_apart
from vidanimator.tasks.step import Step


class Watcher:
    """Hears what a run is doing, from any thread. This base class ignores it."""

    def started(self, stage: str) -> None: ...

    def progress(self, stage: str, done: int, total: int) -> None: ...

    def finished(self, stage: str) -> None: ...


class Stopped(Exception):
    """Ends a step whose run has failed elsewhere or was interrupted."""


class Execution:
    def __init__(self, steps: Sequence[Step], store: Lease, watcher: Watcher, keys: Keys | None = None) -> None:
        self.steps = steps  # each after its inputs
        self.watcher = watcher
        self.entries: dict[Step, Entry] = {}
        self.seconds: dict[Step, float] = {}  # of the steps that this run computed
        self.errors: list[BaseException] = []  # the first is the cause
        self.apart: set[Step] = set()  # those to be computed in a process of their own
        self._store, self._keys = store, keys or Keys()
        self._turns = {step: threading.Lock() for step in steps}  # a step with a head start is asked for twice

    def find_stored(self) -> bool:
        """Take what the store already has, and say whether that is everything."""
        for step in self.steps:
            ready = all(source in self.entries for source in step.inputs)
            if ready and (entry := self._store.find(step.stage, self._keys.of(step, self.entries))):
                self.entries[step] = entry
        return len(self.entries) == len(self.steps)

    def load_tasks(self, steps: Sequence[Step]) -> None:
        """Before any of them runs: SciPy fails if it is called while another thread is importing torch."""
        for step in steps:
            if step not in self.entries and step not in self.apart:
                self.check()
                import_task(step.module)

    def complete(self, step: Step) -> None:
        """Get the step's entry, given those of its inputs. A failure stops the other steps too."""
        with self._turns[step]:
            if step not in self.entries:
                self._find_or_add(step)

    def _find_or_add(self, step: Step) -> None:
        self.watcher.started(step.stage)
        try:
            key = self._keys.of(step, self.entries)
            with self._store.exclusive(key, waiting=self.check):
                found = self._store.find(step.stage, key)  # another run may have got there first
                self.entries[step] = found or self._store.add(step.stage, key, partial(self._run, step))
        except Exception as error:
            self.stop(error)
            raise
        finally:
            self.watcher.finished(step.stage)

    def stop(self, cause: BaseException) -> None:
        """Running steps end at their next report of progress."""
        self.errors.append(cause)

    def check(self) -> None:
        if self.errors:
            raise Stopped

    def _run(self, step: Step, draft: Path) -> tuple[object, list[str]]:
        start = time.perf_counter()
        with IMPORTING:  # loading an entry imports its classes
            self.check()
            task = None if step in self.apart else import_task(step.module)
            # Always through the store, so that a result is the same whether or not its inputs were cached.
            loaded = {source: self.entries[source].load() for source in step.inputs}
        arguments = {name: loaded[item] if isinstance(item, Step) else item for name, item in step.arguments.items()}
        if step.file:
            arguments["file"] = draft / step.file
        reporter = _StepReporter(self, step.stage)
        self.check()
        value = task.run(reporter, **arguments) if task else run_apart(step.module, reporter, arguments)
        self._keys.confirm(step, self.entries)
        self.seconds[step] = time.perf_counter() - start
        return value, reporter.warnings


class _StepReporter(Reporter):
    def __init__(self, execution: Execution, stage: str) -> None:
        self._execution, self._stage = execution, stage
        self.warnings: list[str] = []

    def progress(self, done: int, total: int) -> None:
        self._execution.check()
        self._execution.watcher.progress(self._stage, done, total)

    def warn(self, message: str) -> None:
        self.warnings.append(message)
