"""Clocks, child processes and tables, for every benchmark."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import psutil

COMMAND = (sys.executable, "-m", "vidanimator")
MEMORY_POLL = 0.05  # seconds


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def command(folder: Path, *arguments: object) -> None:
    subprocess.run([*COMMAND, *map(str, arguments)], cwd=folder, check=True, stdout=subprocess.DEVNULL)


def peak_memory(process: psutil.Popen) -> int:
    """Bytes, watched until the process ends."""
    peak = 0
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(MEMORY_POLL)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return peak


def table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (heads, ["---"] * len(heads), *rows))
