"""Where things lie in a store. Only names of these shapes are the store's own; it touches nothing else.

<stage>/<key>.entry/   a result
.notes/<key>.entry/    what a run found, by which the next one finds its results
.locks/<key>.lock      held while that result is computed
.locks/gate.lock       held while a run claims a key, and while results are removed
.runs/<id>.run/        a run's unfinished results, the keys that it claims, and the lock that shows it lives
"""

import shutil
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

_DIGEST = "[0-9a-f]" * 32
POLL = 0.005  # seconds between tries of a lock. The default is a third of an edit's time
ALIVE, CLAIMS, NOTES = "alive.lock", "claims.txt", ".notes"


@dataclass(frozen=True)
class Layout:
    root: Path

    def entry(self, stage: str, key: str) -> Path:
        return self.root / stage / f"{key}.entry"

    def lock(self, name: str) -> FileLock:
        return FileLock(self.root / ".locks" / f"{name}.lock", poll_interval=POLL)

    def gate(self) -> FileLock:
        return self.lock("gate")

    def run(self, name: str) -> Path:
        return self.root / ".runs" / f"{name}.run"

    def entries(self, stage: str = "*") -> list[Path]:
        return self._own(f"{stage}/{_DIGEST}.entry")

    def locks(self) -> list[Path]:
        return self._own(f".locks/{_DIGEST}.lock")

    def runs(self) -> list[Path]:
        return self._own(f".runs/{_DIGEST}.run")

    def clear_dead_runs(self) -> None:
        """Remove what killed runs left. The caller holds the gate."""
        for run in self.runs():
            try:
                with FileLock(run / ALIVE, blocking=False):
                    pass
            except Timeout:
                continue
            shutil.rmtree(run, ignore_errors=True)

    def _own(self, pattern: str) -> list[Path]:
        return sorted(path for path in self.root.glob(pattern) if not (path.is_symlink() or path.parent.is_symlink()))
