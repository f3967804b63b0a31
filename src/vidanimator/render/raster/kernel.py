"""How the renderer's inner loops are compiled.

Kernels release the GIL, so frames run side by side on ordinary threads. They allocate nothing, which lets numba drop
its reference counting and more than halves their time.
"""

from typing import Any

from numba import njit

from vidanimator.model.compiling import compiled

_OPTIONS: dict[str, Any] = {"fastmath": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}

kernel = compiled(**_OPTIONS)
# Only for kernels to call: it has no entry from Python, and no cache of its own.
inner: Any = njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)  # type: ignore[call-overload]
