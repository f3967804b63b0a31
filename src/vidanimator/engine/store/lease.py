"""A run's hold on a store: it finds and adds entries, and none that it has asked for is pruned while it lasts."""

import os
import shutil
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from vidanimator.engine.store.entries import Entry, read_entry, write_entry
from vidanimator.engine.store.layout import ALIVE, CLAIMS, Layout

PATIENCE = 0.2  # seconds between two calls of `waiting`


class Lease:
    def __init__(self, layout: Layout, folder: Path) -> None:
        self._layout = layout
        self.scratch = folder  # removed when the run ends or, if it is killed, by the next one
        self._claimed: set[str] = set()

    def find(self, stage: str, key: str) -> Entry | None:
        """The whole, unchanged entry under `key`, if there is one."""
        self._claim(key)
        entry = read_entry(self._layout.entry(stage, key), key)
        if entry:
            os.utime(entry.folder)  # pruning goes by last use
        return entry

    @contextmanager
    def exclusive(self, key: str, waiting: Callable[[], None] = lambda: None) -> Iterator[None]:
        """Keep every other thread and process out of `key`. `waiting` may raise to give up."""
        self._claim(key)
        lock = self._layout.lock(key)
        while not lock.is_locked:
            try:
                lock.acquire(timeout=PATIENCE)
            except Timeout:
                waiting()
        try:
            yield
        finally:
            lock.release()

    def add(self, stage: str, key: str, make: Callable[[Path], tuple[object, list[str]]]) -> Entry:
        """Store the value and warnings that `make` returns, with any files that it writes in the folder it is given.

        The entry appears in one rename, or not at all. The caller holds `exclusive(key)`.
        """
        draft, final = self.scratch / key, self._layout.entry(stage, key)
        draft.mkdir()
        try:
            write_entry(draft, key, *make(draft))
            final.parent.mkdir(exist_ok=True)
            if final.exists():  # a damaged entry
                final.rename(self.scratch / uuid.uuid4().hex)
            draft.rename(final)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
        entry = read_entry(final, key)
        if entry is None:
            raise OSError(f"{final} does not read back as it was written")
        return entry

    def _claim(self, key: str) -> None:
        if key not in self._claimed:
            with self._layout.gate(), (self.scratch / CLAIMS).open("a") as claims:
                print(key, file=claims)
            self._claimed.add(key)


@contextmanager
def open_store(root: Path) -> Iterator[Lease]:
    layout = Layout(root)
    folder = layout.run(uuid.uuid4().hex)
    alive = FileLock(folder / ALIVE)
    with layout.gate():
        layout.clear_dead_runs()
        folder.mkdir(parents=True)
        (folder / CLAIMS).touch()
        alive.acquire()
    try:
        yield Lease(layout, folder)
    finally:
        with layout.gate():
            alive.release()
            shutil.rmtree(folder, ignore_errors=True)
