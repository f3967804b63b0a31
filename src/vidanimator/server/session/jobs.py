"""Work in the background, which reports its progress, gives each result as soon as it has it, and can be stopped."""

import threading
import time
import traceback
from collections.abc import Callable
from typing import Literal

from vidanimator.engine.store.entries import Entry
from vidanimator.engine.store.lease import Lease
from vidanimator.errors import InputError
from vidanimator.flows import partial
from vidanimator.tasks.execution import Execution, Stopped, Watcher
from vidanimator.tasks.step import Step

Status = Literal["running", "done", "failed", "stopped"]
OWN_FAULT = "VidAnimator met a fault of its own; the terminal has the details."
REPORT_EVERY = 0.25  # seconds between two reports of progress


class Job(Watcher):
    def __init__(self, goal: object, work: Callable[..., None], store: Lease, changed: Callable[[], None]) -> None:
        self.goal, self.work = goal, work  # the job is current for as long as its goal is
        self.status: Status = "stopped"
        self.results: dict[str, Entry] = {}
        self.warnings: list[str] = []
        self.error: str | None = None
        self.stage: str | None = None
        self.fraction: float | None = None
        self._store, self._changed = store, changed
        self._stopping = threading.Event()
        self._execution: Execution | None = None
        self._targets: dict[str, Step] = {}
        self._reported = 0.0

    def start(self) -> None:
        self.status = "running"
        threading.Thread(target=self._run, daemon=True).start()

    def stop(self) -> None:
        """A running step ends at its next report of progress."""
        self._stopping.set()
        if self.status == "running":
            self.status = "stopped"
        if self._execution:
            self._execution.stop(Stopped())

    def plan(self, *targets: Step) -> bool:
        """Say what `complete` may be asked for next. True if the store has all of it."""
        self._execution = partial.plan(targets, self._store, self)
        self.rest(0)
        return len(self._execution.entries) == len(self._execution.steps)

    def complete(self, **targets: Step) -> None:
        """Each target's entry appears in `results` under its name."""
        assert self._execution
        self._targets = targets
        self._publish()
        partial.complete(self._execution, targets.values(), self._store)
        found = (warning for entry in list(self._execution.entries.values()) for warning in entry.warnings)
        self.warnings = list(dict.fromkeys([*self.warnings, *found]))

    def make(self, **targets: Step) -> None:
        self.plan(*targets.values())
        self.complete(**targets)

    def rest(self, seconds: float) -> None:
        if self._stopping.wait(seconds):
            raise Stopped

    def started(self, stage: str) -> None:
        self.stage, self.fraction = stage, None
        self._report()

    def progress(self, stage: str, done: int, total: int) -> None:
        self.stage, self.fraction = stage, done / max(total, 1)
        self._report()

    def finished(self, stage: str) -> None:
        self._publish()

    def _report(self) -> None:
        if time.monotonic() - self._reported > REPORT_EVERY or (self.fraction is None and not self.results):
            self._reported = time.monotonic()
            self._changed()

    def _publish(self) -> None:
        assert self._execution
        entries = self._execution.entries
        results = self.results | {name: entries[step] for name, step in self._targets.items() if step in entries}
        if results != self.results:
            self.results = results
            self._changed()

    def _run(self) -> None:
        self._reported = time.monotonic()
        try:
            self.work(self)
        except Stopped:
            self._stopping.set()
        except (InputError, OSError) as error:
            self.error = str(error)
        except Exception as error:
            traceback.print_exception(error)
            self.error = OWN_FAULT
        self.status = "stopped" if self._stopping.is_set() else "failed" if self.error else "done"
        self._changed()
        if self.status == "done":
            partial.begin_next_run(self._store)
