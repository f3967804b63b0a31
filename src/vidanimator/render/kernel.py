"""How the renderer's inner loops are compiled.

Kernels release the GIL, so frames run side by side on ordinary threads. numba's cache watches only a kernel's own
file: after changing one that other files call, delete `render/__pycache__`.
"""

from numba import njit

kernel = njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
