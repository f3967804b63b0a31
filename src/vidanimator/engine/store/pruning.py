"""Measuring and pruning a store, safely beside running jobs."""

import math
import shutil
import time
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from vidanimator.engine.store.layout import CLAIMS, NOTES, Layout

MEASURE_EVERY = 0.02  # of the limit
_unmeasured: dict[Path, float] = {}  # bytes that this process has added to each store since it last measured it


@dataclass(frozen=True)
class Usage:
    entries: int
    size: int  # bytes


def measure_store(root: Path) -> dict[str, Usage]:
    """What each stage keeps in the store."""
    stages = defaultdict(list)
    for entry in Layout(root).entries():
        stages[entry.parent.name].append(_size(entry))
    return {stage: Usage(len(sizes), sum(sizes)) for stage, sizes in stages.items() if stage != NOTES}


def prune_store(root: Path, unused_for: float = 0.0, keep: float = -math.inf) -> Usage:
    """Remove the entries that no run has used for `unused_for` seconds, oldest first, until `keep` bytes are left.

    What a running job has claimed stays, and so does every file that is no entry, such as a paid capture.
    """
    layout = Layout(root)
    sizes = {entry: _size(entry) for entry in layout.entries()}
    excess, removed = sum(sizes.values()) - keep, []
    if excess <= 0 or not (sizes or layout.runs() or layout.locks()):
        return Usage(0, 0)  # it may be no store at all, so leave not even a lock there
    with layout.gate():
        layout.clear_dead_runs()
        claimed = {key for run in layout.runs() for key in (run / CLAIMS).read_text().split()}
        used = {entry: entry.stat().st_mtime for entry in sizes if entry.stem not in claimed and entry.exists()}
        for entry in sorted(used, key=used.__getitem__):
            if excess <= 0 or (unused_for and time.time() - used[entry] < unused_for):
                break
            shutil.rmtree(entry) if entry.is_dir() else entry.unlink()  # damage can leave a file in its place
            excess -= sizes[entry]
            removed += [sizes[entry]] * (entry.parent.name != NOTES)
        for lock in layout.locks():
            if lock.stem not in claimed:
                lock.unlink()
    return Usage(len(removed), sum(removed))


def keep_within(root: Path, limit: float, added: Iterable[Path]) -> None:
    """Prune to `limit` bytes, after a run has added entries. Measuring takes time, so a process does it sparingly."""
    _unmeasured[root] = _unmeasured.get(root, math.inf) + sum(map(_size, added))
    if _unmeasured[root] > MEASURE_EVERY * limit:
        _unmeasured[root] = 0
        prune_store(root, keep=(1 - MEASURE_EVERY) * limit)


def _size(entry: Path) -> int:
    with suppress(FileNotFoundError, NotADirectoryError):  # pruned meanwhile
        return sum(file.stat().st_size for file in entry.rglob("*") if file.is_file())
    return 0
