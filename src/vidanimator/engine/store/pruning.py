"""Measuring and pruning a store, safely beside running jobs."""

import shutil
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from vidanimator.engine.store.layout import CLAIMS, Layout


@dataclass(frozen=True)
class Usage:
    entries: int
    size: int  # bytes


def measure_store(root: Path) -> dict[str, Usage]:
    """What each stage keeps in the store."""
    stages = defaultdict(list)
    for entry in Layout(root).entries():
        stages[entry.parent.name].append(entry)
    return {stage: _usage(entries) for stage, entries in stages.items()}


def prune_store(root: Path, unused_for: float = 0.0) -> Usage:
    """Remove the entries that no run has used for `unused_for` seconds and that no running job has claimed."""
    layout = Layout(root)
    if not (layout.entries() or layout.runs() or layout.locks()):
        return Usage(0, 0)  # it may be no store at all, so leave not even a lock there
    with layout.gate():
        layout.clear_dead_runs()
        claimed = {key for run in layout.runs() for key in (run / CLAIMS).read_text().split()}
        unclaimed = [entry for entry in layout.entries() if entry.stem not in claimed]
        old = [entry for entry in unclaimed if not unused_for or time.time() - entry.stat().st_mtime >= unused_for]
        removed = _usage(old)
        for entry in old:
            shutil.rmtree(entry) if entry.is_dir() else entry.unlink()  # damage can leave a file in its place
        for lock in layout.locks():
            if lock.stem not in claimed:
                lock.unlink()
    return removed


def _usage(entries: list[Path]) -> Usage:
    size = 0
    for entry in entries:
        with suppress(FileNotFoundError, NotADirectoryError):  # pruned meanwhile
            size += sum(file.stat().st_size for file in entry.rglob("*") if file.is_file())
    return Usage(len(entries), size)
