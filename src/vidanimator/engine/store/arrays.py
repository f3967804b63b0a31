"""An entry's arrays. One that mostly repeats an input's array is saved as the rows that differ."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from vidanimator.engine.store.entries import Entry

ARRAYS = "arrays.npz"
SMALLEST_SHARED = 64 << 10  # bytes: looking for a smaller array among the inputs' is not worth the time
MOST_CHANGED = 0.7  # of an array's rows, beyond which it is saved whole


def write_arrays(folder: Path, arrays: Sequence[np.ndarray], inputs: Sequence[Entry]) -> list[dict[str, Any]]:
    """Returns each array's description, for the manifest."""
    saved: dict[str, Any] = {}
    descriptions = []
    for place, array in enumerate(arrays):
        descriptions.append(description := {"type": f"{array.dtype.str}{array.shape}"})
        if nearest := _nearest(array, description["type"], inputs):
            description["like"], rows = nearest
            saved |= {f"rows{place}": rows, f"a{place}": array[rows]}
        else:
            saved[f"a{place}"] = array
    np.savez(folder / ARRAYS, allow_pickle=False, **saved)
    return descriptions


def read_array(entry: Entry, place: int) -> np.ndarray:
    with np.load(entry.folder / ARRAYS) as saved:
        if "like" not in entry.arrays[place]:
            return saved[f"a{place}"]
        lender, lent = entry.arrays[place]["like"]
        array = np.ascontiguousarray(read_array(entry.lenders[lender], lent))
        array[saved[f"rows{place}"]] = saved[f"a{place}"]
        return array


def _nearest(array: np.ndarray, kind: str, inputs: Sequence[Entry]) -> tuple[Any, np.ndarray] | None:
    """The input's array that differs in the fewest rows, and those rows."""
    if array.nbytes < SMALLEST_SHARED or not array.flags.c_contiguous:
        return None
    nearest, fewest = None, MOST_CHANGED * len(array)
    for entry in inputs:
        for place in (place for place, other in enumerate(entry.arrays) if other["type"] == kind):
            rows = np.flatnonzero((_bits(array) != _bits(read_array(entry, place))).any(axis=1))
            if len(rows) < fewest:
                nearest, fewest = ([entry.checksum, place], rows), len(rows)
            if not fewest:
                return nearest
    return nearest


def _bits(array: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(array).reshape(len(array), -1).view(f"u{min(array.itemsize, 8)}")
