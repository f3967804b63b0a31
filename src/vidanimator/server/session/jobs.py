"""Work in the background, which reports its progress, gives each result as soon as it has it, and can be stopped."""

import threading
import time
import traceback
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Literal

from vidanimator.engine.run import Run, Stopped, Watcher
from vidanimator.engine.store.entries import Entry
from vidanimator.engine.store.lease import open_store
from vidanimator.errors import InputError
from vidanimator.reporting import Points
from vidanimator.server.session.interim import Polished, Result

Hold = Literal["waiting", "cancelled"]  # why a job may only look for its results in the store
Status = Literal["running", "done", "failed", "dropped"] | Hold
Faults = dict[object, str]  # why each of some patches cannot apply
Work = Callable[["Job"], None]
OWN_FAULT = "VidAnimator met a fault of its own; the terminal has the details."
REPORT_EVERY = 0.25  # seconds between two reports of progress
KEPT_GLIMPSES = 16  # more than come between two reports


class Job(Watcher):
    """It holds its results in the store until it is closed."""

    def __init__(self, goal: object, work: Work, store: Path, changed: Callable[[], None], hold: Hold | None) -> None:
        self.goal, self.work, self.hold = goal, work, hold
        self.status: Status = "cancelled" if hold == "cancelled" else "running"
        self.results: dict[str, Result] = {}
        self.outdated: set[str] = set()  # the results that are still those of the job before it
        self.faults: Faults = {}
        self.polished: Polished | None = None  # the latest, which may be that of a job before it
        self.glimpses: deque[tuple[float, Points]] = deque(maxlen=KEPT_GLIMPSES)  # the latest, while it runs
        self.error: str | None = None
        self.stage: str | None = None
        self.fraction: float | None = None
        self.follows: dict[str, str] = {}  # by task, the names of the results that it shows before its flow has ended
        self._lease = ExitStack()
        self.run = Run(self._lease.enter_context(open_store(store)), self, only_stored=bool(hold))
        self._changed, self._reported = changed, time.monotonic()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._last: Job | None = None

    def start(self, last: "Job | None" = None) -> None:
        """What `last` had found stays on show until this one has its own, and it closes `last` when it ends."""
        if last:
            self._last, self.polished = last, last.polished
            self.results, self.outdated, self.faults = last.results, set(last.results), dict(last.faults)
        self._thread.start()

    def is_current(self, goal: object) -> bool:
        """By the same test as the command's: the same parameters, and the same bytes in every file that was read."""
        return goal == self.goal and not self.run.is_stale()

    def stop(self, status: Status) -> None:
        """A running task ends at its next report of progress."""
        self._stopping.set()
        self.status, self.error = status, None
        self.run.stop(Stopped())

    def renew(self) -> None:
        """Put a failed attempt behind it."""
        files, self.run = self.run.files, Run(self.run.store, self, self.run.only_stored)
        self.run.files |= files
        self.rest(0)

    def close(self) -> None:
        def release() -> None:
            self._thread.join()
            self._lease.close()

        self.stop("dropped")
        threading.Thread(target=release, daemon=True).start()

    def show(self, **results: Result) -> None:
        is_news = self.results | results != self.results or self.outdated & results.keys()
        if is_news and not self._stopping.is_set():
            self.results, self.outdated = self.results | results, self.outdated - results.keys()
            self._changed()

    def rest(self, seconds: float) -> None:
        if self._stopping.wait(seconds):
            raise Stopped

    def started(self, stage: str) -> None:
        self.stage, self.fraction = stage, None
        self._report()

    def progress(self, stage: str, done: int, total: int) -> None:
        self.stage, self.fraction = stage, done / max(total, 1)
        self._report()

    def glimpse(self, time: float, points: Points) -> None:
        self.glimpses.append((time, points))

    def found(self, task: str, entry: Entry) -> None:
        if task in self.follows:
            self.show(**{self.follows[task]: entry})

    def _report(self) -> None:
        if time.monotonic() - self._reported > REPORT_EVERY or (self.fraction is None and not self.results):
            self._reported = time.monotonic()
            self._changed()

    def _run(self) -> None:
        status: Status = "done"
        error = None
        try:
            self.work(self)
        except Stopped:
            status = self.hold or "cancelled"
        except (InputError, OSError) as fault:
            status, error = "failed", str(fault)
        except Exception as fault:
            traceback.print_exception(fault)
            status, error = "failed", OWN_FAULT
        if not self._stopping.is_set():
            self.error, self.status = error, status
        self.glimpses.clear()
        self._changed()
        if last := self._last:
            self._last = None
            last.close()
