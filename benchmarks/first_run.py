"""The first run after an install, which leaves numba's cache empty. Each demo has an empty store."""

import os
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.timing import against_first, command, seconds


def measure() -> str:
    def took(cache: str, *arguments: str) -> float:
        os.environ["NUMBA_CACHE_DIR"] = str(Path(caches, cache))
        with tempfile.TemporaryDirectory() as folder:
            return seconds(partial(command, Path(folder), *arguments))

    with tempfile.TemporaryDirectory() as caches:
        unprepared, compiling = took("bare", "demo"), took("ready", "compile")
        first, second = took("ready", "demo"), took("ready", "demo")
    return against_first(
        {
            "Baseline: the second `demo`": second,
            "`vidanimator compile`": compiling,
            "The first `demo` after that": first,
            "The first `demo` without it": unprepared,
        }
    )
