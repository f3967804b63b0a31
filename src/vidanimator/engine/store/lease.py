"""A run's hold on a store: it finds and adds entries, and none that it has asked for is pruned while it lasts."""

import json
import os
import shutil
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from vidanimator.engine.store.digests import digest_json
from vidanimator.engine.store.entries import Body, Entry, read_entry, write_body, write_manifest
from vidanimator.engine.store.layout import ALIVE, CLAIMS, NOTES, Layout

PATIENCE = 0.2  # seconds between two calls of `waiting`


class Lease:
    def __init__(self, layout: Layout, folder: Path) -> None:
        self._layout, self.root = layout, layout.root
        self.scratch = folder  # removed when the run ends or, if it is killed, by the next one
        self._claimed: set[str] = set()

    def find(self, stage: str, key: str, inputs: Iterable[Entry] = ()) -> Entry | None:
        """The whole, unchanged entry under `key`, if there is one."""
        self.claim(key)
        entry = read_entry(self._layout.entry(stage, key), key, inputs)
        if entry:
            os.utime(entry.folder)  # pruning goes by last use
        return entry

    @contextmanager
    def exclusive(self, key: str, waiting: Callable[[], None] = lambda: None) -> Iterator[None]:
        """Keep every other thread and process out of `key`. `waiting` may raise to give up."""
        self.claim(key)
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

    @contextmanager
    def draft(self) -> Iterator[Path]:
        """A folder in which to make an entry."""
        (folder := self.scratch / uuid.uuid4().hex).mkdir()
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def add(self, stage: str, key: str, draft: Path, body: Body, inputs: Iterable[Entry] = ()) -> Entry:
        """The entry appears in one rename, or not at all. The caller keeps others from adding it meanwhile."""
        self.claim(key)
        write_manifest(draft, key, body)
        (final := self._layout.entry(stage, key)).parent.mkdir(exist_ok=True)
        if final.exists():  # a damaged entry, or an older note
            final.rename(self.scratch / uuid.uuid4().hex)
        draft.rename(final)
        entry = read_entry(final, key, inputs)
        if entry is None:
            raise OSError(f"{final} does not read back as it was written")
        return entry

    def note(self, topic: object, data: object) -> None:
        """Keep plain data under `topic`, in place of what was there. A note is checked and pruned as an entry is."""
        with self.exclusive(key := digest_json(topic)), self.draft() as draft:
            self.add(NOTES, key, draft, write_body(draft, json.dumps(data)))

    def recall(self, topic: object) -> Any:
        entry = self.find(NOTES, digest_json(topic))
        return entry and json.loads(entry.tree)

    def claim(self, key: str) -> None:
        """Keep an entry from being pruned."""
        if key not in self._claimed:
            with self._layout.gate(), (self.scratch / CLAIMS).open("a") as claims:
                print(key, file=claims)
            self._claimed.add(key)


@contextmanager
def open_store(root: Path) -> Iterator[Lease]:
    layout = Layout(root)
    folder = layout.run(uuid.uuid4().hex)
    alive = FileLock(folder / ALIVE, thread_local=False)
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
