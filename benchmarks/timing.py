"""Clocks, child processes and tables, for every benchmark."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

COMMAND = (sys.executable, "-m", "vidanimator")


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def command(folder: Path, *arguments: object) -> None:
    subprocess.run([*COMMAND, *map(str, arguments)], cwd=folder, check=True, stdout=subprocess.DEVNULL)


def median_seconds(work: Callable[[], object], repeats: int = 5) -> float:
    """After one run that loads and compiles."""
    work()
    return statistics.median(seconds(work) for _ in range(repeats))


def against_first(rows: Mapping[str, float]) -> str:
    """Seconds by work, of which the first is the baseline."""
    baseline = next(iter(rows.values()))
    cells = [(work, f"{took:.3g}", f"{took / baseline:.3g}") for work, took in rows.items()]
    return table(("Work", "Seconds", "Times the baseline"), cells)


def table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (heads, ["---"] * len(heads), *rows))
