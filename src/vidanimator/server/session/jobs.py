"""Work in the background, which reports its progress, gives each result as soon as it has it, and can be stopped."""

import threading
import time
import traceback
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Literal

from vidanimator.engine.run import Run, Stopped, Watcher
from vidanimator.engine.store.entries import Entry
from vidanimator.engine.store.lease import open_store
from vidanimator.errors import InputError

Status = Literal["running", "done", "failed", "stopped"]
OWN_FAULT = "VidAnimator met a fault of its own; the terminal has the details."
REPORT_EVERY = 0.25  # seconds between two reports of progress


class Job(Watcher):
    """It holds its results in the store until it is closed."""

    def __init__(self, goal: object, work: Callable[["Job"], None], store: Path, changed: Callable[[], None]) -> None:
        self.goal, self.work = goal, work
        self.status: Status = "running"
        self.results: dict[str, Entry] = {}
        self.error: str | None = None
        self.stage: str | None = None
        self.fraction: float | None = None
        self.follows: dict[str, str] = {}  # by task, the names of the results that it shows before its flow has ended
        self._lease = ExitStack()
        self.run = Run(self._lease.enter_context(open_store(store)), self)
        self._changed, self._reported = changed, time.monotonic()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def is_current(self, goal: object) -> bool:
        """By the same test as the command's: the same parameters, and the same bytes in every file that was read."""
        return goal == self.goal and not self.run.is_stale()

    def stop(self) -> None:
        """A running task ends at its next report of progress."""
        if self.status == "running":
            self.status = "stopped"
            self._stopping.set()
            self.run.stop(Stopped())

    def close(self) -> None:
        def release() -> None:
            self._thread.join()
            self._lease.close()

        self.stop()
        threading.Thread(target=release, daemon=True).start()

    def show(self, **results: Entry) -> None:
        if self.results | results != self.results:
            self.results = self.results | results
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

    def found(self, task: str, entry: Entry) -> None:
        if task in self.follows:
            self.show(**{self.follows[task]: entry})

    def _report(self) -> None:
        if time.monotonic() - self._reported > REPORT_EVERY or (self.fraction is None and not self.results):
            self._reported = time.monotonic()
            self._changed()

    def _run(self) -> None:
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
