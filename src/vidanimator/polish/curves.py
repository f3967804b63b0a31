"""Smooth curves over a clip's frames, from which corrections are made so that they add no pops."""

import numpy as np
from jaxtyping import Float
from scipy import ndimage, sparse


def smoothed(values: Float[np.ndarray, "frames ..."], frames: float) -> Float[np.ndarray, "frames ..."]:
    return ndimage.gaussian_filter1d(values, frames, axis=0, mode="nearest")


def envelope(values: Float[np.ndarray, " frames"], frames: float) -> Float[np.ndarray, " frames"]:
    """A smooth curve that is never below `values`, and that leaves them for about `frames` around a peak."""
    reach = max(round(2 * frames), 1)
    widened = ndimage.maximum_filter1d(values, 2 * reach + 1, mode="nearest")
    return ndimage.gaussian_filter1d(widened, frames, mode="nearest", radius=reach)


def differences(frames: int, order: int) -> sparse.csr_array:
    """The matrix that takes a curve to its first or second differences."""
    matrix = sparse.eye_array(frames, format="csr")
    for _ in range(order):
        matrix = matrix[1:] - matrix[:-1]
    return matrix
