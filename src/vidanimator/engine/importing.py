"""Importing large libraries while other tasks run. It takes a third of a first run's time."""

import gc
import importlib
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType

# Two threads that import one large library at once can each see it half loaded.
IMPORTING = threading.RLock()


def import_modules(names: Iterable[str]) -> None:
    if missing := [name for name in names if name not in sys.modules]:
        with IMPORTING, long_lived_objects():
            for name in missing:
                importlib.import_module(name)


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


class _TorchFinder(MetaPathFinder):
    """SciPy asks for `torch.Tensor` as soon as torch is in `sys.modules`, so it must be there from the start."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name != "torch" or not (spec := PathFinder.find_spec(name, path)):
            return None
        spec.loader = _TorchLoader(name, str(spec.origin))
        return spec


class _TorchLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        vars(module)["Tensor"] = type("Tensor", (), {})  # until torch puts its own in that place
        super().exec_module(module)


sys.meta_path.insert(0, _TorchFinder())
