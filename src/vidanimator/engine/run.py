"""What the tasks of one run share: the store, whoever is watching, and the first error."""

import threading
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path

from vidanimator.engine.keys import Digests, changed_files, file_digest
from vidanimator.engine.store.entries import Entry
from vidanimator.engine.store.lease import Lease
from vidanimator.reporting import Points


class Watcher:
    """Hears what a run is doing, from any thread. This base class ignores it."""

    def started(self, stage: str) -> None: ...

    def progress(self, stage: str, done: int, total: int) -> None: ...

    def glimpse(self, time: float, points: Points) -> None: ...

    def finished(self, stage: str) -> None: ...

    def found(self, task: str, entry: Entry) -> None:
        """A task has its result, from the store or newly computed."""


class Stopped(Exception):
    """Ends a task whose run has failed elsewhere or was interrupted."""


@dataclass
class Call:
    """One call of a task by a flow."""

    stage: str
    task: str
    entry: Entry | None = None


class Run:
    def __init__(self, store: Lease, watcher: Watcher | None = None, only_stored: bool = False) -> None:
        self.store, self.watcher = store, watcher or Watcher()
        self.only_stored = only_stored  # whether to stop at the first result that the store lacks
        self.calls: list[Call] = []  # each after its inputs
        self.entries: dict[str, Entry] = {}  # by the key that was asked for
        self.seconds: dict[Entry, float] = {}  # of the entries that this run computed
        self.files: Digests = {}  # all that its results depend on, as they were when first read
        self.libraries: dict[str, str] = {}  # the versions of those that its tasks use
        self.errors: list[BaseException] = []  # the first is the cause
        self.threads: list[threading.Thread] = []

    @property
    def warnings(self) -> list[str]:
        return list(dict.fromkeys(warning for call in self.calls if call.entry for warning in call.entry.warnings))

    def stage_seconds(self) -> dict[str, float | None]:
        """The time spent computing each stage. None for one that the store had whole."""
        seconds: dict[str, float | None] = dict.fromkeys(call.stage for call in self.calls)
        for entry, spent in list(self.seconds.items()):
            stage = entry.folder.parent.name
            seconds[stage] = (seconds.get(stage) or 0.0) + spent
        return seconds

    def depend_on(self, *paths: Path | None) -> None:
        for path in filter(None, paths):
            self.files.setdefault(path, file_digest(path))

    def is_stale(self) -> bool:
        """Whether the same flow, given the same parameters, would now ask for other keys."""
        return bool(changed_files(self.files))

    def stop(self, cause: BaseException) -> None:
        """Running tasks end at their next report of progress."""
        self.errors.append(cause)

    def check(self) -> None:
        if self.errors:
            raise Stopped


CURRENT_RUN = ContextVar[Run]("run")
