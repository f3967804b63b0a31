"""Importing large libraries, which takes a third of a first run's time."""

import gc
import importlib
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType

# Two threads that import one large library at once can each see it half loaded.
IMPORTING = threading.RLock()


def import_task(module: str) -> ModuleType:
    with IMPORTING:
        if module in sys.modules:
            return importlib.import_module(module)
        with long_lived_objects():
            return importlib.import_module(module)


@contextmanager
def long_lived_objects() -> Iterator[None]:
    """Keeps the garbage collector off what is made inside. Searching it would take a fifth of an import's time."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if not gc.get_freeze_count():  # a program that freezes objects itself would have them thawed
            gc.freeze()
            gc.unfreeze()  # into the oldest generation, which is seldom searched
        if collecting:
            gc.enable()
