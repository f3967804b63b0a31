"""Hot loops, compiled by numba and cached on disk.

numba builds into a kernel every function that it calls and every constant that it reads, but its cache watches only
the kernel's own file. So a kernel is cached under a name that covers all the source that its file imports.
"""

import hashlib
import re
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from numba import njit

# Only imports at the top level give a file the globals that numba reads.
_IMPORT = re.compile(r"^(?:import ([\w.]+)|from ([\w.]+) import (\([^)]*\)|.*))", re.MULTILINE)


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """`numba.njit(cache=True, nogil=True, **options)`, compiled again when any code that it can reach changes."""

    def decorate(function: Callable[..., Any]) -> Any:
        function.__qualname__ += f"_{_digest(function.__module__)}"  # which names numba's files
        return njit(cache=True, nogil=True, **options)(function)

    return decorate


@cache
def _digest(module: str) -> str:
    sources, waiting = {}, [module]
    while waiting:
        if (name := waiting.pop()) not in sources:
            sources[name], imported = _read(name)
            waiting += imported
    return hashlib.sha256("\0".join(sources[name] for name in sorted(sources)).encode()).hexdigest()[:10]


@cache
def _read(module: str) -> tuple[str, list[str]]:
    """A loaded module's source, and the modules of its own package that it imports."""
    source, named = Path(str(sys.modules[module].__file__)).read_text(encoding="utf-8"), []
    for plain, parent, members in _IMPORT.findall(source):
        named += [plain or parent, *(f"{parent}.{member}" for member in re.findall(r"\w+", members))]
    package = module.partition(".")[0]
    return source, [name for name in named if name.startswith(f"{package}.") and name in sys.modules]


@compiled()
def start_numba() -> None:
    """Does nothing, but the first loop that a process calls takes a quarter of a second to load, whichever it is."""
